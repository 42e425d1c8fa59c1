// The two schemes that carry values along traced paths. Neither makes a new extreme.
#pragma once

#include "grid/interpolation.h"
#include "grid/kernels/pointwise.h"

namespace kinema {

/// A field that can be read at an offset from any sample.
template <class Real, Sampling Mode, bool Flat>
struct CarriedField {
  const Real* values;
  Texture texture;
  FaceValues<Real> faces;

  KINEMA_HOST_DEVICE Corners<Real> cornersOf(const Cell<Real, Mode, Flat>& cell,
                                             const Lattice& lattice) const {
    return withFacesAndWalls(cell, lattice, cell.gather(values));
  }

  KINEMA_HOST_DEVICE Corners<Real> withFacesAndWalls(const Cell<Real, Mode, Flat>& cell,
                                                     const Lattice& lattice, Corners<Real> corners) const {
    if constexpr (isGuarded(Mode)) {
      cell.applyGhosts(corners, lattice, faces);
      cell.applyWalls(corners);
    }
    return corners;
  }

  /// A solid sample has no offset, and reads itself.
  KINEMA_HOST_DEVICE Real at(const Lattice& lattice, const Links* links, const Sample& s,
                             const Vector3<Real>& offset, bool isInside = false) const {
    const Cell<Real, Mode, Flat> cell(lattice, links, s, offset, isInside);
#ifdef __CUDA_ARCH__
    if constexpr (Mode == Sampling::Hardware) {
      if (!cell.wraps) return filtered<float>(texture, s, offset);
    }
#endif
    const Real value = cell.interpolate(cornersOf(cell, lattice));
    if (!isGuarded(Mode) || !mayHold(!cell.isInFluid())) return value;
    return choose(cell.isInFluid(), value, values[s.index]);
  }
};

template <class Real, bool Flat>
KINEMA_HOST_DEVICE Vector3<Real> offsetOf(const Real* const (&offsets)[3], std::int64_t index) {
  return {{offsets[0][index], Flat ? 0 : offsets[1][index], offsets[2][index]}};
}

/// The semi-Lagrangian step: each sample takes the value at its departure point.
template <class Real, Sampling Mode, bool Flat>
struct Carry : Pointwise<Real> {
  const Links* links;
  const Real* departures[3];
  CarriedField<Real, Mode, Flat> before;

  template <int Inner>
  KINEMA_HOST_DEVICE Real compute(const Sample& s) const {
    return before.at(this->lattice, links, s, offsetOf<Real, Flat>(departures, s.index));
  }
};

/// MacCormack's correction (Selle et al. 2008). Carrying the result of a step back again should restore
/// the field, so half of what is missing is the step's own error.
template <class Real, Sampling Mode, bool Flat>
struct CorrectCarry : Carry<Real, Mode, Flat> {
  const Real* arrivals[3];  ///< NaN in component 0 where the path leaves the fluid
  CarriedField<Real, Mode, Flat> carried;

  template <int Inner>
  KINEMA_HOST_DEVICE Real compute(const Sample& s) const {
    const Lattice& grid = this->lattice;
    Vector3<Real> arrival = offsetOf<Real, Flat>(arrivals, s.index);
    const bool lost = isNan(arrival.along[0]);
    arrival.along[0] = choose<Real>(lost, 0, arrival.along[0]);
    const Real error = (this->before.values[s.index] - carried.at(grid, this->links, s, arrival)) / 2;

    const Cell<Real, Mode, Flat> departure(grid, this->links, s,
                                           offsetOf<Real, Flat>(this->departures, s.index));
    const Real plain = carried.values[s.index];
    const ValueBounds<Real> bounds = departure.boundsOf(this->before.cornersOf(departure, grid));
    const Real corrected = clampTo(plain + error, bounds.low, bounds.high);
    return choose(both(!lost, departure.isInFluid()), corrected, plain);
  }
};

}  // namespace kinema
