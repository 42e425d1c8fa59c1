// A mesh's samples and faces on a device, and the passes that measure a flow through them.
#pragma once

#include "advection/flow_review.h"
#include "core/vec3.h"

namespace kinema {

/// Whatever is stored for each face has the links first, and then the boundary's faces, as the flows do.
template <class Real>
struct NetworkView {
  const std::uint32_t* linkStarts;
  const std::uint32_t* faceStarts;  ///< these count on from the last link
  const std::int32_t* others;       ///< a link that is closed leads back to its own sample
  const Real* volumes;              ///< over the unit volume; 0 for a solid

  /// Calls `visit(index)` for each of a sample's links that is open, and for each of its boundary faces.
  template <class Visit>
  KINEMA_HOST_DEVICE void forEachFace(std::int64_t sample, const Visit& visit) const {
    for (std::uint32_t n = linkStarts[sample]; n < linkStarts[sample + 1]; ++n) {
      if (others[n] != sample) visit(n);
    }
    for (std::uint32_t n = faceStarts[sample]; n < faceStarts[sample + 1]; ++n) visit(n);
  }
};

template <class Real>
struct SampleVelocities {
  const Real* planes[3];  ///< each may be null

  KINEMA_HOST_DEVICE Vec3<Real> operator[](std::int64_t sample) const {
    const auto along = [&](int axis) { return planes[axis] != nullptr ? planes[axis][sample] : 0; };
    return {along(0), along(1), along(2)};
  }
};

/// How often a sample's volume leaves it in a unit of time, and how much it matters: its volume times its
/// speed, so that still fluid does not count.
struct Turnover {
  double rate;
  double weight;
};

template <class Real>
struct FindTurnovers {
  NetworkView<Real> network;
  const Real* flows[2];
  SampleVelocities<Real> velocities[2];
  Real direction;
  /// A simplex empties this many times while it is crossed at its widest. 1 leaves that out.
  int dimension;
  Turnover* turnovers;

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    const double volume = network.volumes[sample];
    const std::uint32_t faces = network.linkStarts[sample + 1] - network.linkStarts[sample] +
                                network.faceStarts[sample + 1] - network.faceStarts[sample];
    const int taper = int(faces) == dimension + 1 ? dimension : 1;
    Turnover found{};
    for (int end = 0; end < 2 && volume > 0; ++end) {
      double leaving = 0;
      network.forEachFace(sample,
                          [&](std::uint32_t n) { leaving += larger<Real>(direction * flows[end][n], 0); });
      found.rate = larger(found.rate, leaving / (taper * volume));
      found.weight += volume * lengthOf(velocities[end][sample].template as<double>());
    }
    turnovers[sample] = found;
  }
};

/// The highest rate, and the weight of the samples whose rates pass a limit.
struct WeighTurnovers {
  struct Result {
    double rate;
    double weight;

    KINEMA_HOST_DEVICE void merge(const Result& other) {
      rate = larger(rate, other.rate);
      weight += other.weight;
    }
  };
  const Turnover* turnovers;
  double limit;

  KINEMA_HOST_DEVICE Result operator()(std::int64_t sample) const {
    const Turnover own = turnovers[sample];
    return {own.rate, own.rate > limit ? own.weight : 0};
  }
};

/// On uneven cells the flows of even a rigid rotation do not quite balance, but their errors alternate and do
/// not add up. So a divergence counts only as far as the velocity's own gradient shows it too, or it is more
/// than such errors can be.
template <class Real>
struct WeighFlow {
  using Result = FlowBalance;
  NetworkView<Real> network;
  const Vec3<float>* slopes;
  const Real* flows;
  SampleVelocities<Real> velocities;
  Vec3d extent;

  KINEMA_HOST_DEVICE FlowBalance operator()(std::int64_t sample) const {
    const double volume = network.volumes[sample];
    if (volume == 0) return {};
    const Vec3d own = velocities[sample].template as<double>();
    double net = 0;
    double passing = 0;
    network.forEachFace(sample, [&](std::uint32_t n) {
      net += flows[n];
      passing += std::fabs(flows[n]);
    });
    double fitted = 0;
    double strain = 0;
    double blocked = 0;
    for (std::uint32_t n = network.linkStarts[sample]; n < network.linkStarts[sample + 1]; ++n) {
      const std::int32_t other = network.others[n];
      const Vec3d slope = slopes[n].template as<double>();
      const Vec3d change = velocities[other].template as<double>() - own;
      fitted += dot(slope, change);
      strain += lengthOf(slope) * lengthOf(change);
      // A solid's velocity is 0, which halves the flow that it would take.
      if (other == sample) blocked += 2 * std::fabs(flows[n]);
    }
    const double divergence = std::fabs(net) / volume;
    const double weight = volume * lengthOf(own);
    const double crossings =
        std::fabs(own.x) / extent.x + std::fabs(own.y) / extent.y + std::fabs(own.z) / extent.z;
    return {weight,
            weight * (blocked > 0 ? divergence : clampTo(std::fabs(fitted), divergence - strain, divergence)),
            weight * crossings, blocked > 0 ? weight * blocked / (blocked + passing) : 0};
  }
};

}  // namespace kinema
