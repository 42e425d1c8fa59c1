#include "grid/kernels/columns_gpu.cuh"

#include <algorithm>

namespace kinema::device {
namespace {

constexpr int blockWidth = 64;
constexpr std::int64_t mostBlocksAlongYOrZ = 65535;
constexpr std::int64_t mostSamplesPerLaunch = 1 << 27;

unsigned powerOfTwoCovering(int size, unsigned most) {
  unsigned power = 1;
  while (power < most && power < unsigned(size)) power *= 2;
  return power;
}

}  // namespace

void forEachLaunch(Context& context, const Lattice& lattice, int column, int columnAxis,
                   const std::function<void(dim3, dim3, Origin)>& launch) {
  const int* size = lattice.size;
  int each[3] = {1, 1, 1};
  each[columnAxis] = column;
  const int across = divideRoundingUp(size[0], each[0]);
  dim3 threads;
  threads.y = powerOfTwoCovering(divideRoundingUp(size[1], each[1]),
                                 blockThreads / powerOfTwoCovering(across, blockWidth));
  threads.x = powerOfTwoCovering(across, blockThreads / threads.y);
  threads.z = std::min(64U, blockThreads / (threads.x * threads.y));

  const std::int64_t height = std::int64_t(threads.y) * each[1];
  const std::int64_t depth = std::int64_t(threads.z) * each[2];
  const std::int64_t rows = std::min<std::int64_t>(size[1], mostBlocksAlongYOrZ * height);
  const std::int64_t planes =
      depth *
      std::clamp<std::int64_t>(mostSamplesPerLaunch / (size[0] * rows * depth), 1, mostBlocksAlongYOrZ);
  for (std::int64_t k = 0; k < size[2]; k += planes) {
    for (std::int64_t j = 0; j < size[1]; j += rows) {
      const std::int64_t rowsHere = std::min(rows, size[1] - j);
      const std::int64_t planesHere = std::min(planes, size[2] - k);
      const dim3 blocks(divideRoundingUp<unsigned>(across, threads.x),
                        divideRoundingUp<unsigned>(rowsHere, height),
                        divideRoundingUp<unsigned>(planesHere, depth));
      launch(blocks, threads, {int(j), int(k)});
      checkLaunch();
      context.paceGpu(double(size[0] * rowsHere * planesHere));
    }
  }
}

std::array<double, 4> collectMaxima(Context& context,
                                    const std::function<void(unsigned long long*)>& launch) {
  std::array<double, 4> maxima{};
  const Buffer overall = context.device().upload(std::vector(maxima.size(), orderedBits(-infinity<double>)));
  launch(overall.as<unsigned long long>());
  const Buffer keys = context.device().download(overall);
  for (std::size_t n = 0; n < maxima.size(); ++n) maxima[n] = fromOrderedBits(keys.as<std::uint64_t>()[n]);
  return maxima;
}

}  // namespace kinema::device
