// A grid as SteppedDomain's kernels see it.
#pragma once

#include "particles/grid/particle_seeds.h"
#include "particles/lines/line_steps.h"

namespace kinema {

template <class Scalar>
struct GridView {
  using Real = Scalar;
  using P = Particle<Real>;
  /// A position is its seed plus a displacement, so that a coordinate along no axis of the grid is kept.
  static constexpr bool pointsNeedSeeds = true;

  GridStepper<Real> stepper;
  Seeds<Real> seeds;
  std::int16_t patchOfFace[3][2];
  Vec3<Real> spacings[3];  ///< Placement::trueLength

  void useSeeds(const Vec3<Real>* points, const SeedRange& held) {
    seeds.points = points;
    seeds.own = held;
  }

  /// Positions are only asked for on the rank that has the seed, or with a seed that came from there.
  KINEMA_HOST_DEVICE bool hasSeedOf(const P&) const { return true; }
  KINEMA_HOST_DEVICE Vec3d seedOf(const P& p) const {
    return seeds.point(p.id() % stepper.releases.seedCount);
  }

  KINEMA_HOST_DEVICE Vec3d pointOf(const P& p, const Vec3d& seed, bool wraps, std::uint32_t& laps) const {
    Vec3d point = seed;
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      const ParticleAxis<Real>& axis = stepper.flow.axes[a];
      const double position = axis.position(p.at[a], p.offset[a]);
      const double lap = wraps && axis.periodic ? std::floor(position / axis.length) : 0;
      laps = laps * 2039 + std::uint32_t(int(lap));
      point +=
          (position - lap * axis.length - seeds.placement.positionOf(seed, a)) * seeds.placement.basis[a];
    }
    return point;
  }

  /// A move in mean spacings at the particle, as a vector in true lengths.
  KINEMA_HOST_DEVICE Vec3d inWorld(const P& p, const Vec3d& move) const {
    const Vec3d* basis = seeds.placement.trueLength;
    return move.x / stepper.flow.stretchAt(p) * basis[0] + move.y * basis[1] + move.z * basis[2];
  }

  KINEMA_HOST_DEVICE Real trueLengthOf(const P& p, const Vec3<Real>& move) const {
    const Real east = stepper.flow.latitudeAxis < 0 ? move.x : move.x / stepper.flow.stretchAt(p);
    return lengthOf(east * spacings[0] + move.y * spacings[1] + move.z * spacings[2]);
  }

