// A mesh as SteppedDomain's kernels see it.
#pragma once

#include "particles/lines/line_steps.h"
#include "particles/mesh/mesh_sweep.h"

namespace kinema {

template <class Scalar>
struct MeshView {
  using Real = Scalar;
  using P = Particle<Real, MeshCell>;
  static constexpr bool pointsNeedSeeds = false;

  MeshStepper<Real> stepper;
  PartRule<Real> rule;
  const Vec3<Real>* seedPoints;
  SeedRange own;
  double speedUnit;  ///< converts the input's lengths in a unit of time to its unit of speed
  double cellWidth;  ///< the usual one

  /// A seed outside the mesh never leaves its own rank.
  KINEMA_HOST_DEVICE bool hasSeedOf(const P& p) const { return p.status() == ParticleStatus::SeededOutside; }
  KINEMA_HOST_DEVICE Vec3d seedOf(const P& p) const {
    return seedPoints[p.id() % own.all - own.first].template as<double>();
  }

  KINEMA_HOST_DEVICE Vec3d placeOf(const P& p) const {
    return stepper.flow.mesh.placeOf(p.at.simplex, p.offset);
  }

  KINEMA_HOST_DEVICE Vec3d unwrapped(const P& p, const Vec3d& place) const {
    const Vec3d& periods = stepper.flow.periods;
    return place + Vec3d{p.at.laps.x * periods.x, p.at.laps.y * periods.y, p.at.laps.z * periods.z};
  }

  KINEMA_HOST_DEVICE Vec3d pointOf(const P& p, const Vec3d&, bool wraps, std::uint32_t& laps) const {
    laps = std::uint32_t((p.at.laps.x * 2039L + p.at.laps.y) * 2039 + p.at.laps.z);
    return stepper.flow.chart.toInput(wraps ? placeOf(p) : unwrapped(p, placeOf(p)));
  }

  KINEMA_HOST_DEVICE Real trueLengthOf(const P& p, const Vec3<Real>& move) const {
    const MeshChart& chart = stepper.flow.chart;
    return chart.isSpherical ? trueLengthOnSphere(p, move) : Real(1 / chart.scale) * lengthOf(move);
  }

  KINEMA_OUT_OF_LINE Real trueLengthOnSphere(P p, Vec3<Real> move) const {
    return Real(lengthOf(stepper.flow.chart.vectorToInput(placeOf(p), move.template as<double>())));
  }

  /// A vector in true lengths, as the flow's `stretched` takes it.
  KINEMA_HOST_DEVICE static Vec3<Real> unstretchedOf(const Vec3d& vector) { return vector.as<Real>(); }

  /// What a move adds to the input's coordinates.
  KINEMA_HOST_DEVICE Vec3d shiftOf(const P& p, const Vec3<Real>& move) const {
    const MeshChart& chart = stepper.flow.chart;
    const Vec3d place = placeOf(p);
    Vec3d shift = chart.toInput(place + move.template as<double>()) - chart.toInput(place);
    if (chart.isSpherical) shift.x -= 360 * std::rint(shift.x / 360);
    return shift;
  }

  KINEMA_HOST_DEVICE Vec3<Real> inInputUnits(const Vec3d& place, const Vec3<Real>& velocity) const {
    return (speedUnit * stepper.flow.chart.vectorToInput(place, velocity.template as<double>()))
        .template as<Real>();
  }

  KINEMA_HOST_DEVICE Vec3<Real> inInputUnits(const P& p, const Vec3<Real>& velocity) const {
    return inInputUnits(placeOf(p), velocity);
  }

  KINEMA_HOST_DEVICE Vec3<Real> velocityOf(const P& p, Real weight) const {
    return inInputUnits(p, stepper.flow.velocityAfter(p, {}, weight, {}));
  }

  /// `values` are for the mesh's nodes, or for the cells of its CellList.
  KINEMA_HOST_DEVICE Real sampleAt(const P& p, const Real* values, bool onCells) const {
    if (stepper.flow.isSolid(p)) return notANumber<Real>;
    if (onCells) return values[stepper.flow.mesh.cellOf[p.at.simplex]];
    const MeshWalk<Real> at(stepper.flow, p);
    const Vec4<std::int32_t>& nodes = at.links.nodes;
    return interpolate(at.shape.coordinatesAt(p.offset), values[nodes.x], values[nodes.y], values[nodes.z],
                       values[nodes.w]);
  }

  /// As sampleAt, but it leaves out the corners that have no value because of a solid.
  KINEMA_HOST_DEVICE Real meanAt(const P& p, const Real* values, bool onCells) const {
    if (onCells) return values[stepper.flow.mesh.cellOf[p.at.simplex]];
    const MeshWalk<Real> at(stepper.flow, p);
    return weightedMean(p.at.simplex, at.links, clampedInside(at.shape.coordinatesAt(p.offset)), values);
  }

