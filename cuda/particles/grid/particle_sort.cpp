#include "particles/grid/particle_sort.h"

#include "core/algorithms/for_each.h"
#include "core/algorithms/scan.h"
#include "particles/grid/particle_bins.h"

namespace kinema {
namespace {

constexpr int particlesPerBin = 4;
constexpr int largestTileShift = 2;

/// Grows the bricks one axis at a time, axis 0 first since it is contiguous, until there are few enough.
Bins chooseBins(const Vec3<int>& size, std::int64_t count) {
  Bins bins{};
  for (int turn = 0;; ++turn) {
    for (int a = 0; a < 3; ++a) {
      const int lastBrick = (size[a] - 1) >> bins.brickShift[a];
      bins.tileShift[a] = lastBrick >> largestTileShift > 0 ? largestTileShift : 0;
      bins.tiles[a] = (lastBrick >> bins.tileShift[a]) + 1;
    }
    if (bins.forMoving() <= count / particlesPerBin + 1) return bins;
    ++bins.brickShift[turn % 3];
  }
}

}  // namespace

template <class Real>
void sortParticles(Context& context, const ParticleGrid<Real>& grid, const Particle<Real>* from,
                   std::int64_t count, Particle<Real>* to, std::int32_t* order) {
  const Bins bins = chooseBins({grid.axes[0].held, grid.axes[1].held, grid.axes[2].held}, count);
  const std::int64_t size = bins.forMoving() + Bins::forStopped;
  const Buffer buffer = context.device().allocate<std::uint32_t>(size);
  auto* counts = buffer.as<std::uint32_t>();
  forEachItem(context, size, FillItems<std::uint32_t>{counts, 0});
  forEachItem(context, count, BinParticles<Real>{grid, bins, from, counts, nullptr, nullptr});
  exclusiveScan(context, counts, size);
  forEachItem(context, count, BinParticles<Real>{grid, bins, from, counts, to, order});
}

template void sortParticles(Context&, const ParticleGrid<float>&, const Particle<float>*, std::int64_t,
                            Particle<float>*, std::int32_t*);
template void sortParticles(Context&, const ParticleGrid<double>&, const Particle<double>*, std::int64_t,
                            Particle<double>*, std::int32_t*);

}  // namespace kinema
