#include "core/algorithms/sort_cpu.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/portable.h"
#include "core/thread_pool.h"

namespace kinema::host {
namespace {

constexpr unsigned digitBits = 8;
constexpr std::int64_t keysPerTask = 1 << 15;

using DigitCounts = std::array<std::uint32_t, 1U << digitBits>;

/// Turns counts into the place where each task writes its first key of each digit. False if all have one.
bool placeDigits(std::vector<DigitCounts>& tasks, std::int64_t count) {
  std::uint32_t placed = 0;
  for (std::size_t digit = 0; digit < DigitCounts().size(); ++digit) {
    const std::uint32_t before = placed;
    for (DigitCounts& task : tasks) placed += std::exchange(task[digit], placed);
    if (placed - before == count) return false;
  }
  return true;
}

}  // namespace

void radixSort(Context& context, Buffer& keys, Buffer& values, std::int64_t count) {
  Buffer spareKeys = context.device().allocate<std::uint64_t>(count);
  Buffer spareValues = context.device().allocate<std::int32_t>(count);
  std::vector<DigitCounts> tasks(divideRoundingUp(count, keysPerTask));
  for (unsigned shift = 0; shift < 64; shift += digitBits) {
    context.poll();
    const auto* from = keys.as<std::uint64_t>();
    const auto digitAt = [=](std::int64_t index) { return from[index] >> shift & ((1U << digitBits) - 1); };
    parallelForRanges(count, keysPerTask, [&](std::int64_t begin, std::int64_t end) {
      DigitCounts counts{};
      for (std::int64_t index = begin; index < end; ++index) ++counts[digitAt(index)];
      tasks[begin / keysPerTask] = counts;
    });
    if (!placeDigits(tasks, count)) continue;
    parallelForRanges(count, keysPerTask, [&](std::int64_t begin, std::int64_t end) {
      DigitCounts places = tasks[begin / keysPerTask];
      for (std::int64_t index = begin; index < end; ++index) {
        const std::uint32_t place = places[digitAt(index)]++;
        spareKeys.as<std::uint64_t>()[place] = from[index];
        spareValues.as<std::int32_t>()[place] = values.as<std::int32_t>()[index];
      }
    });
    std::swap(keys, spareKeys);
    std::swap(values, spareValues);
  }
}

}  // namespace kinema::host
