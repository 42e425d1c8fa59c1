#include "core/algorithms/scan.h"

#include <numeric>
#include <vector>

#include "core/portable.h"
#include "core/thread_pool.h"
#include "core/with_cuda.h"

namespace kinema {
namespace {

/// Each task sums its own counts, and then scans them from the total of the tasks before it.
void scanOnHost(Context& context, std::uint32_t* counts, std::int64_t size) {
  constexpr std::int64_t countsPerTask = 1 << 16;
  context.poll();
  std::vector<std::uint32_t> starts(divideRoundingUp(size, countsPerTask));
  parallelForRanges(size, countsPerTask, [&](std::int64_t begin, std::int64_t end) {
    starts[begin / countsPerTask] = std::accumulate(counts + begin, counts + end, 0U);
  });
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  parallelForRanges(size, countsPerTask, [&](std::int64_t begin, std::int64_t end) {
    std::exclusive_scan(counts + begin, counts + end, counts + begin, starts[begin / countsPerTask]);
  });
}

}  // namespace

void exclusiveScan(Context& context, std::uint32_t* counts, std::int64_t size) {
  withCuda(
      context.device(), [&] { device::exclusiveScan(context, counts, size); },
      [&] { scanOnHost(context, counts, size); });
}

}  // namespace kinema
