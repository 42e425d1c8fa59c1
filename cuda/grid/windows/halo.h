// Keeps copies equal to the samples that they copy: the halo of each rank's window, and repeated ends.
#pragma once

#include <vector>

#include "core/context.h"
#include "core/error.h"
#include "grid/windows/box_moves.h"
#include "grid/windows/partition.h"

namespace kinema {

class Halo {
public:
  Halo(Partition partition, const Ranks& ranks);

  const Partition& partition() const { return partition_; }

  /// Collective. The buffers have values of one size, and empty ones are skipped.
  void refresh(Context& context, std::vector<Buffer> buffers) const;

  /// Collective. The same for buffers that `compute` has yet to make, while it does. `rims` have their values
  /// already where the other ranks want them: for each rim, one for each buffer that is not empty, which
  /// holds in the rim's `validBoxes`.
  std::vector<Buffer> refreshWhile(Context& context, const std::vector<std::vector<BoxedValues>>& rims,
                                   const std::vector<IndexBox>& validBoxes,
                                   const std::function<std::vector<Buffer>()>& compute) const;

private:
  struct Neighbour {
    int rank;
    std::vector<IndexBox> boxes{};
    std::int64_t samples = 0;
  };

  /// One neighbour's boxes of each of `arrays` buffers, one after another.
  struct Packet;

  Partition partition_;
  IndexBox window_;
  std::vector<Neighbour> sources_;
  std::vector<Neighbour> targets_;
};

/// This rank's window on a grid, which is all of it if the rank is alone.
Grid windowOfRank(const Grid& whole, const Ranks& ranks, int haloWidth);

/// Collective; nothing to do on a whole grid.
void refreshHalos(Context& context, const Grid& grid, const std::vector<Buffer>& buffers);

/// Fills in the last samples of the periodic axes whose ends repeat.
void repeatEnds(Context& context, const Grid& grid, const Buffer& values);

/// Collective. Device::upload, for a `fill` that takes indices in the whole grid and is asked for owned
/// samples only. A repeated end takes the first sample's value, whatever `fill` gives it.
std::vector<Buffer> uploadWindow(Context& context, const Grid& grid, int planeCount, std::size_t elementBytes,
                                 const Device::Fill& fill);

}  // namespace kinema
