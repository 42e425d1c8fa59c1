// The Wisdom-Holman map of bodies without mass. Each orbits the star itself, so that its kick is no more than
// the planets' tide wherever it is inside their orbits, and a comet's pericentre is about the right centre.
#pragma once

#include "core/algorithms/items.h"
#include "gravity/planets/close_pass.h"
#include "gravity/planets/motion_pack.h"
#include "gravity/planets/stages.h"

namespace kinema {

struct Asteroid {
  Motion motion;
  ClosePass pass;
};

/// A passage that the planets have taken, with their PlanetTable. All of it is on the device.
struct AsteroidPassage {
  const Asteroid* from;
  Motion origin;  ///< the star, in the frame of `from`
  Asteroid* to;   ///< relative to the star; may be `from`
  std::int64_t count;
  Passage passage;
  const Planet* planets;
  const Vec3d* starAccelerations;
  int planetCount;
  double starMass;
};

/// An item is a pack of asteroids, which stays in registers or the cache through all the stages.
template <int Lanes>
struct StepAsteroids : AsteroidPassage {
  KINEMA_HOST_DEVICE void operator()(std::int64_t item) const {
    const std::int64_t first = item * Lanes;
    const int used = Lanes == 1 ? 1 : int(smaller<std::int64_t>(Lanes, count - first));
    MotionPack<Lanes> pack;
    ClosePass passes[Lanes];
    for (int lane = 0; lane < Lanes; ++lane) {
      const Asteroid asteroid = from[first + smaller(lane, used - 1)];
      pack.set(lane, asteroid.motion - origin);
      passes[lane] = asteroid.pass;
    }
    double time = passage.startTime;
    for (int index = 0; index < passage.count; ++index) {
      const Stage stage = passage.stages[index];
      time += stage.drift;
      pack.drift(
          used, [mass = starMass](int) { return mass; }, stage.drift);
      if (stage.kick == 0 || planetCount == 0) continue;
      const Planet* row = planets + std::int64_t(index) * planetCount;
      std::int64_t mayPass[Lanes] = {};
      VectorPack<Lanes> pulls{};
      for (int planet = 0; planet < planetCount; ++planet) addPull(row[planet], pack, stage, pulls, mayPass);
      if (stage.watch > 0 && pack.anyOf(mayPass)) {
        for (int lane = 0; lane < Lanes; ++lane) {
          if (mayPass[lane] != 0 && passes[lane].planet == 0)
            passes[lane] = findPass(row, pack.get(lane), time, stage.watch);
        }
      }
      const Vec3d starAcceleration = starAccelerations[index];
      KINEMA_EACH_LANE
      for (int lane = 0; lane < Lanes; ++lane)
        pack.velocities.add(lane, stage.kick * (pulls.get(lane) - starAcceleration));
    }
    for (int lane = 0; lane < used; ++lane) to[first + lane] = {pack.get(lane), passes[lane]};
  }

  KINEMA_HOST_DEVICE static void addPull(Planet planet, const MotionPack<Lanes>& pack, const Stage& stage,
                                         VectorPack<Lanes>& pulls, std::int64_t (&mayPass)[Lanes]) {
    KINEMA_EACH_LANE
    for (int lane = 0; lane < Lanes; ++lane) {
      const Motion apart = planet.motion - pack.get(lane);
      pulls.add(lane, (planet.mass * inverseCube(apart.position)) * apart.position);
      mayPass[lane] |= choose<std::int64_t>(
          mayPassClose(apart.position, apart.velocity, planet.reachSquared, stage.watch), 1, 0);
    }
  }

  KINEMA_HOST_DEVICE static double inverseCube(const Vec3d& offset) {
    const double square = dot(offset, offset);
#ifdef __CUDA_ARCH__
    const double inverse = rsqrt(square);
    return inverse * inverse * inverse;
#else
    return 1 / (square * std::sqrt(square));
#endif
  }

  KINEMA_HOST_DEVICE ClosePass findPass(const Planet* row, const Motion& motion, double time,
                                        double watch) const {
    for (int planet = 0; planet < planetCount; ++planet) {
      const Motion apart = row[planet].motion - motion;
      double when = 0;
      if (passesTooQuickly(apart.position, apart.velocity, row[planet].mass, row[planet].reachSquared, watch,
                           passage.step, when)) {
        return {float(time + when), planet + 1};
      }
    }
    return {};
  }
};

/// Several vectors of the widest kind, so that one's work fills the waits in another's.
inline constexpr int asteroidsInHostPack = 32;

template <>
inline constexpr bool usesBestSimd<StepAsteroids<asteroidsInHostPack>> = true;

}  // namespace kinema
