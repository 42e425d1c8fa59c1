#pragma once

#include "balance/implicit/system_kernels.h"
#include "core/algorithms/sums.h"

namespace kinema {

/// 1 where a value is not 0, or the sample is held.
struct MarkNonZero {
  static constexpr int itemsPerThread = 4;

  SampleRoles roles;
  const double* values;
  float* marks;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    marks[index] = values[index] != 0 || roles[index] == heldSample ? 1 : 0;
  }
};

/// The unknowns that nothing fixes the level of.
struct FloatingSamples {
  double count;
  double anchoredCount;
  double netGain;
  double absoluteGain;
  /// Where one is: one with a gain (order 2) if there is any, or else another (order 1).
  double order;
  double position[3];

  KINEMA_HOST_DEVICE void merge(const FloatingSamples& other) {
    count += other.count;
    anchoredCount += other.anchoredCount;
    netGain += other.netGain;
    absoluteGain += other.absoluteGain;
    if (other.order <= order) return;
    order = other.order;
    for (int w = 0; w < 3; ++w) position[w] = other.position[w];
  }
};

struct FindFloating {
  using Result = FloatingSamples;
  SystemRows rows;
  const float* anchored;  ///< null if none is
  const double* gains;

  KINEMA_HOST_DEVICE FloatingSamples operator()(std::int64_t index) const {
    if (rows.roles[index] == solidSample) return {};
    const Sample s = rows.volumes.sampleAt(index);
    if (!rows.volumes.isOwned(s)) return {};
    if (anchored != nullptr && anchored[index] > 0) return {0, 1, 0, 0, 0, {}};
    const VolumeView& grid = rows.volumes;
    return {1,
            0,
            gains[index],
            std::fabs(gains[index]),
            gains[index] != 0 ? 2.0 : 1.0,
            {grid.coordinate(s, 0), grid.coordinate(s, 1), grid.coordinate(s, 2)}};
  }
};

struct ClampValues {
  static constexpr int itemsPerThread = 4;

  double low;
  double high;
  double* values;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    values[index] = clampTo(values[index], low, high);
  }
};

template <class Real>
struct StoreSolution {
  static constexpr int itemsPerThread = 4;

  const Links* fluid;     ///< null without solids
  const float* anchored;  ///< null if all are
  const double* solution;
  Real* values;
  Links* links;  ///< null if neither is given

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const bool hasValue =
        (fluid == nullptr || fluid[index] != 0) && (anchored == nullptr || anchored[index] > 0);
    values[index] = hasValue ? Real(solution[index]) : notANumber<Real>;
    if (links != nullptr) links[index] = hasValue ? allLinksOpen : 0;
  }
};

/// What a limited second-order scheme would bring each unknown, beyond what the exponential one does.
struct FindFalseDiffusion {
  SystemRows rows;
  const double* values;
  double* gains;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const VolumeView& grid = rows.volumes;
    const Sample s = grid.sampleAt(index);
    double gain = 0;
    for (int face = 0; face < 6 && rows.isOwnUnknown(s); ++face) {
      const int axis = face / 2;
      if (!grid.hasNeighbour(s, axis, face % 2)) continue;
      const double flow = grid.capacity(index) * grid.inflow(s, axis, face % 2);
      const Sample other = grid.neighbourSample(s, axis, face % 2);
      const Sample& upstream = flow > 0 ? other : s;
      const int behind = flow > 0 ? face % 2 : 1 - face % 2;
      if (!grid.hasNeighbour(upstream, axis, behind)) continue;
      const double ahead = values[flow > 0 ? index : other.index] - values[upstream.index];
      const double before = values[upstream.index] - values[grid.neighbour(upstream, axis, behind)];
      gain += gainOf(flow, rows.diffusivity * grid.conductance(s, axis, face % 2), ahead, before);
    }
    if (rows.isOwnUnknown(s)) {
      grid.visitMeshLinks(index, [&](std::int64_t other, double conductance, double inflow) {
        const std::int64_t up = inflow > 0 ? other : index;
        const std::int64_t down = inflow > 0 ? index : other;
        if (inflow != 0) {
          gain += gainOf(grid.capacity(index) * inflow, rows.diffusivity * larger(conductance, 0.0),
                         values[down] - values[up], riseBehind(up, down));
        }
      });
    }
    gains[index] = gain;
  }

  KINEMA_HOST_DEVICE static double gainOf(double flow, double conductance, double ahead, double before) {
    const double limited = ahead * before > 0 ? ahead * before / (ahead + before) : 0;  // van Leer's
    // The part of the upwind scheme's diffusion that the exponential one keeps.
    const double kept = exponentialFit(conductance, -std::fabs(flow)) + std::fabs(flow) / 2 - conductance;
    return (flow > 0 ? 2 : -2) * kept * limited;
  }

  /// On a mesh: how much the field rises over the same way before `up`, by the neighbour that is most in
  /// line.
  KINEMA_HOST_DEVICE double riseBehind(std::int64_t up, std::int64_t down) const {
    const MeshNeighbours& mesh = rows.volumes.mesh;
    const Vec3d way = mesh.points[down] - mesh.points[up];
    double straightest = 0.3;
    double rise = 0;
    for (std::uint32_t n = mesh.linkStarts[up]; n < mesh.linkStarts[up + 1]; ++n) {
      const Vec3d earlier = mesh.points[up] - mesh.points[mesh.others[n]];
      const double cosine = dot(unitVector(way), unitVector(earlier));
      if (cosine <= straightest || rows.roles[mesh.others[n]] == solidSample) continue;
      straightest = cosine;
      rise = (values[up] - values[mesh.others[n]]) * lengthOf(way) / lengthOf(earlier);
    }
    return rise;
  }
};