  /// A vector in true lengths, as the flow's `stretched` takes it.
  KINEMA_HOST_DEVICE Vec3<Real> unstretchedOf(const Vec3d& vector) const {
    const Placement& placement = seeds.placement;
    Vec3<Real> move{};
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      const double length = largestMagnitude(placement.trueLength[a]);
      if (length > 0)
        move[a] = Real(dot(placement.dual[a], vector) * largestMagnitude(placement.basis[a]) / length);
    }
    return move;
  }

  /// What a move adds to the input's coordinates.
  KINEMA_HOST_DEVICE Vec3d shiftOf(const P&, const Vec3<Real>& move) const {
    const Vec3d* basis = seeds.placement.basis;
    return double(move.x) * basis[0] + double(move.y) * basis[1] + double(move.z) * basis[2];
  }

  KINEMA_HOST_DEVICE Vec3<Real> inInputUnits(const P& p, const Vec3<Real>& velocity) const {
    return inWorld(p, seeds.placement.speedUnit * velocity.template as<double>()).template as<Real>();
  }

  KINEMA_HOST_DEVICE Vec3<Real> velocityOf(const P& p, Real weight) const {
    return inInputUnits(p, stepper.flow.velocityAfter(p, {}, weight, {}));
  }

  KINEMA_HOST_DEVICE Real sampleAt(const P& p, const Real* values, bool) const {
    const InterpolationStencil<Real> samples = stepper.flow.around(p);
    if (!samples.inFluid) return notANumber<Real>;
    return samples.interpolate([&](std::int64_t sample) { return values[sample]; });
  }

  KINEMA_HOST_DEVICE Real meanAt(const P& p, const Real* values, bool) const {
    return sampleAt(p, values, false);
  }

  /// The factor on the diffusivity in a cell that layerOf can give, from its inverse at the samples. A value
  /// on a side, which is often 0, holds only there, so the cell beside it takes in some of the next.
  KINEMA_HOST_DEVICE Real layerFactor(std::int64_t cell, const Real* inverses, bool wereOnCells,
                                      const std::uint32_t*) const {
    const ParticleGrid<Real>& grid = stepper.flow;
    const auto isSolid = [&](std::int64_t index) { return grid.links != nullptr && grid.links[index] == 0; };
    const auto at = [&](std::int64_t index) {
      return inverses[index] >= Real(1e-6 * insulating) ? 0 : 1 / inverses[index];
    };
    if (isSolid(cell)) return 0;
    std::int64_t inner = cell;
    for (int a = 0; a < 3 && !wereOnCells; ++a) {
      const ParticleAxis<Real>& axis = grid.axes[a];
      const auto sample = int(axis.firstHeld + (a < 2 ? cell % grid.stride[a + 1] : cell) / grid.stride[a]);
      if (!axis.periodic && axis.size > 2)
        inner += (int(sample == 0) - int(sample == axis.size - 1)) * grid.stride[a];
    }
    const Real own = at(cell);
    if (isSolid(inner) || !(at(inner) > own)) return own;
    return grid.axes[0].hasCells ? larger(own, at(inner) / 3) : mix(own, at(inner), Real(0.25));
  }

  KINEMA_HOST_DEVICE Real cellWidthAt(const P& p) const { return 1 / stepper.flow.inCells(p, {1, 1, 1}); }

  KINEMA_HOST_DEVICE int exitPatchOf(const P& p) const {
    int patch = -1;
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (!stepper.flow.axes[a].contains(p.at[a]))
        patch = p.at[a] < 0 ? patchOfFace[a][0] : patchOfFace[a][1];
    }
    return patch;
  }

  KINEMA_HOST_DEVICE P drifted(const P& p, double elapsed, Real length) const {
    return stepper.drift(p, elapsed, length);
  }

  class Walker {
  public:
    KINEMA_HOST_DEVICE Walker(const GridView& view, const LineSettings& settings)
        : view_(view), settings_(settings) {}

    KINEMA_HOST_DEVICE LineSight<Real> look(const P& p, const Vec3d& seed, Real usualTime) const {
      const ParticleGrid<Real>& grid = view_.stepper.flow;
      const Real weight = view_.stepper.clock.weightAt(0);
      const Vec3<Real> velocity = grid.velocityAfter(p, {}, weight, {});
      const Vec3<Real> move = usualTime * velocity;
      std::uint32_t laps = 0;
      LineSight<Real> sight{view_.pointOf(p, seed, false, laps), view_.inInputUnits(p, velocity),
                            view_.shiftOf(p, move).template as<Real>(), 0};
      const Real cells = grid.inCells(p, move);
      if (!(cells > Real(1e-12))) return sight;
      // The strain is taken from the velocity a little way ahead.
      constexpr Real ahead = Real(1) / 8;
      const Vec3<Real> change =
          grid.velocityAfter(p, view_.stepper.motion.direction * ahead / cells * move, weight, velocity) -
          velocity;
      const Real strain = grid.inCells(p, usualTime * change) / ahead;
      sight.steps = larger(cells / Real(settings_.stepLength), strain / Real(settings_.strain));
      return sight;
    }

    KINEMA_HOST_DEVICE P step(const P& p, Real length) const { return view_.stepper.drift(p, 0, length); }

  private:
    const GridView& view_;
    const LineSettings& settings_;
  };
};

}  // namespace kinema
