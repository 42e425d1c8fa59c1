// Many steps of one particle on a mesh.
//
// Each particle divides a step to suit the simplex that it is in, so the smallest cells slow only the
// particles that pass through them. Away from the boundary a part takes a fast path (the "short path"), which
// keeps the simplex in registers; any other goes to ParticleStepper. Both choices depend on the particle
// alone, so the result is bit for bit the same however steps are grouped.
#pragma once

#include "core/algorithms/items.h"
#include "core/warp_lanes.h"
#include "particles/mesh/mesh_flow.h"

namespace kinema {

template <class Real>
class ShortPath {
public:
  using P = Particle<Real, MeshCell>;
  using Vector = Vec3<Real>;

  KINEMA_HOST_DEVICE ShortPath(const MeshStepper<Real>& stepper, bool isSurface, bool isUnsteady)
      : stepper_(stepper),
        isSurface_(isSurface),
        isUnsteady_(isUnsteady),
        isUsable_(stepper.tolerance == 0 && !stepper.flow.mesh.isCurved()) {}

  /// Follows a part that was taken. Leaves the particle alone and returns false if the boundary is in the
  /// way.
  KINEMA_HOST_DEVICE bool tryMove(P& p, const Vector& move) {
    const Vector origin = shape_.origin;
    Vec4<Real> coordinates{};
    if (!find(origin, p.offset + move, coordinates)) return false;
    p.at.simplex = simplex_;
    p.offset = p.offset + move + (origin - shape_.origin);
    return true;
  }

  /// Begins a part. Returns the velocity.
  KINEMA_HOST_DEVICE Vector start(const P& p, Real weight) {
    if (simplex_ != p.at.simplex) load(p.at.simplex);
    const Vec4<Real> value = velocityAt(shape_.coordinatesAt(p.offset), weight);
    isClear_ = value.w >= Real(wallClearance);
    return first_ = value.xyz();
  }

  KINEMA_HOST_DEVICE bool isClear() const { return isClear_; }
  KINEMA_HOST_DEVICE const Vector& origin() const { return shape_.origin; }

  /// How many parts a time needs at this velocity, or 0 if that is at most `ignored`. The strain is along the
  /// path, so a thin layer of pure shear has none.
  KINEMA_HOST_DEVICE Real partsIn(const Vector& heading, Real time, const PartRule<Real>& rule,
                                  Real ignored) const {
    const Vector move = time * heading;
    const Real squared = dot(move, move);
    const Real spread = shape_.spreadAlong(move);
    const Vector along = shape_.changeBy(move);
    const Vector change =
        rule.perStrain * time *
        (along.x * changes_[0].xyz() + along.y * changes_[1].xyz() + along.z * changes_[2].xyz());
    const Real strained = dot(change, change);
    if (rule.perWidth * squared <= ignored * spread && strained <= ignored * ignored * squared) return 0;
    if (!(squared > Real(1e-30) && spread > Real(1e-30))) return 0;
    return larger(rule.perWidth * quotient(squared, spread), std::sqrt(quotient(strained, squared)));
  }

  /// Takes the part that `start` began.
  KINEMA_HOST_DEVICE void finish(P& p, double elapsed, Real length, Real weight, Real addedWeight) {
    RungeKuttaStages<Real> stages{stepper_.motion.tableau.stages, stepper_.motion.direction * length, first_};
    if (tryPart(p, stages, weight, addedWeight)) return;
    p = stepper_.drift(p, elapsed, length);
    forget();
  }

  /// A whole step, from `elapsed`, in which the later time step's weight grows by `weightRate` a unit of
  /// time.
  KINEMA_HOST_DEVICE void step(P& p, const PartRule<Real>& rule, double elapsed, Real length, Real weight,
                               Real weightRate) {
    for (Real left = length; left > 0 && p.moves();) {
      const Real weightNow = weight + weightRate * (length - left);
      const Real part = nextPart(left, length, partsIn(start(p, weightNow), left, rule, 1));
      finish(p, elapsed + (length - left), part, weightNow, weightRate * part);
      left -= part;
    }
  }

