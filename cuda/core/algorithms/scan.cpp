#include "core/algorithms/scan.h"

#include <numeric>

#include "core/with_cuda.h"

namespace kinema {

void exclusiveScan(Context& context, std::uint32_t* counts, std::int64_t size) {
  withCuda(
      context.device(), [&] { device::exclusiveScan(context, counts, size); },
      [&] { std::exclusive_scan(counts, counts + size, counts, 0U); });
}

}  // namespace kinema
