// The passes that pose a field's balance as a linear system.
#pragma once

#include "balance/implicit/grid_stencil.h"
#include "balance/term_kernels.h"

namespace kinema {

enum SampleRole : std::uint8_t { solidSample, unknownSample, heldSample };

/// With no array, every sample is an unknown.
struct SampleRoles {
  const SampleRole* roles;

  KINEMA_HOST_DEVICE SampleRole operator[](std::int64_t index) const {
    return roles != nullptr ? roles[index] : unknownSample;
  }
};

struct FindRoles {
  static constexpr int itemsPerThread = 4;

  VolumeView volumes;
  SampleRole* roles;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    roles[index] = volumes.isFluid(volumes.sampleAt(index)) ? unknownSample : solidSample;
  }
};

struct MarkHeld {
  const Hold* holds;
  SampleRole* roles;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    if (!isNan(holds[n].value)) roles[holds[n].sample] = heldSample;
  }
};

/// Each unknown's balance, but for its feeds.
struct SystemRows {
  VolumeView volumes;
  SampleRoles roles;
  double diffusivity;
  RealArray loss;
  double inertia;  ///< 1 over the length of an implicit step; 0 for a steady state

  KINEMA_HOST_DEVICE bool isOwnUnknown(const Sample& s) const {
    return roles[s.index] == unknownSample && volumes.isOwned(s);
  }
};

template <class Real>
struct AssembleStencil : SystemRows {
  double inverseUnit;
  StencilCode* codes;
  Real* leaks;
  Real* stored[3][2];  ///< null for one material; only the high sides without a flow

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    volumes.isPlain() ? assemble<true>(index) : assemble<false>(index);
  }

  template <bool IsPlain>
  KINEMA_HOST_DEVICE void assemble(std::int64_t index) const {
    const Sample s = volumes.sampleAt(index);
    unsigned code = 0;
    double leak = 0;
    Real weights[6] = {};
    // A ghost's weights are found too, since its high face is an unknown's low one.
    if (roles[index] == unknownSample) {
      leak = volumes.volume(s) * (loss[index] + inertia * volumes.capacity(index));
      volumes.visitNeighbours<IsPlain>(s, [&](int axis, int side, std::int64_t other) {
        const double weight = volumes.weight<IsPlain>(s, axis, side, diffusivity);
        if (roles[other] == heldSample) {
          leak += weight;
        } else if (weight > 0 || (!IsPlain && volumes.inflow(s, axis, side) != 0)) {
          code |= 1U << (2 * axis + side);
          weights[2 * axis + side] = Real(weight * inverseUnit);
        }
      });
    }
    const bool isOwn = isOwnUnknown(s);
    codes[index] = StencilCode(isOwn ? code | 1U << isUnknownBit | unsigned(leak != 0) << hasLeakBit : 0);
    leaks[index] = isOwn ? Real(leak * inverseUnit) : 0;
    KINEMA_UNROLL
    for (int face = 0; face < 6; ++face) {
      if (!IsPlain && stored[face / 2][face % 2] != nullptr)
        stored[face / 2][face % 2][index] = weights[face];
    }
  }
};

template <class Real>
struct AddFeedLeaks {
  const Feed* feeds;
  double inverseUnit;
  StencilCode* codes;
  Real* leaks;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    const Feed& feed = feeds[n];
    if (feed.loss == 0 || !hasLink(codes[feed.sample], isUnknownBit)) return;
    leaks[feed.sample] += Real(feed.loss * inverseUnit);
    codes[feed.sample] |= 1U << hasLeakBit;
  }
};

struct BalanceSums {
  double throughput;
  double magnitude;
  double sources;  ///< what they bring, in all

  KINEMA_HOST_DEVICE void merge(const BalanceSums& other) {
    throughput += other.throughput;
    magnitude += other.magnitude;
    sources += other.sources;
  }
};

struct FindImbalances : SystemRows {
  using Result = BalanceSums;
  RealArray gain;
  RealArray extraGain;  ///< for the whole of each control volume
  RealArray start;      ///< the values that an implicit step starts from
  const double* values;
  double* imbalances;
  const double* atVertices;  ///< of a mesh with corrections

  KINEMA_HOST_DEVICE BalanceSums operator()(std::int64_t index) const {
    double imbalance = 0;
    const BalanceSums sums = volumes.isPlain() ? find<true>(index, imbalance) : find<false>(index, imbalance);
    imbalances[index] = imbalance;
    return sums;
  }

  template <bool IsPlain>
  KINEMA_HOST_DEVICE BalanceSums find(std::int64_t index, double& imbalance) const {
    if (roles[index] == solidSample) return {};
    const Sample s = volumes.sampleAt(index);
    if (!volumes.isOwned(s)) return {};
    const double value = values[index];
    const double volume = volumes.volume(s);
    const double source = volume * (gain[index] - loss[index] * value) + extraGain[index];
    if (roles[index] == heldSample) return {0, 0, source};
    const double storage = inertia > 0 ? inertia * volume * volumes.capacity(index) : 0;
    const double stored = inertia > 0 ? storage * (value - start[index]) : 0;
    double sum = source - stored;
    double throughput = std::fabs(source) + std::fabs(stored);
    double size = volume * std::fabs(loss[index]) + storage;
    const auto exchange = [&](std::int64_t other, double weight, bool /*isTied*/) {
      const double arriving = weight * (values[other] - value);
      sum += arriving;
      if (roles[other] == heldSample) throughput += std::fabs(arriving);
      if (roles[other] == heldSample || (!IsPlain && volumes.hasFlow)) size += std::fabs(weight);
    };
    volumes.visitNeighbours<false>(s, [&](int axis, int side, std::int64_t other) {
      exchange(other, volumes.weight<IsPlain>(s, axis, side, diffusivity), true);
    });
    if constexpr (!IsPlain) {
      volumes.visitMeshWeights(index, diffusivity, exchange);
      sum += diffusivity * volumes.mesh.correction(index, value, atVertices);
      size += diffusivity * volumes.mesh.correctionSize(index);
    }
    imbalance = sum;
    return {throughput, size * std::fabs(value), source};
  }
};

struct AddFeedImbalances : SystemRows {
  using Result = BalanceSums;
  const Feed* feeds;
  double gainWeight;
  double sourceWeight;  ///< 1 if the feeds count as sources
  const double* values;
  double* imbalances;

  KINEMA_HOST_DEVICE BalanceSums operator()(std::int64_t n) const {
    const Feed& feed = feeds[n];
    if ((feed.gain == 0 && feed.loss == 0) || !volumes.isOwned(volumes.sampleAt(feed.sample))) return {};
    const double leaving = feed.loss * values[feed.sample];
    const double arriving = gainWeight * feed.gain - leaving;
    if (roles[feed.sample] != unknownSample) return {0, 0, sourceWeight * arriving};
    imbalances[feed.sample] += arriving;
    return {std::fabs(arriving), std::fabs(leaving), sourceWeight * arriving};
  }
};

/// `unknown` at the unknowns, and 0 elsewhere.
struct FillUnknowns {
  static constexpr int itemsPerThread = 4;

  SampleRoles roles;
  RealArray unknown;
  double* values;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    values[index] = roles[index] == unknownSample ? unknown[index] : 0;
  }
};

}  // namespace kinema
