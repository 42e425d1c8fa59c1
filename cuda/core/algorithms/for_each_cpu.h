// Runs an operation over a list of items on the CPU's threads.
#pragma once

#include <cstdint>
#include <vector>

#include "core/portable.h"
#include "core/thread_pool.h"

namespace kinema::host {

inline constexpr std::int64_t itemsPerTask = 8192;

template <class Operation>
void forEachItem(std::int64_t count, const Operation& operation) {
  parallelForRanges(count, itemsPerTask, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t item = begin; item < end; ++item) operation(item);
  });
}

/// Merges the operation's results in an order that does not depend on the thread count.
template <class Operation>
auto reduceItems(std::int64_t count, const Operation& operation) {
  using Result = decltype(operation(count));
  std::vector<Result> results(divideRoundingUp(count, itemsPerTask));
  parallelForRanges(count, itemsPerTask, [&](std::int64_t begin, std::int64_t end) {
    Result own{};
    for (std::int64_t item = begin; item < end; ++item) own.merge(operation(item));
    results[begin / itemsPerTask] = own;
  });
  Result total{};
  for (const Result& result : results) total.merge(result);
  return total;
}

}  // namespace kinema::host
