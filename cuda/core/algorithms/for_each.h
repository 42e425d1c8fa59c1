// Runs an operation on each of a list of items, on the context's device.
#pragma once

#include <cstdint>

#include "core/algorithms/for_each_cpu.h"
#include "core/algorithms/for_each_gpu.h"
#include "core/with_cuda.h"

namespace kinema {

template <class Operation>
void forEachItem([[maybe_unused]] Context& context, std::int64_t count, const Operation& operation) {
  if constexpr (hasKernels) {
    if (context.device().isGpu()) return device::forEachItem(count, operation);
  }
  host::forEachItem(count, operation);
}

template <class Operation>
auto reduceItems([[maybe_unused]] Context& context, std::int64_t count, const Operation& operation) {
  if constexpr (hasKernels) {
    if (context.device().isGpu()) return device::reduceItems(context, count, operation);
  }
  return host::reduceItems(count, operation);
}

}  // namespace kinema
