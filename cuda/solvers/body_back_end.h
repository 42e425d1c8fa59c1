// Sends each piece of work on bodies to the back end of the context's device.
#pragma once

#include <cstdint>

#include "device/all_pairs.h"
#include "host/all_pairs.h"
#include "solvers/item_back_end.h"

namespace kinema {

template <class Field>
void sumAllPairs(Context& context, const GravityProblem<Field>& problem) {
  if constexpr (hasKernels) {
    if (context.device().isGpu()) return device::sumAllPairs(context, problem);
  }
  host::sumAllPairs(context, problem);
}

template <class Field>
double allPairsScratchBytes([[maybe_unused]] const Device& where, [[maybe_unused]] std::int64_t count) {
  if constexpr (hasKernels) {
    if (where.isGpu()) return double(device::allPairsScratchBytes(count, sizeof(Field)));
  }
  return 0;
}

}  // namespace kinema
