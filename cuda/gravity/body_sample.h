// Picks bodies by their ordinals, so that a sample does not depend on which rank holds which body.
#pragma once

#include <cstdint>

#include "core/counter_random.h"
#include "gravity/body_steps.h"

namespace kinema {

struct SampledBody {
  Motion motion;
  double mass;
  std::int64_t ordinal;
};

/// Of the ordinals from `begin` to `end`, takes one at random from each run of `stride`. Writes only the
/// slots of the local bodies.
struct SampleBodies {
  const Motion* motions;
  const double* masses;
  const std::uint32_t* ordinals;  ///< if null, a body's index
  std::int64_t begin;
  std::int64_t end;
  std::int64_t stride;
  SampledBody* slots;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t ordinal = ordinals != nullptr ? ordinals[index] : index;
    if (ordinal < begin || ordinal >= end) return;
    const std::int64_t slot = (ordinal - begin) / stride;
    const auto chosen = std::int64_t(CounterRandom(0, slot).uniform() * double(stride));
    if (ordinal == begin + slot * stride + chosen) slots[slot] = {motions[index], masses[index], ordinal};
  }
};

}  // namespace kinema
