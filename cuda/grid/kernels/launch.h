// Sends a grid operation to the back end of the context's device.
#pragma once

#include <type_traits>

#include "core/with_cuda.h"
#include "grid/kernels/launch_cpu.h"
#include "grid/kernels/launch_gpu.h"

namespace kinema {

template <class Operation>
void run(Context& context, const Operation& operation) {
  if constexpr (hasKernels) {
    if (context.device().isGpu()) return device::run(context, operation);
  }
  host::run(context, operation);
}

template <class Operation>
std::array<double, 4> reduceMaxInWindow(Context& context, const Operation& operation) {
  if constexpr (hasKernels) {
    if (context.device().isGpu()) return device::reduceMax(context, operation);
  }
  return host::reduceMax(context, operation);
}

/// Collective: over the windows of all ranks.
template <class Operation>
std::array<double, 4> reduceMax(Context& context, const Operation& operation) {
  std::array<double, 4> maxima = reduceMaxInWindow(context, operation);
  context.ranks().keepLargest(maxima.data(), int(maxima.size()));
  return maxima;
}

/// Calls `use` with whichever of the choices equals `value`, as a compile-time constant.
template <auto... Choices, class Value, class Use>
void withConstant(Value value, const Use& use) {
  ((value == Choices ? use(std::integral_constant<Value, Choices>()) : void()), ...);
}

template <class Use>
void withFlag(bool flag, const Use& use) {
  withConstant<false, true>(flag, use);
}

}  // namespace kinema
