#pragma once

#include "balance/volume_view.h"
#include "core/counter_random.h"

namespace kinema {

/// The mean of white noise over each control volume and one step.
template <class Real>
struct DrawNoise {
  VolumeView volumes;
  const std::uint64_t* keys;
  std::uint64_t stream;
  double length;
  Real* values;

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    const Sample s = volumes.sampleAt(sample);
    values[sample] = volumes.isFluid(s) && volumes.isOwned(s)
                         ? Real(CounterRandom(stream, keys[sample]).normalInSingle() /
                                std::sqrt(length * volumes.volume(s)))
                         : 0;
  }
};

}  // namespace kinema
