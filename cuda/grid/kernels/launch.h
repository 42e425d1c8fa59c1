// Sends a grid operation to the back end of the context's device.
#pragma once

#include <cstring>

#include "core/with_constant.h"
#include "core/with_cuda.h"
#include "grid/kernels/launch_cpu.h"
#include "grid/kernels/launch_gpu.h"

namespace kinema {

template <class Operation>
void run(Context& context, const Operation& operation) {
  withCuda(
      context.device(), [&] { device::run(context, operation); }, [&] { host::run(context, operation); });
}

/// Collective. The largest of each of the operation's values, over the windows of all ranks.
template <class Operation>
typename Operation::Largest reduceMax(Context& context, const Operation& operation) {
  std::array<double, 4> maxima = withCuda(
      context.device(), [&] { return device::reduceMax(context, operation); },
      [&] { return host::reduceMax(context, operation); });
  context.ranks().keepLargest(maxima.data(), int(maxima.size()));
  typename Operation::Largest named{};
  static_assert(sizeof named <= sizeof maxima);
  std::memcpy(&named, maxima.data(), sizeof named);
  return named;
}

}  // namespace kinema