struct Moments {
  double volume;
  double sum;
  double sumOfSquares;
  double negatedLeast;  ///< 0 or more

  KINEMA_HOST_DEVICE void merge(const Moments& other) {
    volume += other.volume;
    sum += other.sum;
    sumOfSquares += other.sumOfSquares;
    negatedLeast = larger(negatedLeast, other.negatedLeast);
  }
};

/// Over the unknowns, of the values less `level`.
struct FindMoments {
  using Result = Moments;
  SystemRows rows;
  const double* values;
  double level;

  KINEMA_HOST_DEVICE Moments operator()(std::int64_t index) const {
    const Sample s = rows.volumes.sampleAt(index);
    if (!rows.isOwnUnknown(s)) return {};
    const double volume = rows.volumes.volume(s);
    const double value = values[index] - level;
    return {volume, volume * value, volume * value * value, larger(-value, 0.0)};
  }
};

/// The volume that conducts, and the integral of the diffusivity.
struct IntegrateDiffusivity {
  using Result = Moments;
  VolumeView volumes;

  KINEMA_HOST_DEVICE Moments operator()(std::int64_t index) const {
    if (volumes.links != nullptr && volumes.links[index] == 0) return {};
    const Sample s = volumes.sampleAt(index);
    const double diffusivity = volumes.largestDiffusivity / volumes.resistivity[0][index];
    if (!volumes.isOwned(s) || !(diffusivity > 0)) return {};
    return {volumes.volume(s), volumes.volume(s) * diffusivity, 0, 0};
  }
};

/// Marks the samples beside the face that is held at 1, or at 0.
struct MarkEnd {
  const Feed* feeds;
  bool isInlet;
  float* marks;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    if (isInlet ? feeds[n].gain > 0 : feeds[n].loss > feeds[n].gain) marks[feeds[n].sample] = 1;
  }
};

/// A straight fall from 1 to 0 in the pores that join both ends, and the exact answer in the rest. Counts the
/// first kind, and leaves `reachesInlet` not 0 in every pore that reaches either end.
struct GuessConcentration {
  using Result = Total;
  SystemRows rows;
  int axis;
  double inlet;   ///< the position of that face along the axis
  double length;  ///< from there to the outlet
  float* reachesInlet;
  const float* reachesOutlet;
  double* values;

  KINEMA_HOST_DEVICE Total operator()(std::int64_t index) const {
    const bool isThrough = reachesInlet[index] > 0 && reachesOutlet[index] > 0;
    values[index] = reachesInlet[index] > 0 ? 1 : 0;
    reachesInlet[index] += reachesOutlet[index];
    if (!isThrough) return {};
    values[index] =
        1 - (rows.volumes.axes[axis].centre[rows.volumes.sampleAt(index).at[axis]] - inlet) / length;
    return {1};
  }
};

}  // namespace kinema
