// The shape of a grid as kernels see it.
//
// A grid operation is a plain struct that either back end can run over every sample:
//
//   Lattice lattice;
//   static constexpr int reach;                    // how far its stencil looks along an axis
//   template <int Inner> Result compute(Sample);   // reads only
//   void store(std::int64_t index, Result);        // absent from a reduction
//
// For reduceMax, Result is Maxima, and a struct `Largest` of doubles names its values in their order.
//
// Bit `a` of Inner promises that the stencil meets no face along axis `a`, so that the tests vanish.
#pragma once

#include "core/portable.h"

namespace kinema {

struct Sample {
  int at[3];
  std::int64_t index;
};

/// Axis 0 is contiguous. A 2D grid uses axes 0 and 2, and a 1D grid axis 0.
struct Lattice {
  int size[3];
  std::int64_t stride[3];
  bool periodic[3];
  /// Whether a fixed value lies beyond the low and high faces (cell data).
  bool ghost[3][2];
  /// Samples outside this range lie on a face that holds a fixed value (point data).
  int firstFree[3];
  int lastFree[3];
  /// From 1 up. Where faces with fixed values meet, the one of higher precedence sets the edge's value.
  int precedence[3];

  KINEMA_HOST_DEVICE Sample sample(int i, int j, int k) const {
    return {{i, j, k}, i + j * stride[1] + k * stride[2]};
  }

  /// Wraps a position that is less than one period outside the grid.
  KINEMA_HOST_DEVICE int wrapped(int axis, int position) const {
    const auto at = unsigned(position);
    const auto period = unsigned(size[axis]);
    return int(smaller(at, smaller(at + period, at - period)));
  }

  /// The sample that a position maps to: wrapped on a periodic axis, else clamped.
  KINEMA_HOST_DEVICE int inside(int axis, int position) const {
    const int period = periodic[axis] ? size[axis] : 0;
    const int shifted =
        position + choose(position < 0, period, 0) - choose(position >= size[axis], period, 0);
    return clampTo(shifted, 0, size[axis] - 1);
  }

  /// The index of the neighbour `step` samples along an axis.
  template <int Inner>
  KINEMA_HOST_DEVICE std::int64_t neighbour(const Sample& s, int axis, int step) const {
    const int moved = (Inner >> axis & 1) != 0 ? step : inside(axis, s.at[axis] + step) - s.at[axis];
    return s.index + (axis == 0 ? moved : moved * stride[axis]);
  }

  template <int Inner>
  KINEMA_HOST_DEVICE bool isGhost(const Sample& s, int axis, int step) const {
    if ((Inner >> axis & 1) != 0) return false;
    const int position = s.at[axis] + step;
    return step < 0 ? both(ghost[axis][0], position < 0) : both(ghost[axis][1], position >= size[axis]);
  }

  template <int Inner>
  KINEMA_HOST_DEVICE bool isFree(const Sample& s) const {
    int margin = 0;
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if ((Inner >> axis & 1) != 0) continue;
      margin = smaller(margin, smaller(s.at[axis] - firstFree[axis], lastFree[axis] - s.at[axis]));
    }
    return margin == 0;
  }
};

/// A face's value for a position. The precedence is 0 if the face does not fix the value there.
template <class Real>
struct FaceClaim {
  Real value;
  int precedence;
};

template <class Real>
KINEMA_HOST_DEVICE FaceClaim<Real> stronger(FaceClaim<Real> a, FaceClaim<Real> b) {
  return {choose(b.precedence > a.precedence, b.value, a.value), larger(a.precedence, b.precedence)};
}

/// The value that each face holds, if it holds one, by axis and side.
template <class Real>
struct FaceValues {
  Real value[3][2];

  /// The faces of this axis fix the values at positions outside `first` to `last`.
  KINEMA_HOST_DEVICE FaceClaim<Real> claim(const Lattice& lattice, int axis, int position, int first,
                                           int last) const {
    const int precedence = lattice.precedence[axis];
    return {choose(position > last, value[axis][1], value[axis][0]),
            larger(choose(position < first, precedence, 0), choose(position > last, precedence, 0))};
  }
};

/// What a reduction gives for one sample. The back end returns the largest of each over the grid.
template <class Real>
struct Maxima {
  static constexpr int count = 4;
  Real value[count];
};

}  // namespace kinema
