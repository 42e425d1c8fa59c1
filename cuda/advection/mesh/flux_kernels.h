// One step of MUSCL-Hancock on a mesh. Each sample first sends values through the faces that fluid leaves it
// by, and then mixes what stays with what it is sent. Both lie in the range of some neighbourhood (Thuburn
// 1996), so the mixture does too.
#pragma once

#include "advection/mesh/network_kernels.h"
#include "advection/mesh/weight_rows.h"
#include "balance/terms.h"
#include "core/algorithms/items.h"
#include "grid/interpolation.h"

namespace kinema {

/// What a flow does to each sample in a step.
template <class Real>
struct PlanSamples {
  NetworkView<Real> network;
  const Real* flows;
  Real step;
  bool mayBeStiff;
  /// The fluid's density in the middle of the step, if it was 1 at the start.
  Real* densities;
  /// Of what leaves, the share that the sample's old value can supply. The rest takes its new value.
  Real* shares;

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    const Real volume = network.volumes[sample];
    Real leaving = 0;
    Real net = 0;
    network.forEachFace(sample, [&](std::uint32_t n) {
      leaving += larger<Real>(step * flows[n], 0);
      net += step * flows[n];
    });
    const bool flowsOut = volume > 0 && leaving > 0;
    const Real most = flowsOut ? volume / leaving : 1;
    const bool isStiff = mayBeStiff && most < 1;
    const Real density = flowsOut ? clampTo<Real>(1 - net / (2 * volume), 0.5, 1.5) : 1;
    densities[sample] = isStiff ? 1 : smaller(density, most);
    if (mayBeStiff) shares[sample] = smaller<Real>(most, 1);
  }
};

/// The amount of fluid that leaves through each face in a step.
template <class Real>
struct PlanFaces {
  NetworkView<Real> network;
  const Real* flows;
  Real step;
  const Real* densities;
  Real* passed;

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    for (std::uint32_t n = network.linkStarts[sample]; n < network.linkStarts[sample + 1]; ++n) {
      const std::int32_t other = network.others[n];
      const Real volume = step * flows[n];
      passed[n] = other == sample ? 0 : volume * densities[volume > 0 ? sample : other];
    }
    for (std::uint32_t n = network.faceStarts[sample]; n < network.faceStarts[sample + 1]; ++n)
      passed[n] = network.volumes[sample] > 0 ? step * flows[n] * densities[sample] : 0;
  }
};

template <class Real>
struct FluxStep {
  NetworkView<Real> network;
  const Real* passed;
  const Real* shares;  ///< null if all are 1
  /// For each face that fluid enters by, its value. Where it leaves the mesh, what its value has over the
  /// sample's.
  Real* carried;
  Real* stays;  ///< the value of what does not leave each sample

  KINEMA_HOST_DEVICE Real shareOf(std::int64_t sample) const {
    return shares != nullptr ? shares[sample] : 1;
  }
};

/// A triangle or a tetrahedron has too few neighbours for a stable gradient, and even a linear field leaves
/// their range. So it takes both from its vertices.
struct alignas(16) SimplexCorner {
  std::int32_t vertex;  ///< -1 past the last, and in any other cell
  Vec3<float> slope;
};

template <class Real>
struct SendValues : FluxStep<Real> {
  const Vec3<float>* slopes;
  const Vec3<float>* toFaces;
  const std::uint32_t* twins;
  const Real* flows;
  SampleVelocities<Real> velocities;
  Real step;
  EntryList<Inlet> inlets;
  ValueBounds<Real> inflowRange;
  bool compresses;
  bool onCells;
  const Real* values;
  const SimplexCorner* corners;  ///< four for each sample; null if no sample is a simplex
  const Interpolated<Real>* atVertices;

  struct Inflow {
    Real volume;
    Real value;
  };

  KINEMA_HOST_DEVICE Inflow inflowAt(std::int64_t sample, Real own) const {
    Real volume = 0;
    for (std::uint32_t n = this->network.faceStarts[sample]; n < this->network.faceStarts[sample + 1]; ++n)
      volume -= smaller<Real>(this->passed[n], 0);
    if (!(volume > 0)) return {0, own};
    // A compressed sample would otherwise draw in more at its new value, and so grow without bound.
    const Real drawn = compresses ? clampTo(own, inflowRange.low, inflowRange.high) : own;
    const Inlet* inlet = inlets.find(sample);
    if (inlet == nullptr || !(inlet->rate > 0)) return {volume, drawn};
    double all = 0;
    for (std::uint32_t n = this->network.faceStarts[sample]; n < this->network.faceStarts[sample + 1]; ++n)
      all += larger<Real>(step > 0 ? -flows[n] : flows[n], 0);
    const auto share = Real(inlet->rate * this->network.volumes[sample] / all);
    return {volume, share > Real(0.999) ? Real(inlet->value) : mix(drawn, Real(inlet->value), share)};
  }

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    const NetworkView<Real>& network = this->network;
    const Real* passed = this->passed;
    const Real own = values[sample];
    const Real volume = network.volumes[sample];
    if (volume == 0) return;
    const std::uint32_t first = network.linkStarts[sample];
    const std::uint32_t end = network.linkStarts[sample + 1];
    const Inflow inflow = inflowAt(sample, own);
    Real low = smaller(own, inflow.value);
    Real high = larger(own, inflow.value);
    Vec3<Real> gradient{};
    const auto add = [&](const Interpolated<Real>& other, const Vec3<float>& slope) {
      gradient += (other.value - own) * slope.as<Real>();
      low = smaller(low, other.low);
      high = larger(high, other.high);
    };
    if (corners != nullptr && corners[4 * sample].vertex >= 0) {
      for (int n = 0; n < 4; ++n) {
        if (const SimplexCorner corner = corners[4 * sample + n]; corner.vertex >= 0)
          add(atVertices[corner.vertex], corner.slope);
      }
    } else {
      for (std::uint32_t n = first; n < end; ++n) add(exactly(values[network.others[n]]), slopes[n]);
    }

