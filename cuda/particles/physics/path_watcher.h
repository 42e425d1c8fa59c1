// Follows one particle's path piece by piece, to sum its integrals and to find its crossings.
#pragma once

#include "particles/physics/physics_view.h"

namespace kinema {

template <class View>
class PathWatcher {
public:
  using Real = typename View::Real;
  using P = typename View::P;
  using Vector = Vec3<Real>;

  /// A cubic in time. Its tangents are moves: the velocities times the length.
  struct Piece {
    P from;
    P to;
    double begin;
    Real length;
    Vector move;
    Vector tangents[2];
    Vector velocities[2];  ///< of a sphere
    Vector heading;        ///< of a particle that stops at the end
  };

  /// `integrals` are the particle's own. `latest` is the time of its latest crossing, or any earlier one.
  KINEMA_HOST_DEVICE PathWatcher(const PhysicsView<View>& physics, double* integrals, double latest)
      : physics_(physics), integrals_(integrals), latest_(latest) {}

  KINEMA_HOST_DEVICE double latestCrossing() const { return latest_; }

  /// By Gauss's rule of two points, over every half of a cell.
  KINEMA_OUT_OF_LINE void integrate(const Piece& piece) const {
    if (physics_.integrandCount == 0) return;
    constexpr Real fromMiddle = Real(0.28867513459481287);
    const Real cells = physics_.inCells(piece.from, piece.move);
    const int spans = 1 + int(smaller<Real>(2 * cells, mostSubsteps));
    for (int n = 0; n < 2 * spans; ++n) {
      const int span = n / 2;
      const Real s = (Real(span) + Real(0.5) + (n % 2 == 0 ? -fromMiddle : fromMiddle)) / Real(spans);
      const P p = physics_.ahead(piece.from, offsetAt(piece, s));
      add(physics_.isSolid(p) ? piece.from : p, piece.begin + s * piece.length, piece.length / (2.0 * spans));
    }
  }

  /// A random move is taken at the end of a step, but stands for one all through it. So the time that the
  /// particle has `spent` is shared between the move's two ends, in place of what was `counted` at the first.
  KINEMA_OUT_OF_LINE void integrateJump(P from, P to, double elapsed, double counted, double spent) const {
    if (physics_.integrandCount == 0 || physics_.isSolid(to)) return;
    add(from, elapsed, spent / 2 - counted);
    add(to, elapsed, spent / 2);
  }

  KINEMA_OUT_OF_LINE void findCrossings(const Piece& piece) {
    if (physics_.surfaces.facets == nullptr) return;
    const Vec3d from = physics_.pointOf(piece.from, true);
    const Vec3d to = physics_.pointOf(piece.to, true);
    Vec3d shift = physics_.pointOf(piece.to, false) - physics_.pointOf(piece.from, false);
    if (physics_.isInDegrees) shift.x -= 360 * std::rint(shift.x / 360);
    // Round-off apart, the two differ by whole periods.
    const double reach = larger(largestMagnitude(from), largestMagnitude(shift));
    const bool wraps = largestMagnitude(to - from - shift) > 1e-9 * reach + 1e-3 * largestMagnitude(shift);
    // A path that ends on a surface, such as an outlet, has crossed it.
    if (const Real cells = piece.to.moves() ? 0 : physics_.inCells(piece.from, piece.heading); cells > 0) {
      const Vec3d further = physics_.shiftOf(piece.to, Real(hair) / cells * piece.heading);
      search(piece, to, to + further, {}, {}, piece.begin + piece.length, 0);
    }
    const Vec3d leaving = physics_.shiftOf(piece.from, Real(1) / 3 * piece.tangents[0]);
    const Vec3d arriving = physics_.shiftOf(piece.to, Real(-1) / 3 * piece.tangents[1]);
    // Across a periodic face, the piece is looked at from both sides.
    latest_ = larger(latest_, search(piece, from, wraps ? from + shift : to, leaving, arriving, piece.begin,
                                     piece.length));
    if (!wraps) return;
    // A piece that begins on the face has come from just before it.
    search(piece, to - (1 + hair) * shift, to - shift, {}, {}, piece.begin, 0);
    latest_ = larger(latest_, search(piece, to - shift, to, leaving, arriving, piece.begin, piece.length));
  }

private:
  /// A path that begins or ends within this many cells of a surface does so on it.
  static constexpr double hair = 1e-3;

  KINEMA_OUT_OF_LINE void add(const P& p, double elapsed, double span) const {
    const Real weight = physics_.integrandClock.weightAt(elapsed);
    for (int n = 0; n < physics_.integrandCount; ++n) {
      const Integrand<Real>& array = physics_.integrands[n];
      Real value = physics_.view.meanAt(p, array.values[0], array.onCells[0]);
      if (array.values[1] != array.values[0])
        value = mix(value, physics_.view.meanAt(p, array.values[1], array.onCells[1]), weight);
      integrals_[n] += span * value;
    }
  }

  KINEMA_HOST_DEVICE static Vector offsetAt(const Piece& piece, Real s) {
    return s * s * (3 - 2 * s) * piece.move +
           s * (1 - s) * ((1 - s) * piece.tangents[0] - s * piece.tangents[1]);
  }

  /// In the input's units. A tracer's is the flow's own, and a sphere's is a parabola that makes its move.
  KINEMA_OUT_OF_LINE Vec3d velocityAt(const Piece& piece, Real s) const {
    const P p = s == 1 ? piece.to : physics_.ahead(piece.from, offsetAt(piece, s));
    Vector velocity = (1 - s) * piece.velocities[0] + s * piece.velocities[1];
    if (!physics_.inertia.isOn) {
      velocity = physics_.carrierAt(p, piece.begin + s * piece.length);
    } else if (piece.length > 0) {
      velocity +=
          3 * s * (1 - s) / piece.length * (Real(2) * piece.move - piece.tangents[0] - piece.tangents[1]);
    }
    return physics_.view.inInputUnits(p, velocity).template as<double>();
  }

  KINEMA_OUT_OF_LINE double search(const Piece& piece, Vec3d from, Vec3d to, Vec3d leaving, Vec3d arriving,
                                   double begin, double length) const {
    const View& view = physics_.view;
    const double birth = physics_.birthOf(piece.from);
    const double cells = physics_.inCells(piece.from, piece.move);
    const double earliest = birth + smaller(hair / cells, 1.0) * piece.length;
    const PathPiece path{
        {{from, from + leaving, to + arriving, to}}, begin, length, earliest, piece.from.id(),
        std::int32_t(view.stepper.motion.direction)};
    return physics_.surfaces.findCrossings(path, [&](double share) {
      return velocityAt(piece, length > 0 ? Real(share) : Real(begin > piece.begin ? 1 : 0));
    });
  }

  const PhysicsView<View>& physics_;
  double* integrals_;
  double latest_;
};

}  // namespace kinema
