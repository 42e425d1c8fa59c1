#include "core/algorithms/ranges.h"

#include <algorithm>
#include <mutex>

#include "core/algorithms/for_each.h"
#include "core/algorithms/range_search.h"

namespace kinema {
namespace {

constexpr Range emptyRange{infinity<double>, -infinity<double>};

std::size_t rangeCount(int components) {
  return components > 1 ? components + 1 : 1;
}

void takeRootsOfMagnitudes(std::vector<Range>& ranges) {
  if (ranges.size() == 1 || ranges.back() == emptyRange) return;
  for (double& end : ranges.back()) end = std::sqrt(end);
}

/// A range for each of `Lanes` columns vectorises, and a single one would not. A comparison with NaN is
/// false, so NaN changes nothing.
template <int Lanes, class ValueAt, class Take>
KINEMA_HOST_DEVICE void searchColumns(std::int64_t count, const ValueAt& valueAt, const Take& take) {
  using Value = decltype(valueAt(0));
  Value lows[Lanes];
  Value highs[Lanes];
  std::fill_n(lows, Lanes, infinity<Value>);
  std::fill_n(highs, Lanes, -infinity<Value>);
  for (std::int64_t first = 0; first < count; first += Lanes) {
    const auto lanes = int(std::min<std::int64_t>(Lanes, count - first));
    for (int lane = 0; lane < lanes; ++lane) {
      const Value value = valueAt(first + lane);
      lows[lane] = value < lows[lane] ? value : lows[lane];
      highs[lane] = value > highs[lane] ? value : highs[lane];
    }
  }
  for (int lane = 0; lane < Lanes; ++lane) take(lane, lows[lane], highs[lane]);
}

template <class Value>
void searchOnHost(const Value* tuples, std::int64_t count, int components, std::vector<Range>& ranges) {
  constexpr int lanes = 192;
  using Exact = std::conditional_t<std::is_same_v<Value, double>, double, float>;
  const auto into = [&](int first, int period) {
    return [&ranges, first, period](int lane, double low, double high) {
      Range& range = ranges[first + lane % period];
      range = {std::min(range[0], low), std::max(range[1], high)};
    };
  };
  const auto squareAt = [&](std::int64_t index, int width) {
    double sum = 0;
    for (int n = 0; n < width; ++n) sum += double(tuples[index * width + n]) * tuples[index * width + n];
    return sum;
  };
  if (components == 1 || components == 3) {
    return host::withBestSimd([&] {
      searchColumns<lanes>(
          count * components, [&](std::int64_t n) { return Exact(tuples[n]); }, into(0, components));
      if (components == 3)
        searchColumns<lanes>(
            count, [&](std::int64_t n) { return squareAt(n, 3); }, into(3, 1));
    });
  }
  for (int part = 0; part < components; ++part)
    searchColumns<lanes>(
        count, [&](std::int64_t n) { return Exact(tuples[n * components + part]); }, into(part, 1));
  searchColumns<lanes>(
      count, [&](std::int64_t n) { return squareAt(n, components); }, into(components, 1));
}

}  // namespace

template <class Value>
Buffer startRanges(Context& context, const Buffer& tuples, int components) {
  const auto count = std::int64_t(tuples.bytes() / sizeof(Value) / components);
  const std::int64_t lanes = std::clamp<std::int64_t>(count / 16, 1, 1 << 17);
  const auto ranges = std::int64_t(rangeCount(components));
  Buffer keys = context.device().upload(std::vector<std::uint64_t>(2 * ranges));
  const SearchRanges<Value> search{tuples.as<Value>(), count, components, lanes, keys.as<std::uint64_t>()};
  forEachItem(context, lanes * ranges, search, {1 + double(count) / double(lanes)});
  return keys;
}

std::vector<Range> rangesIn(const Buffer& found) {
  std::vector<Range> ranges(found.bytes() / sizeof(Range));
  const auto* keys = found.as<std::uint64_t>();
  for (std::size_t n = 0; n < ranges.size(); ++n)
    ranges[n] = {-fromOrderedBits(keys[2 * n]), fromOrderedBits(keys[2 * n + 1])};
  takeRootsOfMagnitudes(ranges);
  return ranges;
}

template <class Value>
std::vector<Range> findRanges(const Value* tuples, std::int64_t count, int components) {
  std::vector<Range> ranges(rangeCount(components), emptyRange);
  std::mutex mutex;
  parallelForRanges(count, 16384, [&](std::int64_t begin, std::int64_t end) {
    std::vector<Range> own(ranges.size(), emptyRange);
    searchOnHost(tuples + begin * components, end - begin, components, own);
    const std::lock_guard lock(mutex);
    widen(ranges, own);
  });
  takeRootsOfMagnitudes(ranges);
  return ranges;
}

void widen(std::vector<Range>& ranges, const std::vector<Range>& others) {
  for (std::size_t n = 0; n < ranges.size(); ++n)
    ranges[n] = {std::min(ranges[n][0], others[n][0]), std::max(ranges[n][1], others[n][1])};
}

#define KINEMA_RANGES_OF(Value)                                     \
  template Buffer startRanges<Value>(Context&, const Buffer&, int); \
  template std::vector<Range> findRanges(const Value*, std::int64_t, int);

KINEMA_RANGES_OF(float)
KINEMA_RANGES_OF(double)
KINEMA_RANGES_OF(std::uint8_t)
KINEMA_RANGES_OF(std::int16_t)

}  // namespace kinema
