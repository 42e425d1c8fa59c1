// How a field's conditions enter the passes of diffusion.
#pragma once

#include "balance/balance.h"
#include "diffusion/diffusion_stencil.h"

namespace kinema {

/// A field's terms over one job of diffusion.
struct TermSource {
  Balance& balance;
  Balance::Field field;
  /// The terms this long after the job begins. The same object comes back while they do not change.
  std::function<std::shared_ptr<const Terms>(double elapsed)> at;
};

/// What one pass adds to diffusion. It is the pass's length times the terms' gain, less their loss times the
/// pass's input; a stage that works on increments has a change in the terms in place of their gain.
struct PassTerms {
  const TermSource& source;
  const Terms& terms;
  double stableStep;  ///< the time that a rate of 1 stands for
  double diffusivity;
  /// For a later stage: the terms and the values at the step's beginning, the change in the volume's sources
  /// since then, and how much of that change applies.
  const Terms* earlier = nullptr;
  Buffer start{};
  Coefficient change{};
  double changeWeight = 0;

  const Geometry& geometry() const { return source.balance.geometry(); }
};

/// How much more a sample takes in at the end of a step than at its beginning, if it keeps its value.
template <class Real>
struct FindSourceChange {
  RealArray gains[2];
  RealArray losses[2];
  const Real* values;
  Real* changes;

  KINEMA_HOST_DEVICE void operator()(std::int64_t i) const {
    changes[i] = Real(gains[1][i] - gains[0][i] - (losses[1][i] - losses[0][i]) * values[i]);
  }
};

/// Adds feeds to the result of a pass. Either list may be null, and else both have the same samples.
template <class Real>
struct ApplyFeeds {
  const Feed* feeds;
  double gainWeight;
  /// The change since these, at the values `start`, comes in with `changeWeight`.
  const Feed* earlier;
  const Real* start;
  double changeWeight;
  double duration;
  /// For a plain step: the loss in the volume over the capacity, as two arrays.
  RealArray volumeLoss;
  RealArray capacity;
  double lossScale;
  const Real* in;
  Real* out;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    const Feed& any = feeds != nullptr ? feeds[n] : earlier[n];
    const std::int64_t i = any.sample;
    const double gain = feeds != nullptr ? any.gain : 0;
    const double loss = feeds != nullptr ? any.loss : 0;
    double arriving = gainWeight * gain;
    if (loss != 0) arriving -= loss * in[i];
    if (changeWeight != 0) {
      const Feed old = earlier != nullptr ? earlier[n] : Feed{};
      arriving += changeWeight * (gain - old.gain - (loss - old.loss) * start[i]);
    }
    // Several entries may name one sample, and all but one of them bring nothing.
    if (arriving == 0) return;
    const double surviving = lossScale == 0 ? 1 : survivingFraction(lossScale * volumeLoss[i] / capacity[i]);
    out[i] += Real(duration * any.perContent * surviving * arriving);
  }
};

}  // namespace kinema
