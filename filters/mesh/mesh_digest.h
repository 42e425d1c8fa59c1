#pragma once

#include "filters/mesh/mesh_blocks.h"

namespace kinema {

/// Hashes of a mesh's geometry. Readers make a new copy of an unchanged mesh for every time step, so its
/// arrays' addresses and times say nothing.
struct MeshDigest {
  std::uint64_t points = 0;
  std::uint64_t cells = 0;

  bool operator==(const MeshDigest& other) const { return points == other.points && cells == other.cells; }
};

MeshDigest digestOf(const std::vector<MeshBlock>& blocks);

}  // namespace kinema
