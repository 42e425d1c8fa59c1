// Runs an operation over all bodies on the CPU's threads.
#pragma once

#include <cstdint>
#include <vector>

#include "math/portable.h"
#include "runtime/thread_pool.h"

namespace kinema::host {

inline constexpr std::int64_t bodiesInASweepTask = 8192;

template <class Operation>
void forEachBody(std::int64_t count, const Operation& operation) {
  parallelForRanges(count, bodiesInASweepTask, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t body = begin; body < end; ++body) operation(body);
  });
}

/// Merges the operation's results in an order that does not depend on the thread count.
template <class Operation>
auto reduceBodies(std::int64_t count, const Operation& operation) {
  using Result = decltype(operation(count));
  std::vector<Result> results(divideRoundingUp(count, bodiesInASweepTask));
  parallelForRanges(count, bodiesInASweepTask, [&](std::int64_t begin, std::int64_t end) {
    Result own{};
    for (std::int64_t body = begin; body < end; ++body) own.merge(operation(body));
    results[begin / bodiesInASweepTask] = own;
  });
  Result total{};
  for (const Result& result : results) total.merge(result);
  return total;
}

}  // namespace kinema::host
