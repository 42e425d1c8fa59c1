// The random part of a step: one straight move, which rebounds from walls.
//
// Where the diffusivity changes from one cell to the next, the move is refracted or turned back as a ball is
// at a step in a potential, here of minus half the diffusivity's logarithm. That motion keeps an even cloud
// with normal random numbers exactly even, at any step and across any jump.
#pragma once

#include "particles/physics/step_noise.h"

namespace kinema {

template <class View>
class RandomWalk {
public:
  using Real = typename View::Real;
  using P = typename View::P;
  using Vector = Vec3<Real>;

  /// Where a walk has been absorbed, if it has.
  struct End {
    Hit<Real> hit;
    Real fraction;
  };

  KINEMA_HOST_DEVICE RandomWalk(const PhysicsView<View>& physics, const P& p, double elapsed, Real length,
                                const StepNoise<Real>& noise)
      : physics_(physics), start_(p), noise_(noise) {
    const Dispersion<Real>& dispersion = physics.dispersion;
    const Vector spread = std::sqrt(length) * dispersion.spread;
    axes_[0] = physics.flow().stretched(p, {spread.x, 0, 0});
    axes_[1] = physics.flow().stretched(p, {0, spread.y, 0});
    axes_[2] = physics.flow().stretched(p, {0, 0, spread.z});
    layers_ = {
        {dispersion.factors[0], dispersion.factors[1]}, dispersion.clock.weightAt(elapsed + length / 2), 1};
    if (layers_.factors[0] != nullptr) layers_.here = layers_.at(physics.flow().layerOf(p));
  }

  /// The move has `added` in it too. `slipped` is how far the particle would slip through the fluid in the
  /// whole step if there were no walls. Calls `visit(from, to, move, share done, share left, fraction of the
  /// move, stops)` for each straight piece.
  template <class Visit>
  KINEMA_HOST_DEVICE End go(P& p, const Vector& added, const Vector& slipped, const Visit& visit) {
    constexpr int mostPieces = 1 << 12;
    // Folded cells can wedge a walk at one point, where a card would spend minutes on its rebounds.
    constexpr int mostStalls = 32;
    constexpr Real slight = Real(0.05);  // deviations
    const Real scale = std::sqrt(layers_.here);
    const auto inDeviations = [&](int a) {
      const Real squared = scale * dot(axes_[a], axes_[a]);
      return squared > 0 ? dot(slipped, axes_[a]) / squared : 0;
    };
    const Vector slip{inDeviations(0), inDeviations(1), inDeviations(2)};
    isPushed_ = physics_.walls != WallBehavior::Stop && largestMagnitude(slip) > slight;
    Vector move = physics_.flow().alongGreatCircle(p, scale * alongAxes(noise_.normals));
    if (isPushed_ || physics_.walls == WallBehavior::Stop) move += added;
    Real left = 1;
    for (int piece = 0, stalls = 0; piece < mostPieces && stalls < mostStalls && left > 0; ++piece) {
      const P from = p;
      const Hit<Real> hit = physics_.cast(p, move, false, layers_, start_);
      const bool stops = physics_.absorbs(hit.obstacle);
      visit(from, p, move, 1 - left, left, hit.fraction, stops);
      left *= 1 - hit.fraction;
      stalls = hit.fraction > Real(1e-6) ? 0 : stalls + 1;
      if (stops) return {hit, 1 - left};
      if (hit.obstacle == Obstacle::None || !turn(hit, left, move)) break;
    }
    if (!(scale > 0) || !physics_.looksForWalls()) return {};
    const P end = p;
    Vector made{};
    const End touched = findTouch(p, noise_.normals + slip, made);
    if (largestMagnitude(made) > 0 || touched.hit.obstacle != Obstacle::None)
      visit(end, p, made, 1, 0, 1, touched.hit.obstacle != Obstacle::None);
    return touched;
  }

private:
  KINEMA_HOST_DEVICE Vector partsOf(const Vector& normal) const {
    return {dot(normal, axes_[0]), dot(normal, axes_[1]), dot(normal, axes_[2])};
  }

  KINEMA_HOST_DEVICE Vector alongAxes(const Vector& parts) const {
    return parts.x * axes_[0] + parts.y * axes_[1] + parts.z * axes_[2];
  }

  /// Makes `move` what is left after a wall or a layer. It changes along the conormal, which is the normal
  /// only if the walk is the same in all directions.
  KINEMA_HOST_DEVICE bool turn(const Hit<Real>& hit, Real left, Vector& move) {
    const Vector parts = partsOf(hit.normal);
    const Real deviation = lengthOf(parts);
    if (!(deviation > 0 && left > 0)) return false;
    const Vector conormal = 1 / deviation * alongAxes(parts);
    const Real into = dot(hit.rest, hit.normal) / deviation;
    if (isPushed_ && hit.obstacle != Obstacle::Layer) {
      // A little more than all of it, so that round-off does not meet the same wall again.
      move = hit.rest - Real(1.001) * into * conormal;
      overshoot_ += into * conormal;
      return true;
    }
    move = hit.rest - 2 * into * conormal;
    if (hit.obstacle != Obstacle::Layer || !(hit.beyond > 0 && layers_.here > 0)) return true;
    const Real scale = left * std::sqrt(layers_.here);
    const Real squared = into * into + scale * scale * std::log(hit.beyond / layers_.here);
    if (!(squared > 0)) return true;
    move = std::sqrt(hit.beyond / layers_.here) * (hit.rest + (std::sqrt(squared) - into) * conormal);
    layers_.here = hit.beyond;
    return true;
  }

