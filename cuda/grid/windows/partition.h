#pragma once

#include <vector>

#include "grid/grid.h"

namespace kinema {

/// A grid cut into boxes of nearly equal size, one for each rank, with as little surface as can be. If there
/// are more ranks than boxes, the extra ranks repeat the work of the first ones, which spares every solver an
/// empty case.
class Partition {
public:
  /// Samples that one window copies from another, in the indices of each.
  struct Overlap {
    IndexBox source;
    IndexBox target;
  };

  Partition(Grid whole, int ranks, int haloWidth);

  const Grid& whole() const { return whole_; }
  int haloWidth() const { return haloWidth_; }
  /// Ranks from this one on own nothing.
  int parts() const { return counts_[0] * counts_[1] * counts_[2]; }

  /// In the whole grid's indices. The window may pass a periodic face.
  IndexBox owned(int rank) const;
  IndexBox window(int rank) const;
  /// The rank that owns a sample.
  int ownerOf(const std::array<int, 3>& sample) const;

  /// What the halo of rank `to` takes from part `from`.
  std::vector<Overlap> overlaps(int from, int to) const;

private:
  int cutAt(int axis, int n) const;

  Grid whole_;
  int haloWidth_;
  std::array<int, 3> counts_{1, 1, 1};
};

}  // namespace kinema
