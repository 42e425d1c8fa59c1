#pragma once

#include "balance/volume_view.h"
#include "core/counter_random.h"

namespace kinema {

/// The mean of white noise over each control volume, and over the first `length` of a step.
template <class Real>
struct DrawNoise {
  VolumeView volumes;
  const std::uint64_t* keys;
  std::uint64_t stream;
  double length;
  double wholeStep;
  Real* values;

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    const Sample s = volumes.sampleAt(sample);
    const bool counts = volumes.isFluid(s) && volumes.isOwned(s);
    values[sample] =
        counts ? Real(walk(keys[sample]) * std::sqrt(wholeStep / volumes.volume(s)) / length) : 0;
  }

  /// A Brownian path over a time of 1. Within the step it is found by halving (Levy's construction), so all
  /// the frames there lie on one path.
  KINEMA_HOST_DEVICE double walk(std::uint64_t key) const {
    constexpr int halvings = 10;
    double ends[2] = {0, CounterRandom(stream, key).normalInSingle()};
    double share = length / wholeStep;
    double width = 1;
    for (unsigned piece = 1; share > 0 && share < 1; width /= 2) {
      const double bend = std::sqrt(width) * CounterRandom(stream + piece, key).normalInSingle();
      if (piece >> halvings != 0) return mix(ends[0], ends[1], share) + std::sqrt(share * (1 - share)) * bend;
      const int half = share < 0.5 ? 0 : 1;
      ends[1 - half] = (ends[0] + ends[1] + bend) / 2;
      share = 2 * share - half;
      piece = 2 * piece + half;
    }
    return ends[share > 0 ? 1 : 0];
  }
};

}  // namespace kinema