  /// A walk whose ends are d0 and d1 deviations from a plane has touched it with probability exp(-2 d0 d1).
  /// So a probe goes out each way along each axis, for the walls that face most nearly that way, as far as
  /// its own draw could give a touch. `whole` is the step's move, in deviations. `made` receives the move
  /// that this adds.
  KINEMA_HOST_DEVICE End findTouch(P& p, const Vector& whole, Vector& made) {
    constexpr bool isAligned = std::decay_t<decltype(physics_.flow())>::wallsFollowAxes;
    const Real scale = std::sqrt(layers_.here);
    Vector reach{};
    for (int a = 0; a < 3; ++a) {
      const Vector far = scale * (Real(safeDeviations) + std::fabs(whole[a])) * axes_[a];
      reach += Vector{std::fabs(far.x), std::fabs(far.y), std::fabs(far.z)};
    }
    const Real clearance = physics_.clearanceOf(p);
    if (clearance > largestMagnitude(reach) ||
        physics_.flow().isClear(p, reach, isPushed_ || physics_.walls == WallBehavior::Stop))
      return {};
    for (int way = 0; way < 6; ++way) {
      const int a = way / 2;
      const Real sign = way % 2 == 0 ? -1 : 1;
      if (!(largestMagnitude(axes_[a]) > 0)) continue;
      const Real luck = -std::log(Real(noise_.random.uniform()));
      const Real least =
          sign * whole[a] - (isAligned ? 0 : std::fabs(whole[(a + 1) % 3]) + std::fabs(whole[(a + 2) % 3]));
      Real distance = (std::sqrt(least * least + (isAligned ? 2 : 6) * luck) - least) / 2;
      if (scale * distance * largestMagnitude(axes_[a]) < clearance) continue;
      P touching = p;
      const Hit<Real> hit = probeFrom(touching, sign * scale * axes_[a], distance);
      const bool absorbs = physics_.absorbs(hit.obstacle);
      if (!absorbs && (!isPushed_ || hit.obstacle == Obstacle::None || hit.obstacle == Obstacle::Layer))
        continue;
      const Vector parts = partsOf(hit.normal);
      const Real most = largestMagnitude(parts);
      // Round-off must not give a wall at 45 degrees to two probes, or to none.
      const auto rank = [&](int n) { return std::fabs(parts[n]) - Real(n) * Real(1e-3) * most; };
      if (!(rank(a) > rank((a + 1) % 3) && rank(a) > rank((a + 2) % 3))) continue;
      const Real deviation = lengthOf(parts);
      const Real gap = distance * std::fabs(parts[a]) / deviation;
      const Real after = gap - larger<Real>(dot(overshoot_, hit.normal), 0) / (scale * deviation);
      const Real toward = dot(whole, parts) / deviation;
      const Real earlier = larger<Real>(after + toward, 0);
      if (!(after + toward > Real(-0.1) && 2 * earlier * after < luck)) continue;
      if (absorbs) {
        p = touching;
        made += sign * scale * distance * axes_[a];
        return {hit, earlier > 0 ? earlier / (earlier + gap) : 0};
      }
      const Vector away = -scale / deviation * alongAxes(parts);
      Real push = larger<Real>((std::sqrt(toward * toward + 2 * luck) - toward) / 2 - gap, 0);
      probeFrom(p, away, push);
      made += push * away;
    }
    return {};
  }

  /// Goes `distance` deviations through any layers, and cuts that to where it meets something else.
  KINEMA_OUT_OF_LINE Hit<Real> probeFrom(P& p, const Vector& deviation, Real& distance) const {
    constexpr int mostLayers = 64;
    Layers<Real> layers = layers_;
    Vector move = distance * deviation;
    Real left = 1;
    for (int layer = 0; layer < mostLayers; ++layer) {
      const Hit<Real> hit = physics_.cast(p, move, false, layers, start_);
      left *= 1 - hit.fraction;
      if (hit.obstacle != Obstacle::Layer || !(hit.beyond > 0)) {
        distance *= 1 - left;
        return hit;
      }
      move = std::sqrt(hit.beyond / layers.here) * hit.rest;
      layers.here = hit.beyond;
    }
    return {};
  }

  const PhysicsView<View>& physics_;
  const P start_;
  StepNoise<Real> noise_;
  Vector axes_[3];  ///< the move for a deviation along each axis, where the factor is 1
  Layers<Real> layers_;
  /// A mirror is exact only for a walk with no drift. With one, the move slides along the wall, and is then
  /// pushed off it by as much as its path went beyond (Lepingle, Math. Comput. Simul. 38, 1995).
  bool isPushed_ = false;
  Vector overshoot_{};  ///< what the move has lost by sliding
};

}  // namespace kinema
