// The finite-time Lyapunov exponent, from a lattice of particles.
#pragma once

#include "core/earth.h"
#include "particles/grid/grid_view.h"
#include "particles/output/particle_output.h"
#include "particles/output/stretching.h"

namespace kinema {

/// A point of the unit sphere, along the east, north and up of `centre`. Both are in degrees.
KINEMA_HOST_DEVICE Vec3d seenFrom(const Vec3d& centre, const Vec3d& point) {
  const double turn = (point.x - centre.x) * radiansPerDegree;
  const double latitude = point.y * radiansPerDegree;
  const double tilt = centre.y * radiansPerDegree;
  const double outward = std::cos(latitude) * std::cos(turn);
  return {std::cos(latitude) * std::sin(turn), std::sin(latitude) * std::cos(tilt) - outward * std::sin(tilt),
          std::sin(latitude) * std::sin(tilt) + outward * std::cos(tilt)};
}

/// A box of the lattice, whose values are stored with axis 0 contiguous.
struct LatticePart {
  Vec3<int> first;
  Vec3<int> size;

  KINEMA_HOST_DEVICE Vec3<int> placeAt(std::uint32_t index) const {
    return first + Vec3<int>{int(index % size.x), int(index / size.x % size.y), int(index / size.x / size.y)};
  }
  KINEMA_HOST_DEVICE std::int64_t indexOf(const Vec3<int>& place) const {
    const Vec3<int> at = place - first;
    return at.x + size.x * (at.y + std::int64_t(size.y) * at.z);
  }
};

/// The flow map's gradient uses central differences, or one-sided ones beside an edge or a stopped particle,
/// whose position belongs to an earlier time and would make a false ridge.
template <class Real>
struct FindLyapunovExponents : ShownParticles<GridView<Real>> {
  LatticePart held;   ///< the box that `particles` covers
  LatticePart shown;  ///< the box that the results cover
  Real* exponents;
  Vec3<Real>* flowMap;
  ParticleStatus* statuses;
  std::uint8_t* valid;

  /// Neighbours that pass either side of a pole are close, though their longitudes are not. So `change`
  /// becomes the chord between them, turned into the tangent plane at `own`. A one-sided chord cuts across
  /// the curve of a parallel, so it is used only once the longitudes have spread. `step` is the lattice's, in
  /// degrees.
  KINEMA_HOST_DEVICE Vec3d onSphere(const Particle<Real>& own, const Particle<Real>& low,
                                    const Particle<Real>& high, bool isCentral, const Vec3d& step,
                                    const Vec3d& change) const {
    constexpr double mostSpread = 5;  // degrees
    std::uint32_t laps = 0;
    const Vec3d from = this->pointOf(low, false, laps);
    const Vec3d to = this->pointOf(high, false, laps);
    if (!isCentral && std::fabs(to.x - from.x) <= std::fabs(step.x) + mostSpread) return change;
    // The lattice's gradient is per arc length, so the chord is scaled by the ratio of arc to chord at the
    // start.
    const double halfArc = (isCentral ? 1 : 0.5) * (std::fabs(step.x) + std::fabs(step.y)) * radiansPerDegree;
    if (halfArc > M_PI / 2) return change;
    const double arcOverChord = halfArc > 0 ? halfArc / std::sin(halfArc) : 1;
    const Vec3d centre = this->pointOf(own, false, laps);
    const Vec3d chord = seenFrom(centre, to) - seenFrom(centre, from);
    const Placement& placement = this->view.seeds.placement;
    const double radius = std::fabs(placement.trueLength[0].x / placement.basis[0].x) / radiansPerDegree;
    const double level = chord.x * chord.x + chord.y * chord.y;
    const double scale = level > 0 ? arcOverChord * radius * std::sqrt(dot(chord, chord) / level) : 0;
    return {scale * chord.x, scale * chord.y, change.z};
  }

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const ParticleGrid<Real>& grid = this->view.stepper.flow;
    const SeedLattice& lattice = this->view.seeds.lattice;
    const Vec3<int> place = shown.placeAt(std::uint32_t(index));
    const Particle<Real>* here = this->particles + held.indexOf(place);
    const Particle<Real> own = *here;
    const double stretchAtStart =
        grid.latitudeAxis < 0 ? 1 : grid.stretchAt(this->view.seeds.createParticle(grid, own.id()));

    bool isValid = own.moves();
    Vec3d columns[3] = {};  // of the flow map's gradient
    std::int64_t stride = 1;
    for (int v = 0; v < 3 && isValid; stride *= held.size[v++]) {
      if (lattice.size[v] == 1) continue;
      const bool hasLow = place[v] > 0 && here[-stride].moves();
      const bool hasHigh = place[v] + 1 < lattice.size[v] && here[stride].moves();
      isValid = hasLow || hasHigh;
      const Particle<Real> low = here[hasLow ? -stride : 0];
      const Particle<Real> high = here[hasHigh ? stride : 0];
      Vec3d apart{};
      KINEMA_UNROLL
      for (int a = 0; a < 3; ++a) {
        apart[a] = grid.axes[a].position(high.at[a], high.offset[a]) -
                   grid.axes[a].position(low.at[a], low.offset[a]);
      }
      const bool isCentral = hasLow && hasHigh;
      Vec3d change = this->view.inWorld(own, apart);
      if (grid.latitudeAxis >= 0) change = onSphere(own, low, high, isCentral, lattice.step[v], change);
      change = (isCentral ? 0.5 : 1.0) * change;
      columns[0] += lattice.gradient[v].x * stretchAtStart * change;
      columns[1] += lattice.gradient[v].y * change;
      columns[2] += lattice.gradient[v].z * change;
    }
    const double squared = largestStretchSquared(columns);
    isValid = isValid && squared > 0;

    std::uint32_t laps = 0;
    exponents[index] = isValid ? Real(std::log(squared) / (2 * this->elapsed)) : 0;
    flowMap[index] = this->pointOf(own, false, laps).template as<Real>();
    statuses[index] = own.status();
    valid[index] = isValid ? 1 : 0;
  }
};

template <class Real>
struct OrderById {
  const Particle<Real>* from;
  Particle<Real>* to;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const Particle<Real> p = from[index];
    to[p.id()] = p;
  }
};

}  // namespace kinema
