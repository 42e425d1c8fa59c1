// The one place that knows whether this build has the CUDA back end.
#pragma once

#include "core/device.h"

namespace kinema {

/// Returns `onGpu()` if the device is a card, and else `onCpu()`. Without CUDA the first is checked by the
/// compiler but never linked, so it may name any kernel.
template <class OnGpu, class OnCpu>
auto withCuda([[maybe_unused]] const Device& device, [[maybe_unused]] const OnGpu& onGpu,
              const OnCpu& onCpu) {
#ifdef KINEMA_WITH_CUDA
  if (device.isGpu()) return onGpu();
#endif
  return onCpu();
}

/// For work that only a card has. On the CPU the result is empty, 0 or false.
template <class OnGpu>
auto withCuda(const Device& device, const OnGpu& onGpu) {
  return withCuda(device, onGpu, [] { return decltype(onGpu())(); });
}

}  // namespace kinema
