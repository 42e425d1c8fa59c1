#pragma once

#include "balance/volume_view.h"
#include "core/algorithms/sums.h"
#include "equations/conditions.h"

namespace kinema {

/// Counts the boundary faces of each stretch of a row, or with `faces` writes them.
struct ListFaces {
  static constexpr int stretch = 32;

  VolumeView volumes;
  unsigned patches;
  std::uint32_t* counts;
  OuterFace* faces;
  std::int64_t* samples;
  std::uint32_t* places;

  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    using namespace equations;
    const Lattice& lattice = volumes.lattice;
    const int stretches = divideRoundingUp(lattice.size[0], stretch);
    const std::int64_t row = item / stretches;
    const int begin = int(item - row * stretches) * stretch;
    const int end = smaller(begin + stretch, lattice.size[0]);
    const auto j = int(row % lattice.size[1]);
    const auto k = int(row / lattice.size[1]);
    const bool isAllBoundary = patches >> gridPatchCount != 0 || isOuter(1, j) || isOuter(2, k);
    std::uint32_t place = faces != nullptr ? counts[item] : 0;
    for (int i = begin; i < end; i = isAllBoundary ? i + 1 : larger(i + 1, lattice.size[0] - 1)) {
      const Sample s = lattice.sample(i, j, k);
      if ((!isAllBoundary && !isOuter(0, i)) || !volumes.isFluid(s)) continue;
      KINEMA_UNROLL
      for (int n = 0; n < 6; ++n) {
        const int patch = volumes.patchBeside(s, n / 2, n % 2);
        if (patch < 0 || (patches >> patch & 1U) == 0) continue;
        if (faces != nullptr) {
          const OuterFace face = faces[place] = volumes.boundaryFace(s, n / 2, n % 2);
          const int kind = face.inflow > 0 ? inflow : face.inflow < 0 ? outflow : walls;
          samples[place] = s.index;
          places[place] =
              1U << wholeBoundary | 1U << kind | (patch < gridPatchCount ? 1U << (firstPatch + patch) : 0);
        }
        ++place;
      }
    }
    if (faces == nullptr) counts[item] = place;
  }

  KINEMA_HOST_DEVICE bool isOuter(int axis, int at) const {
    return volumes.axes[axis].exists && (at == 0 || at == volumes.lattice.size[axis] - 1);
  }
};

/// Of the faces' centres, or without `faces` of the samples.
struct FindCoordinates {
  VolumeView volumes;
  const OuterFace* faces;
  int worldAxis;
  /// A point on an edge of the grid is at the rim of its faces. Their centres lie further in.
  bool isAtCentre;
  double* coordinates;

  KINEMA_HOST_DEVICE void operator()(std::int64_t site) const {
    if (faces == nullptr) {
      coordinates[site] = volumes.coordinate(volumes.sampleAt(site), worldAxis);
      return;
    }
    const OuterFace& face = faces[site];
    const Sample s = volumes.sampleAt(face.sample);
    const double shift = (2 * face.side - 1) * volumes.distanceToFace(s, face.axis, face.side);
    double coordinate = volumes.coordinate(s, worldAxis, face.axis, shift);
    for (int a = 0; a < 3 && isAtCentre; ++a) {
      if (a == face.axis || !volumes.axes[a].exists) continue;
      const double below = volumes.distanceToFace(s, a, 0);
      const double above = volumes.distanceToFace(s, a, 1);
      if (below == 0 || above == 0) coordinate += (above - below) / 2 * volumes.placement.step[a][worldAxis];
    }
    coordinates[site] = coordinate;
  }
};

/// Each item takes every `lanes`th sample of a stretch of an owned row, so that a card reads whole lines.
template <class Real>
struct IntegrateRows {
  using Result = Total;
  static constexpr int stretch = 2048;

  VolumeView volumes;
  const Real* values;
  int lanes;

  KINEMA_HOST_DEVICE int owned(int axis) const {
    return volumes.axes[axis].ownedEnd - volumes.axes[axis].ownedBegin;
  }
  KINEMA_HOST_DEVICE int stretches() const { return divideRoundingUp(owned(0), stretch); }
  KINEMA_HOST_DEVICE std::int64_t items() const {
    return std::int64_t(lanes) * stretches() * owned(1) * owned(2);
  }

  KINEMA_HOST_DEVICE Total operator()(std::int64_t item) const {
    const std::int64_t row = item / lanes / stretches();
    const int begin = volumes.axes[0].ownedBegin + int(item / lanes % stretches()) * stretch;
    const int end = smaller(begin + stretch, volumes.axes[0].ownedEnd);
    const Sample first = volumes.lattice.sample(0, volumes.axes[1].ownedBegin + int(row % owned(1)),
                                                volumes.axes[2].ownedBegin + int(row / owned(1)));
    const double* widths = volumes.axes[0].width;
    double sums[4] = {};
    int i = begin + int(item % lanes);
    if (volumes.links == nullptr && volumes.capacityFactor.values == nullptr) {
      for (; i + 3 * lanes < end; i += 4 * lanes) {
        KINEMA_UNROLL
        for (int n = 0; n < 4; ++n) sums[n] += widths[i + n * lanes] * values[first.index + i + n * lanes];
      }
    }
    for (; i < end; i += lanes) {
      const std::int64_t index = first.index + i;
      const double term = widths[i] * values[index] * volumes.capacityFactor[index];
      sums[0] += choose(volumes.links == nullptr || volumes.links[index] != 0, term, 0.0);
    }
    return {(sums[0] + sums[1] + sums[2] + sums[3]) * volumes.section(first, 0)};
  }
};

}  // namespace kinema
