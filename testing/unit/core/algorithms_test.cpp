#include <algorithm>
#include <numeric>

#include "core/algorithms/for_each.h"
#include "core/algorithms/scan.h"
#include "core/algorithms/sort.h"
#include "core/algorithms/sums.h"
#include "core/counter_random.h"
#include "core/error.h"
#include "unit/support/each_device.h"

namespace kinema {
namespace {

class Algorithms : public EachDevice {};
KINEMA_ON_EACH_DEVICE(Algorithms);

// Both sides wrap at 2^32.
TEST_P(Algorithms, TheScanOfOddNumbersIsTheSquares) {
  for (const std::uint32_t size : {1U, 2U, 257U, 200001U}) {
    std::vector<std::uint32_t> odd(size);
    for (std::uint32_t n = 0; n < size; ++n) odd[n] = 2 * n + 1;
    const Buffer counts = device().upload(odd);
    exclusiveScan(context(), counts.as<std::uint32_t>(), size);
    const auto sums = valuesOf<std::uint32_t>(device(), counts);
    for (std::uint32_t n = 0; n < size; ++n) ASSERT_EQ(sums[n], n * n);
  }
}

// Both totals are far past the integers that a float holds.
TEST_P(Algorithms, SumsOfFloatsAreAddedInDouble) {
  constexpr int count = 200001;
  std::vector<float> integers(count);
  std::iota(integers.begin(), integers.end(), 1.F);
  const Buffer buffer = device().upload(integers);
  const auto* values = buffer.as<float>();
  constexpr std::int64_t n = count;
  constexpr std::int64_t sum = n * (n + 1) / 2;
  constexpr std::int64_t sumOfSquares = sum * (2 * n + 1) / 3;
  EXPECT_EQ(sumOf(context(), values, count), double(sum));
  EXPECT_EQ(dotProduct(context(), values, values, count), double(sumOfSquares));
  EXPECT_EQ(sumOf(context(), values, 0), 0);
}

TEST_P(Algorithms, ADotProductTakesBothArrays) {
  const Buffer a = device().upload(std::vector<double>{1, 2, 3});
  const Buffer b = device().upload(std::vector<double>{4, -5, 0.5});
  EXPECT_EQ(dotProduct(context(), a.as<double>(), b.as<double>(), 3), -4.5);
}

TEST_P(Algorithms, AnyListOfItemsCanBeAborted) {
  Context aborting(device(), [](double) { return false; });
  const Buffer values = device().allocate<std::uint32_t>(10);
  EXPECT_THROW(forEachItem(aborting, 10, FillItems<std::uint32_t>{values.as<std::uint32_t>(), 0}), Aborted);
}

TEST(SortIds, AgreesWithTheStandardSort) {
  Context context(cpuDevice());
  for (const int count : {0, 100, 300, 100000}) {
    for (const std::int64_t limit : {1LL, 2048LL, 2049LL, 1LL << 32}) {
      std::vector<std::uint32_t> ids(count);
      for (int n = 0; n < count; ++n) ids[n] = std::uint32_t(CounterRandom(3, n).uniform() * double(limit));
      std::vector<std::uint32_t> expected = ids;
      std::sort(expected.begin(), expected.end());
      sortIds(context, ids, limit);
      EXPECT_EQ(ids, expected);
    }
  }
}

}  // namespace
}  // namespace kinema
