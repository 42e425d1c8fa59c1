// What any solver of fields does at the faces of a grid.
#pragma once

#include <algorithm>

#include "grid/grid.h"
#include "grid/kernels/launch.h"
#include "grid/kernels/pointwise.h"
#include "grid/medium.h"
#include "time/input_clock.h"
#include "time/simulation.h"

namespace kinema {

template <class Real>
FaceValues<Real> facesIn(const FaceValues<double>& exact) {
  FaceValues<Real> faces{};
  for (int face = 0; face < 6; ++face)
    faces.value[face / 2][face % 2] = Real(exact.value[face / 2][face % 2]);
  return faces;
}

/// Widens a range to include the values of the Fixed Value faces.
inline ValueRange withFixedValues(ValueRange range, const Grid& grid, const FaceValues<double>& faces) {
  for (int face = 0; face < 6; ++face) {
    if (grid.axes[face / 2].whole().faces[face % 2] != Boundary::FixedValue) continue;
    range.low = std::min(range.low, faces.value[face / 2][face % 2]);
    range.high = std::max(range.high, faces.value[face / 2][face % 2]);
  }
  return range;
}

/// Fixed Value faces are set as the run begins, and again as each interval begins, when a solid sample may
/// have become fluid.
inline bool pinsFacesAt(const Grid& grid, const State& state, const InputInterval& interval) {
  return grid.hasFixedValues() && !grid.hasGhosts() && (state.steps == 0 || state.elapsed == interval.begin);
}

/// A copy in which the fluid points on Fixed Value faces hold those values.
template <class Real>
Buffer withPinnedFaces(Context& context, const Grid& grid, const Buffer& values, const Buffer& links,
                       const FaceValues<double>& faces) {
  Lattice lattice = grid.lattice();
  for (int a = 0; a < 3; ++a) {
    if (grid.axes[a].faces[0] == Boundary::Cut) lattice.firstFree[a] = 0;
    if (grid.axes[a].faces[1] == Boundary::Cut) lattice.lastFree[a] = lattice.size[a] - 1;
  }
  Buffer result = context.device().allocate<Real>(grid.count());
  run(context, PinFaces<Real>{
                   {lattice, result.as<Real>()}, values.as<Real>(), links.as<Links>(), facesIn<Real>(faces)});
  return result;
}

}  // namespace kinema
