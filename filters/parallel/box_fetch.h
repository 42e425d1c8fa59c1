#pragma once

#include <vector>

#include "core/ranks.h"
#include "grid/index_box.h"

namespace kinema {

/// An array over a grid, of which each rank has a box in host memory.
struct DistributedValues {
  /// What each rank can be asked for. Boxes may overlap, or be empty.
  std::vector<IndexBox> offered;
  /// This rank's tuples, and the box that they cover, which contains the box that this rank offers.
  const void* tuples;
  IndexBox stored;
  std::size_t tupleBytes;
};

/// Collective. The tuples over `wanted`, which may be empty. Throws Error if no rank offers one of them.
Buffer fetchBox(Ranks& ranks, const DistributedValues& values, const IndexBox& wanted);

}  // namespace kinema
