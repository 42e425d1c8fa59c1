#include "core/algorithms/sort.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/portable.h"
#include "core/thread_pool.h"
#include "core/with_cuda.h"

namespace kinema {
namespace {

constexpr std::int64_t keysPerTask = 1 << 15;

/// Turns counts into the place where each task writes its first key of each digit. Returns false if all keys
/// have the same digit.
template <class DigitCounts>
bool placeDigits(std::vector<DigitCounts>& tasks, std::int64_t count) {
  std::uint32_t placed = 0;
  for (std::size_t digit = 0; digit < std::tuple_size_v<DigitCounts>; ++digit) {
    const std::uint32_t before = placed;
    for (DigitCounts& task : tasks) placed += std::exchange(task[digit], placed);
    if (placed - before == count) return false;
  }
  return true;
}

/// One stable pass of a radix sort on the host, by the digit at `shift`. Calls `move(index, place)` for each
/// key, or returns false if they all have the same digit.
template <unsigned DigitBits, class Key, class Move>
bool sortByDigit(Context& context, const Key* keys, std::int64_t count, unsigned shift, const Move& move) {
  using DigitCounts = std::array<std::uint32_t, 1U << DigitBits>;
  context.poll();
  const auto digitAt = [=](std::int64_t index) { return keys[index] >> shift & ((1U << DigitBits) - 1); };
  std::vector<DigitCounts> tasks(divideRoundingUp(count, keysPerTask));
  parallelForRanges(count, keysPerTask, [&](std::int64_t begin, std::int64_t end) {
    DigitCounts counts{};
    for (std::int64_t index = begin; index < end; ++index) ++counts[digitAt(index)];
    tasks[begin / keysPerTask] = counts;
  });
  if (!placeDigits(tasks, count)) return false;
  parallelForRanges(count, keysPerTask, [&](std::int64_t begin, std::int64_t end) {
    DigitCounts places = tasks[begin / keysPerTask];
    const auto digitOf = digitAt;  // a local copy, so the compiler knows that `move` cannot change it
    for (std::int64_t index = begin; index < end; ++index) move(index, places[digitOf(index)]++);
  });
  return true;
}

void sortPairsOnHost(Context& context, Buffer& keys, Buffer& values, std::int64_t count, int keyBits) {
  constexpr unsigned digitBits = 8;
  Buffer spareKeys = context.device().allocate<std::uint64_t>(count);
  Buffer spareValues = context.device().allocate<std::int32_t>(count);
  for (unsigned shift = 0; int(shift) < keyBits; shift += digitBits) {
    const auto move = [&](std::int64_t index, std::uint32_t place) {
      spareKeys.as<std::uint64_t>()[place] = keys.as<std::uint64_t>()[index];
      spareValues.as<std::int32_t>()[place] = values.as<std::int32_t>()[index];
    };
    if (!sortByDigit<digitBits>(context, keys.as<std::uint64_t>(), count, shift, move)) continue;
    std::swap(keys, spareKeys);
    std::swap(values, spareValues);
  }
}

}  // namespace

void radixSort(Context& context, Buffer& keys, Buffer& values, std::int64_t count, int keyBits) {
  if (count == 0) return;
  withCuda(
      context.device(), [&] { device::radixSort(context, keys, values, count, keyBits); },
      [&] { sortPairsOnHost(context, keys, values, count, keyBits); });
}

void sortIds(Context& context, std::vector<std::uint32_t>& ids, std::int64_t limit) {
  constexpr unsigned digitBits = 11;
  constexpr std::size_t fewestWorthCounting = 256;
  if (ids.size() < fewestWorthCounting) return std::sort(ids.begin(), ids.end());
  std::vector<std::uint32_t> spare(ids.size());
  for (unsigned shift = 0; (limit - 1) >> shift > 0; shift += digitBits) {
    const auto move = [&](std::int64_t index, std::uint32_t place) { spare[place] = ids[index]; };
    if (sortByDigit<digitBits>(context, ids.data(), std::int64_t(ids.size()), shift, move)) ids.swap(spare);
  }
}

}  // namespace kinema
