// Multilinear interpolation at an offset from a sample. Offsets, unlike absolute coordinates, keep their
// precision on a wide grid, and measuring from the nearest sample makes a mirrored grid give the same bits.
#pragma once

#include <type_traits>

#include "grid/links.h"

namespace kinema {

/// The kernels that interpolate are compiled once for each mode, so that the common case pays for no other.
enum class Sampling {
  Plain,
  Hardware,  ///< Plain, with a CUDA texture's filtering wherever the cell does not wrap
  Guarded,   ///< handles solids, ghost values and uneven axes
  Wide       ///< Guarded, with 64-bit indices
};

KINEMA_HOST_DEVICE constexpr bool isGuarded(Sampling sampling) {
  return sampling == Sampling::Guarded || sampling == Sampling::Wide;
}

/// A flat grid has no axis 1, and its vectors no such component.
template <bool Flat>
KINEMA_HOST_DEVICE constexpr bool hasAxis(int axis) {
  return !Flat || axis != 1;
}

template <class Real>
struct Vector3 {
  Real along[3];
};

/// The values around a position. Bit `a` of a corner's number means the far side along axis `a`.
template <class Real>
struct Corners {
  Real value[8];
};

template <class Real>
struct ValueBounds {
  Real low;
  Real high;
};

/// The cell around a position that is less than one period from its sample.
template <class Real, Sampling Mode, bool Flat>
struct Cell {
  using Index = std::conditional_t<Mode == Sampling::Wide, std::int64_t, int>;

  int toNear[3];       ///< from the sample
  int toFar[3];        ///< from the near side: 1 or -1
  int position[3][2];  ///< of the near and the far side, before wrapping
  int at[3][2];        ///< those positions, wrapped or clamped into the grid
  Index part[3][2];    ///< what each side adds to an index
  Real fraction[3];    ///< from the near side; at most a half

  Links links;  ///< of the nearest sample
  bool wraps = false;

