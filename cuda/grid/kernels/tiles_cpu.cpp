#include "grid/kernels/tiles_cpu.h"

namespace kinema::host {

void forEachTile(Context& context, const Lattice& lattice, const std::function<void(const Tile&)>& visit) {
  constexpr int samplesPerPlane = 8192;
  constexpr std::int64_t fewestSamples = 8192;
  constexpr std::int64_t mostSamples = 1 << 18;
  const int* size = lattice.size;
  const std::int64_t samples =
      std::clamp(std::int64_t(size[0]) * size[1] * size[2] / (4 * threadCount()), fewestSamples, mostSamples);

  int extent[3];
  extent[0] = std::min(size[0], longestRow);
  extent[1] = std::min(size[1], samplesPerPlane / extent[0]);
  extent[2] = int(samples / (extent[0] * extent[1]));
  std::int64_t counts[3];
  for (int axis = 0; axis < 3; ++axis) counts[axis] = divideRoundingUp(size[axis], extent[axis]);

  parallelFor(counts[0] * counts[1] * counts[2], [&](std::int64_t number) {
    context.poll();
    Tile tile{};
    for (int axis = 0; axis < 3; ++axis) {
      tile.begin[axis] = int(number % counts[axis]) * extent[axis];
      tile.end[axis] = std::min(size[axis], tile.begin[axis] + extent[axis]);
      number /= counts[axis];
    }
    visit(tile);
  });
}

}  // namespace kinema::host
