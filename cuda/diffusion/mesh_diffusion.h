// What diffusion's passes do at each sample of a mesh.
#pragma once

#include "balance/volume_view.h"
#include "diffusion/diffusion_stencil.h"

namespace kinema {

/// A Finish for MeshOperator::apply, with the meaning of Diffuse.
template <class Real, bool IsStage>
struct DiffuseOnMesh {
  PassSources<Real> sources;
  const Links* links;
  Real rate;
  Real inWeight;
  const Real* older;
  Real olderWeight;
  const Real* first;
  Real firstWeight;
  Real* out;

  KINEMA_HOST_DEVICE void operator()(std::int64_t i, Real own, Real laplacian) const {
    const bool evolves = (links[i] | sources.alwaysFluid) != 0;
    const Real perCapacity = quotient<Real>(1, sources.capacity[i]);
    const Real loss = sources.loss[i];
    const Real change = (rate * laplacian + (sources.gain[i] - loss * own)) * perCapacity;
    if constexpr (IsStage) {
      out[i] = choose<Real>(evolves,
                            change + (inWeight * own + olderWeight * older[i] + firstWeight * first[i]), 0);
    } else {
      out[i] = choose(evolves, own + change * survivingFraction(loss * perCapacity), own);
    }
  }
};

/// Amounts of a field: what holding it within its bounds adds, and how much of a step's gains and losses can
/// be taken back.
struct Overshoot {
  double added;
  double gains;
  double losses;
  double count;  ///< of the samples that are out of bounds

  KINEMA_HOST_DEVICE void merge(const Overshoot& other) {
    added += other.added;
    gains += other.gains;
    losses += other.losses;
    count += other.count;
  }
};

template <class Real>
struct MeasureOvershoot {
  using Result = Overshoot;
  const double* volumes;
  RealArray capacities;
  const Links* links;
  const Real* before;
  Real* after;
  Real low;
  Real high;

  KINEMA_HOST_DEVICE bool isFluid(std::int64_t i) const { return links == nullptr || links[i] != 0; }
  KINEMA_HOST_DEVICE Real changeAt(std::int64_t i) const {
    return clampTo(after[i], low, high) - clampTo(before[i], low, high);
  }

  KINEMA_HOST_DEVICE Overshoot operator()(std::int64_t i) const {
    if (!isFluid(i) || !isFinite(after[i])) return {};
    const double content = volumes[i] * capacities[i];
    const double added = content * (clampTo(after[i], low, high) - after[i]);
    const double change = content * changeAt(i);
    return {added, larger(change, 0.0), larger(-change, 0.0), added != 0 ? 1.0 : 0.0};
  }
};

template <class Real>
struct RemoveOvershoot : MeasureOvershoot<Real> {
  /// The shares that are taken back.
  Real ofGains;
  Real ofLosses;

  KINEMA_HOST_DEVICE void operator()(std::int64_t i) const {
    if (!this->isFluid(i) || !isFinite(this->after[i])) return;
    const Real change = this->changeAt(i);
    this->after[i] =
        clampTo(clampTo(this->after[i], this->low, this->high) - (change > 0 ? ofGains : ofLosses) * change,
                this->low, this->high);
  }
};

}  // namespace kinema