  /// The factor on the diffusivity in a simplex: the mean, or 0 if it is 0 all over a face that reaches into
  /// the mesh. Values on the boundary, which are often 0, hold only there.
  KINEMA_HOST_DEVICE Real layerFactor(std::int64_t simplex, const Real* values, bool onCells,
                                      const std::uint32_t* isOnBoundary) const {
    const MeshFlow<Real>& flow = stepper.flow;
    const SimplexLinks links = flow.mesh.simplices[simplex];
    const int dimension = flow.mesh.dimension;
    const Vec4<Real> middle = clampedInside<Real>({1, 1, 1, Real(dimension == 2 ? 0 : 1)});
    const auto index = std::int32_t(simplex);
    const Real mean = onCells ? values[flow.mesh.cellOf[index]] : weightedMean(index, links, middle, values);
    if (isNan(mean)) {
      if (!flow.mayBeSolid) return mean;
      const bool hasSolid = flow.solidShareAt(index, links, middle) > Real(2 * shareBesideSolidCell);
      return hasSolid && (onCells || !flow.knownInCell(index, values).hasGap) ? 0 : mean;
    }
    if (onCells) return mean;
    int inner = 0;
    for (int n = 0; n <= dimension; ++n) inner += int(isOnBoundary[links.nodes[n]] == 0);
    Real factor = mean;
    for (int face = 0; face <= dimension; ++face) {
      const bool reachesIn = inner > int(isOnBoundary[links.nodes[face]] == 0);
      if (reachesIn && flow.mesh.meanOver(links, values, face) == 0) return 0;
      if (inner == 0) factor = larger(factor, largestMeanNear<2>(links.neighbours[face], values) / 2);
    }
    return factor;
  }

  /// Over a simplex, if it is one, and those within `Hops` of it.
  template <int Hops>
  KINEMA_HOST_DEVICE Real largestMeanNear(std::int32_t simplex, const Real* values) const {
    if (simplex < 0) return 0;
    const SimplexMesh<Real>& mesh = stepper.flow.mesh;
    const SimplexLinks links = mesh.simplices[simplex];
    const Real mean = mesh.meanOver(links, values);
    if (mean > 0) return mean;
    Real largest = 0;
    if constexpr (Hops > 0) {
      for (int face = 0; face <= mesh.dimension; ++face)
        largest = larger(largest, largestMeanNear<Hops - 1>(links.neighbours[face], values));
    }
    return largest;
  }

  KINEMA_HOST_DEVICE Real weightedMean(std::int32_t simplex, const SimplexLinks& links,
                                       const Vec4<Real>& weights, const Real* values) const {
    Real sum = 0;
    Real total = 0;
    bool omitsAny = false;
    KINEMA_UNROLL
    for (int n = 0; n < 4; ++n) {
      const Real value = values[links.nodes[n]];
      omitsAny |= isNan(value);
      if (isNan(value)) continue;
      sum += weights[n] * value;
      total += weights[n];
    }
    if (!omitsAny) return sum / total;
    const auto known = stepper.flow.knownInCell(simplex, values);
    return known.hasGap ? notANumber<Real> : total > 0 ? sum / total : known.mean;
  }

  /// A cell is about three times as wide as its simplices are high. On a curved surface, where the velocity
  /// jumps at each edge, the longest side counts.
  KINEMA_HOST_DEVICE Real cellWidthAt(const P& p) const {
    const Simplex<Real> shape = MeshWalk<Real>(stepper.flow, p).shape;
    if (stepper.flow.mesh.isCurved()) return 2 * shape.size();
    Real steepest = 0;
    KINEMA_UNROLL
    for (int n = 0; n < 4; ++n) steepest = larger(steepest, lengthOf(shape.gradient(n)));
    return 3 / steepest;
  }

  KINEMA_HOST_DEVICE int exitPatchOf(const P& p) const { return p.at.exitPatch; }

  KINEMA_HOST_DEVICE P drifted(P p, double elapsed, Real length) const {
    ShortPath<Real>(stepper, stepper.flow.mesh.isSurface(), true)
        .step(p, rule, elapsed, length, stepper.clock.weightAt(elapsed), Real(stepper.clock.weightRate));
    return p;
  }

  class Walker {
  public:
    /// A cell is about as wide as two of its simplices.
    KINEMA_HOST_DEVICE Walker(const MeshView& view, const LineSettings& settings)
        : view_(view),
          rule_{Real(0.5 / settings.stepLength), Real(1 / settings.strain)},
          weight_(view.stepper.clock.weightAt(0)),
          path_(view.stepper, view.stepper.flow.mesh.isSurface(),
                view.stepper.flow.velocities[1] != nullptr) {}

    KINEMA_HOST_DEVICE LineSight<Real> look(const P& p, const Vec3d&, Real usualTime) {
      const MeshFlow<Real>& flow = view_.stepper.flow;
      const Vec3<Real> first = path_.start(p, weight_);
      const Vec3<Real> velocity =
          path_.isClear() && !flow.mesh.isCurved() ? first : flow.velocityAfter(p, {}, weight_, {});
      const Vec3d place = path_.origin().template as<double>() + p.offset.template as<double>();
      LineSight<Real> sight{flow.chart.toInput(view_.unwrapped(p, place)),
                            view_.inInputUnits(place, velocity),
                            {},
                            path_.partsIn(first, usualTime, rule_, 0)};
      sight.motion = Real(usualTime / view_.speedUnit) * sight.velocity;
      if (flow.chart.isSpherical) {
        constexpr Real metresPerDegree = Real(earthRadius * radiansPerDegree);
        const Real shrinkage = larger(Real(std::cos(sight.point.y * radiansPerDegree)), Real(1e-3));
        sight.motion = {sight.motion.x / (metresPerDegree * shrinkage), sight.motion.y / metresPerDegree,
                        sight.motion.z};
      }
      return sight;
    }

    KINEMA_HOST_DEVICE P step(P p, Real length) {
      path_.finish(p, 0, length, weight_, 0);
      return p;
    }

  private:
    const MeshView& view_;
    const PartRule<Real> rule_;
    const Real weight_;
    ShortPath<Real> path_;
  };
};

}  // namespace kinema
