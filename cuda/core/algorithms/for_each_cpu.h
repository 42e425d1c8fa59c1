// Runs an operation over a list of items on the CPU's threads.
#pragma once

#include <cstdint>
#include <vector>

#include "core/algorithms/items.h"
#include "core/context.h"
#include "core/simd.h"
#include "core/thread_pool.h"

namespace kinema::host {

inline constexpr double workPerTask = 1 << 16;

template <class Operation>
void forEachItem(Context& context, std::int64_t count, const Operation& operation, ItemCost cost = {}) {
  parallelForRanges(count, std::int64_t(workPerTask / cost.work) + 1,
                    [&](std::int64_t begin, std::int64_t end) {
                      context.poll();
                      const auto loop = [&] {
                        for (std::int64_t item = begin; item < end; ++item) operation(item);
                      };
                      if constexpr (usesBestSimd<Operation>) {
                        withBestSimd(loop);
                      } else {
                        loop();
                      }
                    });
}

/// Merges the operation's results in an order that does not depend on the thread count.
template <class Operation>
auto reduceItems(std::int64_t count, const Operation& operation, ItemCost cost = {}) {
  const auto itemsPerTask = std::int64_t(std::ceil(workPerTask / cost.work));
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
