#include "linear/sliced_rows.h"

#include <algorithm>
#include <numeric>

#include "core/transfers.h"

namespace kinema {
namespace {

constexpr std::int64_t slicesPerTask = 64;

}  // namespace

template <class Real>
std::vector<std::uint32_t> SlicedMatrix<Real>::plan(const std::uint32_t* rowStarts, std::int64_t count) {
  std::vector<std::uint32_t> starts(divideRoundingUp<std::int64_t>(count, lanes) + 1);
  parallelForRanges(count, 16 * slicesPerTask * lanes, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row)
      starts[row / lanes + 1] = std::max(starts[row / lanes + 1], rowStarts[row + 1] - rowStarts[row]);
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

// A row is padded with its first column. An empty one reads a value that some other row does, and so no
// solid's.
template <class Real>
template <class Given>
SlicedMatrix<Real> SlicedMatrix<Real>::of(Context& context, const SparseRows<Given>& rows, std::int64_t count,
                                          const std::function<double(std::int64_t)>& scaleOf) {
  const std::vector<std::uint32_t> starts = plan(rows.starts, count);
  const std::int64_t total = std::int64_t(starts.back()) * lanes;
  const Buffer columns = cpuDevice().allocate<std::int32_t>(total + 1);
  const Buffer weights = cpuDevice().allocate<Real>(total + 1);
  const auto paddedRows = std::int64_t(starts.size() - 1) * lanes;
  parallelForRanges(paddedRows, slicesPerTask * lanes, [&](std::int64_t begin, std::int64_t end) {
    context.poll();
    for (std::int64_t row = begin; row < end; ++row) {
      const std::size_t length = row < count ? rows.end(row) - rows.begin(row) : 0;
      const Coupling<Given>* given = length > 0 ? rows.begin(row) : rows.couplings;
      const double scale = length > 0 ? scaleOf(row) : 0;
      for (std::size_t k = 0, width = starts[row / lanes + 1] - starts[row / lanes]; k < width; ++k) {
        const std::size_t place = (starts[row / lanes] + k) * lanes + row % lanes;
        columns.as<std::int32_t>()[place] = given[k < length ? k : 0].column;
        weights.as<Real>()[place] = k < length ? Real(scale * given[k].weight) : 0;
      }
    }
  });
  Device& device = context.device();
  return {count, total, device.upload(starts), readableOnDevice(device, columns),
          readableOnDevice(device, weights)};
}

template struct SlicedMatrix<float>;
template struct SlicedMatrix<double>;
template SlicedMatrix<float> SlicedMatrix<float>::of(Context&, const SparseRows<float>&, std::int64_t,
                                                     const std::function<double(std::int64_t)>&);
template SlicedMatrix<float> SlicedMatrix<float>::of(Context&, const SparseRows<double>&, std::int64_t,
                                                     const std::function<double(std::int64_t)>&);
template SlicedMatrix<double> SlicedMatrix<double>::of(Context&, const SparseRows<double>&, std::int64_t,
                                                       const std::function<double(std::int64_t)>&);

}  // namespace kinema
