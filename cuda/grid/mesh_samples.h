#pragma once

#include <string>

#include "core/context.h"

namespace kinema {

/// A mesh's samples are stored as a grid of one row, so whatever works sample by sample serves both. This is
/// what such code asks of the mesh. Code that needs its neighbours calls `volumesOf`.
class MeshSamples {
public:
  virtual ~MeshSamples() = default;

  /// Collective. Gives the copies of other ranks' samples their values, which have 4 or 8 bytes each.
  virtual void refreshGhosts(Context& context, const Buffer& values) const = 0;
  /// Such as "(1, 2, 0.5)".
  virtual std::string placeOf(std::int64_t sample) const = 0;
  /// The shortest distance between neighbours, on any rank.
  virtual double finestSpacing() const = 0;
};

/// Doubles in host memory, for each cell or each point of a mesh's CellList.
struct MeshValues {
  Buffer values{};
  bool onCells = false;
};

}  // namespace kinema
