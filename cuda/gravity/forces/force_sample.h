// Draws bodies whose approximate pull is to be compared with the exact one.
#pragma once

#include <cstdint>

#include "gravity/forces/gravity.h"

namespace kinema {

/// Reorders `count` bodies so that every prefix is an even sample of them all, and keeps the pulls of the
/// first `sampleCount`. `stride` is coprime with `count`.
template <class Real>
struct ShuffleBodies {
  const PointMass<Real>* bodies;
  const Pull<Real>* pulls;
  std::int64_t count;
  std::int64_t stride;
  std::int64_t sampleCount;
  PointMass<Real>* shuffled;
  Pull<Real>* sampledPulls;
  const Real* softenings;  ///< may be null
  Real* shuffledSoftenings;

  KINEMA_HOST_DEVICE void operator()(std::int64_t slot) const {
    const std::uint64_t body = std::uint64_t(slot + 1) * std::uint64_t(stride) % std::uint64_t(count);
    shuffled[slot] = bodies[body];
    if (softenings != nullptr) shuffledSoftenings[slot] = softenings[body];
    if (slot < sampleCount) sampledPulls[slot] = pulls[body];
  }
};

}  // namespace kinema
