// Sends each piece of work on bodies to the back end of the context's device.
#pragma once

#include <cstdint>

#include "device/all_pairs.h"
#include "device/body_sweeps.h"
#include "host/all_pairs.h"
#include "host/body_sweeps.h"

namespace kinema {

#ifdef KINEMA_WITH_CUDA
inline constexpr bool hasBodyKernels = true;
#else
inline constexpr bool hasBodyKernels = false;
#endif

template <class Field>
void sumAllPairs(Context& context, const GravityProblem<Field>& problem) {
  if constexpr (hasBodyKernels) {
    if (context.device().isGpu()) return device::sumAllPairs(context, problem);
  }
  host::sumAllPairs(context, problem);
}

template <class Field>
double allPairsScratchBytes([[maybe_unused]] const Device& where, [[maybe_unused]] std::int64_t count) {
  if constexpr (hasBodyKernels) {
    if (where.isGpu()) return double(device::allPairsScratchBytes(count, sizeof(Field)));
  }
  return 0;
}

template <class Operation>
void forEachBody([[maybe_unused]] Context& context, std::int64_t count, const Operation& operation) {
  if constexpr (hasBodyKernels) {
    if (context.device().isGpu()) return device::forEachBody(count, operation);
  }
  host::forEachBody(count, operation);
}

template <class Operation>
auto reduceBodies([[maybe_unused]] Context& context, std::int64_t count, const Operation& operation) {
  if constexpr (hasBodyKernels) {
    if (context.device().isGpu()) return device::reduceBodies(context, count, operation);
  }
  return host::reduceBodies(count, operation);
}

}  // namespace kinema
