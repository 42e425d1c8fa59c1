// Runs an operation on each of a list of items, on the context's device.
#pragma once

#include "core/algorithms/for_each_cpu.h"
#include "core/algorithms/for_each_gpu.h"
#include "core/with_cuda.h"

namespace kinema {

/// Runs `operation(item)` for each item below `count`, in pieces, and checks for Abort between them.
template <class Operation>
void forEachItem(Context& context, std::int64_t count, const Operation& operation, ItemCost cost = {}) {
  withCuda(
      context.device(), [&] { device::forEachItem(context, count, operation, cost); },
      [&] { host::forEachItem(context, count, operation, cost); });
}

/// Merges the operation's results, in an order that is the same at every run.
template <class Operation>
auto reduceItems(Context& context, std::int64_t count, const Operation& operation, ItemCost cost = {}) {
  return withCuda(
      context.device(), [&] { return device::reduceItems(context, count, operation); },
      [&] { return host::reduceItems(count, operation, cost); });
}

}  // namespace kinema
