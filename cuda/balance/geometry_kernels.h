#pragma once

#include "balance/grid_volumes.h"
#include "equations/conditions.h"

namespace kinema {

/// Counts the boundary faces of each stretch of a row, or with `faces` writes them.
struct ListFaces {
  static constexpr int stretch = 32;

  GridVolumes volumes;
  unsigned patches;
  std::uint32_t* counts;
  GridFace* faces;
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
          const GridFace face = faces[place] = volumes.boundaryFace(s, n / 2, n % 2);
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
  GridVolumes volumes;
  const GridFace* faces;
  int worldAxis;
  double* coordinates;

  KINEMA_HOST_DEVICE void operator()(std::int64_t site) const {
    if (faces == nullptr) {
      coordinates[site] = volumes.coordinate(volumes.sampleAt(site), worldAxis);
      return;
    }
    const GridFace& face = faces[site];
    const Sample s = volumes.sampleAt(face.sample);
    const double shift = (2 * face.side - 1) * volumes.distanceToFace(s, face.axis, face.side);
    coordinates[site] = volumes.coordinate(s, worldAxis, face.axis, shift);
  }
};

}  // namespace kinema