  /// `isInside` promises that the cell meets no face.
  KINEMA_HOST_DEVICE Cell(const Lattice& lattice, const Links* allLinks, const Sample& s,
                          const Vector3<Real>& offset, bool isInside = false)
      : toNear{}, toFar{}, position{}, at{}, part{}, fraction{}, links(~Links(0)) {
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!hasAxis<Flat>(axis)) continue;
      const Real whole = std::rint(offset.along[axis]);
      const Real rest = offset.along[axis] - whole;
      fraction[axis] = std::fabs(rest);
      toNear[axis] = int(whole);
      toFar[axis] = choose(rest < 0, -1, 1);
      position[axis][0] = s.at[axis] + toNear[axis];
      position[axis][1] = position[axis][0] + toFar[axis];
      KINEMA_UNROLL
      for (int side = 0; side < 2 && !isInside; ++side)
        wraps |= unsigned(position[axis][side]) >= unsigned(lattice.size[axis]);
    }
    KINEMA_UNROLL
    for (int n = 0; n < 6; ++n) at[n / 2][n % 2] = position[n / 2][n % 2];
    if (!isInside && (!isGuarded(Mode) || mayHold(wraps))) {
      KINEMA_UNROLL
      for (int n = 0; n < 6; ++n) {
        int& side = at[n / 2][n % 2];
        if (hasAxis<Flat>(n / 2))
          side = isGuarded(Mode) ? lattice.inside(n / 2, side) : lattice.wrapped(n / 2, side);
      }
    }
    KINEMA_UNROLL
    for (int n = 0; n < 6; ++n)
      part[n / 2][n % 2] = at[n / 2][n % 2] * (n < 2 ? 1 : Index(lattice.stride[n / 2]));
    if (isInside) {
      const Index stride[3] = {1, Index(lattice.stride[1]), Index(lattice.stride[2])};
      const Index nearest = Index(s.index) + toNear[0] + toNear[1] * stride[1] + toNear[2] * stride[2];
      KINEMA_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        part[axis][0] = axis == 0 ? nearest : 0;
        part[axis][1] = part[axis][0] + toFar[axis] * stride[axis];
      }
    }
    if constexpr (isGuarded(Mode)) links = allLinks[index(0)];
  }

  KINEMA_HOST_DEVICE Index index(int corner) const {
    return part[0][corner & 1] + part[1][corner >> 1 & 1] + part[2][corner >> 2];
  }

  KINEMA_HOST_DEVICE bool isInFluid() const { return links != 0; }

  KINEMA_HOST_DEVICE Corners<Real> gather(const Real* values) const {
    Corners<Real> corners{};
    KINEMA_UNROLL
    for (int corner = 0; corner < 8; ++corner) {
      if (!Flat || (corner & 2) == 0) corners.value[corner] = values[index(corner)];
    }
    return corners;
  }

  /// Corners beyond a face that has a ghost value take that value.
  KINEMA_HOST_DEVICE void applyGhosts(Corners<Real>& corners, const Lattice& lattice,
                                      const FaceValues<Real>& faces) const {
    if (!mayHold(wraps)) return;
    const auto claimOn = [&](int axis, int corner) {
      const int lowest = lattice.ghost[axis][0] ? 0 : std::numeric_limits<int>::min();
      const int highest = lattice.ghost[axis][1] ? lattice.size[axis] - 1 : std::numeric_limits<int>::max();
      return faces.claim(lattice, axis, position[axis][corner >> axis & 1], lowest, highest);
    };
    KINEMA_UNROLL
    for (int corner = 0; corner < 8; ++corner) {
      FaceClaim<Real> ghost = claimOn(0, corner);
      if constexpr (!Flat) ghost = stronger(ghost, claimOn(1, corner));
      corners.value[corner] = stronger({corners.value[corner], 0}, stronger(ghost, claimOn(2, corner))).value;
    }
  }

  /// Corners that the fluid does not connect to the nearest one take its value.
  KINEMA_HOST_DEVICE void applyWalls(Corners<Real>& corners) const {
    if (!mayHold(links != allLinksOpen)) return;
    int linkStep[3];
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      linkStep[axis] = choose(at[axis][0] == at[axis][1], 0, toFar[axis] * linkStride(axis));
    }
    KINEMA_UNROLL
    for (int corner = 1; corner < 8; ++corner) {
      const int bit = ownLink + (corner & 1) * linkStep[0] + (corner >> 1 & 1) * linkStep[1] +
                      (corner >> 2) * linkStep[2];
      corners.value[corner] = choose(hasLink(links, bit), corners.value[corner], corners.value[0]);
    }
  }

  KINEMA_HOST_DEVICE Real interpolate(const Corners<Real>& corners) const {
    const Real* v = corners.value;
    Real near = mix(v[0], v[1], fraction[0]);
    Real far = mix(v[4], v[5], fraction[0]);
    if constexpr (!Flat) {
      near = mix(near, mix(v[2], v[3], fraction[0]), fraction[1]);
      far = mix(far, mix(v[6], v[7], fraction[0]), fraction[1]);
    }
    return mix(near, far, fraction[2]);
  }

  /// A corner whose weight is near 0 counts only in part, so that the bounds do not jump when round-off moves
  /// the position into another cell.
  KINEMA_HOST_DEVICE ValueBounds<Real> boundsOf(Corners<Real> corners) const {
    constexpr Real steepness = 8;
    constexpr Real almostAll = 1 - Real(1) / 1024;  // at 1, rounding could pass the corner itself
    Real* v = corners.value;
    KINEMA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!hasAxis<Flat>(axis)) continue;
      const Real counted = smaller(steepness * fraction[axis], almostAll);
      KINEMA_UNROLL
      for (int corner = 0; corner < 8; ++corner) {
        if ((corner >> axis & 1) != 0) v[corner] = mix(v[corner - (1 << axis)], v[corner], counted);
      }
    }
    Real low = v[0];
    Real high = v[0];
    KINEMA_UNROLL
    for (int corner = 1; corner < 8; ++corner) {
      if (Flat && (corner & 2) != 0) continue;
      low = smaller(low, v[corner]);
      high = larger(high, v[corner]);
    }
    return {low, high};
  }
};

/// A cudaTextureObject_t.
using Texture = unsigned long long;

#ifdef __CUDA_ARCH__
template <class Texel>
__device__ __forceinline__ Texel filtered(Texture texture, const Sample& s, const Vector3<float>& offset) {
  return tex3D<Texel>(texture, s.at[0] + 0.5F + offset.along[0], s.at[1] + 0.5F + offset.along[1],
                      s.at[2] + 0.5F + offset.along[2]);
}
#endif

}  // namespace kinema

// The instantiations that each back end compiles. It passes in a macro that instantiates its launcher.
// clang-format off
#define KINEMA_SAMPLING_OPERATIONS(RUN, Operation, Real) \
  RUN(Operation<Real, Sampling::Plain, false>) RUN(Operation<Real, Sampling::Plain, true>) \
  RUN(Operation<Real, Sampling::Guarded, false>) RUN(Operation<Real, Sampling::Guarded, true>) \
  RUN(Operation<Real, Sampling::Wide, false>) RUN(Operation<Real, Sampling::Wide, true>)
#define KINEMA_HARDWARE_OPERATIONS(RUN, Operation) \
  RUN(Operation<float, Sampling::Hardware, false>) RUN(Operation<float, Sampling::Hardware, true>)
// clang-format on
