// Interpolation without gathers. In a smooth flow, neighbours along a row nearly always interpolate in
// neighbouring cells, so each corner is one vector load. Where the row of cells has a kink, each straight
// part is loaded in turn. Solids and faces are left to Cell, whose arithmetic this repeats.
#pragma once

#include "grid/interpolation.h"

namespace kinema::host {

/// One vector's worth of neighbours along a row, each with its own offset.
template <class Real, Sampling Mode, bool Flat>
class Neighbours {
public:
  static constexpr int vectorBytes = 32;
  static constexpr int lanes = vectorBytes / sizeof(Real);

  /// The first neighbour's offsets are at `place` in `offsets`.
  KINEMA_HOST_DEVICE Neighbours(const Lattice& lattice, const Real* const (&offsets)[3], std::int64_t place)
      : lattice_(lattice) {
    // Adding this and taking it away again rounds to a whole number.
    constexpr Real rounder = 1.5 / std::numeric_limits<Real>::epsilon();
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (!hasAxis<Flat>(a)) continue;
      Vector offset;
      std::memcpy(&offset, offsets[a] + place, vectorBytes);
      const Vector whole = offset + rounder - rounder;
      const Vector rest = offset - whole;
      highIsNear_[a] = rest < 0;
      fraction_[a] = highIsNear_[a] ? -rest : rest;
      shifts_[a] = highIsNear_[a] ? whole - 1 : whole;
    }
  }

  /// Reads one field, or the three components of a vector. Returns false, with nothing written, where only
  /// Cell will do.
  template <int Count>
  KINEMA_HOST_DEVICE bool interpolate(const Links* links, const Sample& first,
                                      const Real* const (&fields)[Count],
                                      Real* const (&results)[Count]) const {
    static_assert(Count == 1 || Count == 3, "a flat grid skips the second");
    Vector values[Count] = {};
    Mask pending = ~Mask{};
    for (int part = 0, lane = 0; lane < lanes; ++part) {
      if (part == mostParts) return false;
      int low[3] = {};
      Mask isInPart = pending;
      KINEMA_UNROLL
      for (int a = 0; a < 3; ++a) {
        if (!hasAxis<Flat>(a)) continue;
        const Real shift = shifts_[a][lane];
        isInPart &= shifts_[a] == shift;
        low[a] = first.at[a] + int(shift);
      }
      if (low[0] < 0 || low[0] + lanes >= lattice_.size[0]) return false;
      if (isGuarded(Mode) && !isClear(links, low)) return false;
      KINEMA_UNROLL
      for (int n = 0; n < Count; ++n) {
        if (hasAxis<Flat>(n)) mixCorners(fields[n], low, isInPart, values[n]);
      }
      pending &= ~isInPart;
      lane = firstLaneOf(pending);
    }
    KINEMA_UNROLL
    for (int n = 0; n < Count; ++n) {
      if (hasAxis<Flat>(n)) std::memcpy(results[n], values + n, vectorBytes);
    }
    return true;
  }

private:
  using Vector __attribute__((vector_size(vectorBytes))) = Real;
  using Mask = decltype(Vector{} < Vector{});

  /// With more straight parts than this, gathering is quicker.
  static constexpr int mostParts = 3;

  /// The first lane that is set, or `lanes` if none is.
  KINEMA_HOST_DEVICE static int firstLaneOf(const Mask& mask) {
    std::uint64_t words[4];
    std::memcpy(words, &mask, vectorBytes);
    if ((words[0] | words[1] | words[2] | words[3]) == 0) return lanes;
    int lane = 0;
    while (mask[lane] == 0) ++lane;
    return lane;
  }

  /// Whether the cells are inside the grid and all fluid. `low` is the lowest corner of the first.
  KINEMA_HOST_DEVICE bool isClear(const Links* links, const int* low) const {
    for (int a = Flat ? 2 : 1; a < 3; ++a) {
      if (low[a] < 0 || low[a] + 1 >= lattice_.size[a]) return false;
    }
    links += lattice_.sample(low[0], low[1], low[2]).index;
    Links shared = allLinksOpen;
    for (int lane = 0; lane < lanes; ++lane) shared &= links[lane];
    return shared == allLinksOpen;
  }

  KINEMA_HOST_DEVICE void mixCorners(const Real* field, const int* low, const Mask& wanted,
                                     Vector& result) const {
    Vector corners[8] = {};
    KINEMA_UNROLL
    for (int corner = 0; corner < 8; ++corner) {
      if (Flat && (corner & 2) != 0) continue;
      const int j = Flat ? 0 : lattice_.wrapped(1, low[1] + (corner >> 1 & 1));
      const int k = lattice_.wrapped(2, low[2] + (corner >> 2));
      std::memcpy(corners + corner, field + lattice_.sample(low[0] + (corner & 1), j, k).index, vectorBytes);
    }
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      KINEMA_UNROLL
      for (int corner = 0; corner < 8; corner += 2 << a) {
        if (!hasAxis<Flat>(a)) continue;
        const Vector near = highIsNear_[a] ? corners[corner + (1 << a)] : corners[corner];
        const Vector far = highIsNear_[a] ? corners[corner] : corners[corner + (1 << a)];
        corners[corner] = near + fraction_[a] * (far - near);
      }
    }
    result = wanted ? corners[0] : result;
  }

  const Lattice& lattice_;
  Vector shifts_[3] = {};  ///< the offsets, rounded down
  Vector fraction_[3] = {};
  Mask highIsNear_[3] = {};
};

}  // namespace kinema::host