    const Real share = this->shareOf(sample);
    const Real base = own - share * step / 2 * dot(gradient, velocities[sample]);
    const auto valueAt = [&](std::uint32_t n) {
      return base + dot(gradient, toFaces[n].template as<Real>());
    };
    Real leaving = 0;
    Real excess = 0;
    for (std::uint32_t n = first; n < end; ++n) {
      const Real out = passed[n];
      if (!(out > 0)) continue;
      const Real value = clampTo(valueAt(n), low, high);
      this->carried[twins[n]] = value;
      leaving += out;
      excess += out * (value - own);
    }
    for (std::uint32_t n = network.faceStarts[sample]; n < network.faceStarts[sample + 1]; ++n) {
      leaving += larger<Real>(passed[n], 0);
      const Real outside = clampTo(valueAt(n), smaller(own, inflowRange.low), larger(own, inflowRange.high));
      this->carried[n] = passed[n] > 0 ? outside - own : inflow.value;
    }

    // A point on an opening may take in whatever it needs to keep its value.
    const Real left = larger<Real>(volume - share * leaving, 0);
    const Real room =
        left * (excess > 0 ? own - low : high - own) + (onCells ? 0 : inflow.volume * (high - low));
    excess *= share;
    const Real kept = std::fabs(excess) > room ? room / std::fabs(excess) : 1;
    this->stays[sample] = left > 0 ? clampTo(own - kept * excess / left, low, high) : own;
    for (std::uint32_t n = first; n < end && kept < 1; ++n) {
      if (passed[n] > 0) this->carried[twins[n]] = mix(own, this->carried[twins[n]], kept);
    }
  }
};

/// What stays in a sample and what enters it.
template <class Real>
struct Mixture {
  Real volume;
  Real value;
  Real net;  ///< the volume that leaves, less that which enters
};

/// `shareOf(link)` is how much of what enters there counts.
template <class Real, class ShareOf>
KINEMA_HOST_DEVICE Mixture<Real> mixtureIn(const FluxStep<Real>& step, std::int64_t sample, Real ownShare,
                                           const ShareOf& shareOf) {
  const NetworkView<Real>& network = step.network;
  const Real stay = step.stays[sample];
  Real low = stay;
  Real high = stay;
  Real leaving = 0;
  Real entering = 0;
  Real counted = 0;
  Real gained = 0;
  const auto take = [&](std::uint32_t n, Real share) {
    const Real in = -step.passed[n];
    if (!(in > 0)) {
      leaving -= in;
      return;
    }
    const Real value = step.carried[n];
    entering += in;
    counted += share * in;
    gained += share * in * (value - stay);
    low = smaller(low, value);
    high = larger(high, value);
  };
  for (std::uint32_t n = network.linkStarts[sample]; n < network.linkStarts[sample + 1]; ++n)
    take(n, shareOf(n));
  for (std::uint32_t n = network.faceStarts[sample]; n < network.faceStarts[sample + 1]; ++n) {
    take(n, 1);
    if (step.passed[n] > 0) gained -= ownShare * step.passed[n] * step.carried[n];
  }
  const Real volume = larger<Real>(network.volumes[sample] - ownShare * leaving, 0) + counted;
  return {volume, volume > 0 ? clampTo(stay + gained / volume, low, high) : stay, leaving - entering};
}

template <class Real>
struct MixValues : FluxStep<Real> {
  bool compresses;
  std::int64_t ownCount;
  const Real* values;
  Real* results;

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    const Real volume = this->network.volumes[sample];
    if (volume == 0 || sample >= ownCount) {
      results[sample] = values[sample];
      return;
    }
    const Mixture<Real> found = mixtureIn<Real>(*this, sample, 1, [](std::uint32_t) { return Real(1); });
    results[sample] =
        compresses ? found.value - smaller<Real>(found.net / volume, 1) * found.value : found.value;
  }
};

template <class Real>
inline constexpr bool usesBestSimd<SendValues<Real>> = true;
template <class Real>
inline constexpr bool usesBestSimd<MixValues<Real>> = true;

}  // namespace kinema
