// The pairwise gravitational interaction. Each back end supplies its own fastest inverse square root.
#pragma once

#include <cstdint>

#include "core/vec3.h"

namespace kinema {

/// `mass` includes the gravitational constant.
template <class T>
struct alignas(4 * sizeof(T)) PointMass {
  Vec3<T> position;
  T mass;
};

template <class T>
struct alignas(4 * sizeof(T)) MovingMass {
  Vec3<T> position;
  T mass;
  Vec3<T> velocity;
};

/// For SIMD packs, which Clang lets only a function of their own instruction set return.
template <class T, class Real>
KINEMA_HOST_DEVICE void findSoftenedSquare(const Vec3<T>& offset, Real softeningSquared, T& square) {
  square = softeningSquared + offset.x * offset.x + offset.y * offset.y + offset.z * offset.z;
}

/// The same where each body has its own squared softening, of which a pair takes the larger.
template <class T, class Real>
KINEMA_HOST_DEVICE void findPairSquare(const Vec3<T>& offset, const T& ofTarget, Real ofSource, T& square) {
  square = (ofTarget < ofSource ? ofSource : ofTarget) + offset.x * offset.x + offset.y * offset.y +
           offset.z * offset.z;
}

template <class T, class Real>
KINEMA_HOST_DEVICE T softenedSquare(const Vec3<T>& offset, Real softeningSquared) {
  T square;
  findSoftenedSquare(offset, softeningSquared, square);
  return square;
}

/// The field at a body, as leapfrog needs it. Aligning it would tie the GPU's sums to neighbouring
/// registers, which is slower.
template <class T>
struct Pull {
  using Real = T;
  using Body = PointMass<T>;
  template <class Other>
  using Of = Pull<Other>;
  static constexpr bool hasJerk = false;

  Vec3<T> acceleration;
  T potential;

  /// `offset` leads from the target to the source. An inverse distance of 0 adds nothing.
  template <class Source>
  KINEMA_HOST_DEVICE void add(const Body&, const Source& source, const Vec3<T>& offset,
                              const T& inverseDistance) {
    const T depth = source.mass * inverseDistance;
    potential -= depth;
    acceleration += (depth * (inverseDistance * inverseDistance)) * offset;
  }

  KINEMA_HOST_DEVICE void merge(const Pull& other) {
    acceleration += other.acceleration;
    potential += other.potential;
  }
};

/// The field and its rate of change, as Hermite needs them.
template <class T>
struct alignas(4 * sizeof(T)) PullAndJerk {
  using Real = T;
  using Body = MovingMass<T>;
  template <class Other>
  using Of = PullAndJerk<Other>;
  static constexpr bool hasJerk = true;

  Vec3<T> acceleration;
  T potential;
  Vec3<T> jerk;
  /// The squared inverse time scale of the quickest encounter, by fly-by or by free fall. Aarseth's
  /// criterion, from differences of forces, stalls on rounding noise where the forces on a body cancel; this
  /// one does not.
  T rateSquared;

  template <class Source>
  KINEMA_HOST_DEVICE void add(const Body& target, const Source& source, const Vec3<T>& offset,
                              const T& inverseDistance) {
    const Vec3<T> approach = source.velocity - target.velocity;
    const T inverseSquare = inverseDistance * inverseDistance;
    const T depth = source.mass * inverseDistance;
    const T strength = depth * inverseSquare;
    potential -= depth;
    acceleration += strength * offset;
    jerk += strength * (approach - (3 * inverseSquare * dot(offset, approach)) * offset);
    noteRate((dot(approach, approach) + 2 * depth) * inverseSquare);
  }

  KINEMA_HOST_DEVICE void merge(const PullAndJerk& other) {
    acceleration += other.acceleration;
    potential += other.potential;
    jerk += other.jerk;
    noteRate(other.rateSquared);
  }

  KINEMA_HOST_DEVICE void noteRate(const T& squared) {
    rateSquared = rateSquared < squared ? squared : rateSquared;
  }
};

/// The bodies at which a field is wanted.
template <class Body>
struct Targets {
  const Body* bodies;
  std::int64_t count;
  /// If true, target i is source i wherever both exist, and no body pulls itself.
  bool startWithSources;
};

/// Asks for the field at each target from every source.
template <class Field>
struct GravityProblem {
  Targets<typename Field::Body> targets;
  const typename Field::Body* sources;
  std::int64_t sourceCount;
  typename Field::Real softeningSquared;
  Field* fields;
  /// Each body's own squared softening, of which a pair takes the larger. Both are null, or neither.
  const typename Field::Real* targetSoftenings = nullptr;
  const typename Field::Real* sourceSoftenings = nullptr;
  /// For a tree: if not null, only the fields of the targets whose mark is not 0 need be written.
  const std::uint32_t* isWanted = nullptr;

  /// The problem for the targets that follow the sources, where the targets start with all of those.
  GravityProblem withoutSourcesAsTargets() const {
    const std::int64_t first = selfSourceCount();
    GravityProblem rest = *this;
    rest.targets = {targets.bodies + first, targets.count - first, false};
    rest.fields += first;
    if (targetSoftenings != nullptr) rest.targetSoftenings += first;
    if (isWanted != nullptr) rest.isWanted += first;
    return rest;
  }

  /// How many sources are also targets, at the same index. It is not capped by the number of targets.
  KINEMA_HOST_DEVICE std::int64_t selfSourceCount() const {
    return targets.startWithSources ? sourceCount : 0;
  }
};

}  // namespace kinema

/// Expands `MACRO(Field)` for each field that the back ends are built for.
#define KINEMA_FOR_EACH_GRAVITY_FIELD(MACRO) \
  MACRO(Pull<float>) MACRO(Pull<double>) MACRO(PullAndJerk<float>) MACRO(PullAndJerk<double>)
