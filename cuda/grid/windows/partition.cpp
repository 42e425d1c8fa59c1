#include "grid/windows/partition.h"

#include <cmath>

namespace kinema {
namespace {

/// How many samples the largest window holds, with a halo of 1. A cut across the rows costs a little more.
double costOf(const Grid& grid, const std::array<int, 3>& counts) {
  double samples = 1;
  for (int a = 0; a < 3; ++a) {
    const int cutFaces = counts[a] == 1 ? 0 : counts[a] == 2 && !grid.axes[a].isPeriodic() ? 1 : 2;
    samples *= divideRoundingUp(grid.axes[a].size, counts[a]) + cutFaces * (a == 0 ? 1.5 : 1);
  }
  return samples;
}

}  // namespace

Partition::Partition(Grid whole, int ranks, int haloWidth) : whole_(std::move(whole)), haloWidth_(haloWidth) {
  const auto most = [&](int axis, int left) { return std::min(whole_.axes[axis].size, left); };
  for (int x = 1; x <= most(0, ranks); ++x) {
    for (int y = 1; y <= most(1, ranks / x); ++y) {
      const std::array counts{x, y, most(2, ranks / (x * y))};
      if (costOf(whole_, counts) < costOf(whole_, counts_)) counts_ = counts;
    }
  }
}

int Partition::cutAt(int axis, int n) const {
  const Axis& along = whole_.axes[axis];
  return counts_[axis] == 1 ? n * along.stored() : int(std::int64_t(along.size) * n / counts_[axis]);
}

IndexBox Partition::owned(int rank) const {
  const std::array<int, 3> place = IndexBox{{}, counts_}.sampleAt(rank % parts());
  IndexBox box;
  for (int a = 0; a < 3; ++a) {
    box.begin[a] = cutAt(a, place[a]);
    box.end[a] = cutAt(a, place[a] + 1);
  }
  return box;
}

IndexBox Partition::window(int rank) const {
  IndexBox box = owned(rank).grownBy(haloWidth_);
  for (int a = 0; a < 3; ++a) {
    if (counts_[a] > 1 && whole_.axes[a].isPeriodic()) continue;
    box.begin[a] = std::max(box.begin[a], 0);
    box.end[a] = std::min(box.end[a], whole_.axes[a].stored());
  }
  return box;
}

int Partition::ownerOf(const std::array<int, 3>& sample) const {
  std::array<int, 3> place{};
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = whole_.axes[a];
    place[a] = int(((axis.inside(sample[a]) + std::int64_t(1)) * counts_[a] - 1) / axis.size);
  }
  return int(IndexBox{{}, counts_}.indexOf(place));
}

// The source is repeated along each periodic axis that is cut, as often as a wide halo can reach.
std::vector<Partition::Overlap> Partition::overlaps(int from, int to) const {
  const IndexBox source = owned(from);
  const IndexBox target = window(to);
  IndexBox laps;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = whole_.axes[a];
    const int most = counts_[a] > 1 && axis.isPeriodic() ? divideRoundingUp(haloWidth_, axis.size) : 0;
    laps.begin[a] = -most;
    laps.end[a] = most + 1;
  }
  std::vector<Overlap> found;
  for (std::int64_t n = 0; n < laps.count(); ++n) {
    const std::array<int, 3> lap = laps.sampleAt(n);
    if (from == to % parts() && lap == std::array{0, 0, 0}) continue;
    const auto shifted = [&](IndexBox box, int sign) {
      for (int a = 0; a < 3; ++a) {
        box.begin[a] += sign * lap[a] * whole_.axes[a].size;
        box.end[a] += sign * lap[a] * whole_.axes[a].size;
      }
      return box;
    };
    const IndexBox common = shifted(source, 1).overlap(target);
    if (!common.isEmpty()) found.push_back({shifted(common, -1), common});
  }
  return found;
}

}  // namespace kinema