  /// Takes the part that `start` began, by stages such as RungeKuttaStages. Leaves the particle alone and
  /// returns false if it comes near a wall or a solid.
  template <class Stages>
  KINEMA_HOST_DEVICE bool tryPart(P& p, Stages& stages, Real weight, Real addedWeight) {
    if (!isUsable_ || !isClear_) return false;
    const Vector origin = shape_.origin;
    // The last turn only looks at where the part ends. Unrolled, or with each thread at a stage of its own,
    // this loop is slower on a GPU.
    for (int stage = 1;; ++stage) {
      const Vector offset = p.offset + stages.moveTo(stage);
      Vec4<Real> coordinates{};
      if (!find(origin, offset, coordinates)) return false;
      const Vec4<Real> value = velocityAt(coordinates, weight + stages.nodeOf(stage) * addedWeight);
      if (!(value.w >= Real(wallClearance))) return false;
      if (stage == stages.count) {
        p.at.simplex = simplex_;
        p.offset = offset + (origin - shape_.origin);
        return true;
      }
      if (!stages.take(stage, value.xyz())) return false;
    }
  }

private:
  /// Writes every member, so that no register has to outlive a call to the stepper.
  KINEMA_HOST_DEVICE void forget() {
    simplex_ = -1;
    links_ = {};
    shape_ = {};
    hasVelocities_ = false;
    base_ = changes_[0] = changes_[1] = changes_[2] = {};
  }

  KINEMA_HOST_DEVICE void load(std::int32_t simplex) {
    const SimplexMesh<Real>& mesh = stepper_.flow.mesh;
    simplex_ = simplex;
    links_ = mesh.simplices[simplex];
    shape_ = mesh.shapeOf(links_, isSurface_);
    hasVelocities_ = false;
  }

  KINEMA_HOST_DEVICE Vec4<Real> velocityAt(const Vec4<Real>& coordinates, Real weight) {
    if (isUnsteady_ || !hasVelocities_) {
      const MeshFlow<Real>& flow = stepper_.flow;
      const auto at = [&](std::int32_t node) {
        return isUnsteady_ ? flow.velocityAt(node, weight) : flow.velocities[0][node];
      };
      base_ = at(links_.nodes.x);
      changes_[0] = at(links_.nodes.y) - base_;
      changes_[1] = at(links_.nodes.z) - base_;
      changes_[2] = at(links_.nodes.w) - base_;
      hasVelocities_ = true;
    }
    return base_ + coordinates.y * changes_[0] + coordinates.z * changes_[1] + coordinates.w * changes_[2];
  }

  /// Hops toward a point, which is an offset from `origin`. Returns false if the boundary is in the way.
  KINEMA_HOST_DEVICE bool find(const Vector& origin, const Vector& offset, Vec4<Real>& coordinates) {
    constexpr int mostHops = 64;
    for (int hop = 0; hop < mostHops; ++hop) {
      coordinates = shape_.coordinatesAt(offset + (origin - shape_.origin));
      if (coordinates.least() >= -8 * std::numeric_limits<Real>::epsilon()) return true;
      const std::int32_t next = neighbourToward(links_, coordinates);
      if (next < 0 || stepper_.flow.isRim(next)) return false;
      load(next);
    }
    return false;
  }

  const MeshStepper<Real>& stepper_;
  const bool isSurface_;
  const bool isUnsteady_;
  const bool isUsable_;
  std::int32_t simplex_ = -1;
  SimplexLinks links_{};
  Simplex<Real> shape_{};
  bool hasVelocities_ = false;
  Vec4<Real> base_{};           ///< the velocity at corner 0
  Vec4<Real> changes_[3] = {};  ///< from there to the others
  Vector first_{};
  bool isClear_ = false;
};

template <class Real>
struct MeshSweep {
  MeshStepper<Real> stepper;
  PartRule<Real> rule;
  const Particle<Real, MeshCell>* from;
  Particle<Real, MeshCell>* to;  ///< may be `from`
  int firstStep;                 ///< counted from the beginning of the interval
  int stepCount;
  double wholeStep;
  Real length;  ///< of each step here: less than wholeStep for a partial one
};

template <class Real, bool Surface, bool Unsteady>
struct SweepMeshParticles : MeshSweep<Real> {
  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const WarpLanes lanes;
    const MeshStepper<Real>& stepper = this->stepper;
    Particle<Real, MeshCell> p = this->from[index];
    ShortPath<Real> path(stepper, Surface, Unsteady);
    for (int n = 0; n < this->stepCount && p.moves(); ++n) {
      const double elapsed = stepper.clock.intervalBegin + (this->firstStep + n) * this->wholeStep;
      path.step(p, this->rule, elapsed, this->length, Unsteady ? stepper.clock.weightAt(elapsed) : 0,
                Unsteady ? Real(stepper.clock.weightRate) : 0);
    }
    lanes.rejoin();
    this->to[index] = p;
  }
};

template <class Real, bool Surface, bool Unsteady>
inline constexpr bool usesBestSimd<SweepMeshParticles<Real, Surface, Unsteady>> = true;

}  // namespace kinema
