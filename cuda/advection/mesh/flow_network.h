#pragma once

#include "advection/mesh/network_kernels.h"
#include "grid/medium.h"
#include "volumes/control_volumes.h"

namespace kinema {

/// How often fluid passes through a sample in a unit of time, on any rank.
struct TurnoverRates {
  double highest = 0;
  double usual = 0;  ///< only a given share of the flow is in samples that pass this
};

/// The faces between a mesh's fluid samples, on the context's device.
template <class Real>
class FlowNetwork {
public:
  FlowNetwork(Context& context, const ControlVolumes& volumes, const Medium<Real>& medium);

  /// Collective. Call whenever the medium enters another interval. Returns whether any rank's solids changed,
  /// or are known for the first time.
  bool enter();

  const NetworkView<Real>& view() const { return view_; }
  /// For each sample in host memory, not 0 where it is fluid; null if all are.
  const std::uint32_t* fluid() const { return fluid_.as<std::uint32_t>(); }
  bool isFluid(std::int64_t sample) const { return sample >= 0 && (!fluid_ || fluid()[sample] != 0); }

  /// Collective, over the medium's interval. `direction` is -1 in a backward run. With `byWidths`, a rate is
  /// how often a sample is crossed at its widest.
  TurnoverRates ratesOf(double direction, double shareOverUsual, bool byWidths) const;
  /// Collective. `slopes` are the links' gradientWeights.
  FlowBalance balanceOf(const Vec3<float>* slopes) const;

  static SampleVelocities<Real> viewOf(const Velocity& velocity) {
    return {{velocity[0].as<Real>(), velocity[1].as<Real>(), velocity[2].as<Real>()}};
  }

private:
  Context& context_;
  const ControlVolumes& volumes_;
  const Medium<Real>& medium_;
  const Buffer linkStarts_;
  const Buffer faceStarts_;
  Buffer others_;
  Buffer sizes_;
  Buffer fluid_;
  NetworkView<Real> view_{};
};

}  // namespace kinema
