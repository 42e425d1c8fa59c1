// A few bodies side by side, one in each SIMD lane. On a GPU a pack holds one.
#pragma once

#include "gravity/planets/kepler_drift.h"

/// Precedes a loop over the lanes of a pack. GCC would unroll one this short before it tried to vectorise it.
#if defined(__CUDACC__) || defined(__clang__)
#define KINEMA_EACH_LANE
#else
#define KINEMA_EACH_LANE _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

namespace kinema {

template <int Lanes>
struct alignas(Lanes == 1 ? 8 : 64) VectorPack {
  double x[Lanes], y[Lanes], z[Lanes];

  KINEMA_HOST_DEVICE Vec3d get(int lane) const { return {x[lane], y[lane], z[lane]}; }
  KINEMA_HOST_DEVICE void set(int lane, const Vec3d& value) {
    x[lane] = value.x;
    y[lane] = value.y;
    z[lane] = value.z;
  }
  KINEMA_HOST_DEVICE void add(int lane, const Vec3d& value) { set(lane, get(lane) + value); }
};

template <int Lanes>
struct MotionPack {
  VectorPack<Lanes> positions;
  VectorPack<Lanes> velocities;

  KINEMA_HOST_DEVICE Motion get(int lane) const { return {positions.get(lane), velocities.get(lane)}; }
  KINEMA_HOST_DEVICE void set(int lane, const Motion& motion) {
    positions.set(lane, motion.position);
    velocities.set(lane, motion.velocity);
  }

  /// Moves the first `count` bodies along their Kepler orbits, each about the mass `massOf(lane)`.
  template <class MassOf>
  KINEMA_HOST_DEVICE void drift(int count, const MassOf& massOf, double time) {
    std::int64_t isLeft[Lanes];
    KINEMA_EACH_LANE
    for (int lane = 0; lane < Lanes; ++lane) {
      const Motion start = get(lane);
      Motion end{};
      const bool isDone = KeplerOrbit(start, massOf(lane)).tryShortDrift(time, end);
      const auto pick = [&](const Vec3d& after, const Vec3d& before) {
        return Vec3d{choose(isDone, after.x, before.x), choose(isDone, after.y, before.y),
                     choose(isDone, after.z, before.z)};
      };
      set(lane, {pick(end.position, start.position), pick(end.velocity, start.velocity)});
      isLeft[lane] = choose<std::int64_t>(isDone, 0, 1);
    }
    if (!anyOf(isLeft)) return;
    for (int lane = 0; lane < count; ++lane) {
      if (isLeft[lane] != 0) set(lane, longKeplerDrift(get(lane), massOf(lane), time));
    }
  }

  KINEMA_HOST_DEVICE static bool anyOf(const std::int64_t (&marks)[Lanes]) {
    std::int64_t any = 0;
    KINEMA_EACH_LANE
    for (int lane = 0; lane < Lanes; ++lane) any |= marks[lane];
    return any != 0;
  }
};

}  // namespace kinema
