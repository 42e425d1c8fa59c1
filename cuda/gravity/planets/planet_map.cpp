#include "gravity/planets/planet_map.h"

#include <algorithm>

#include "core/simd.h"

namespace kinema {

/// One pack's values at a kick.
struct alignas(64) PackAtKick {
  static constexpr int lanes = JacobiPlanets::lanes;

  MotionPack<lanes> aboutStar;
  VectorPack<lanes> accelerations;
  VectorPack<lanes> pullsOnStar;
  double reachesSquared[lanes];
};

struct PlanetMap::Workspace {
  std::vector<PackAtKick> packs;
  Vec3d starAcceleration;
};

PlanetMap::PlanetMap(const std::vector<double>& masses)
    : count_(int(masses.size()) - 1), starMass_(masses[0]), constants_(divideRoundingUp(count_, lanes)) {
  double inner = starMass_;
  for (int planet = 0; planet < lanes * int(constants_.size()); ++planet) {
    Constants& pack = constants_[planet / lanes];
    const int lane = planet % lanes;
    const double mass = planet < count_ ? masses[planet + 1] : 0;
    const double reach = closeHillRadii * std::cbrt(mass / (3 * starMass_));
    pack.masses[lane] = mass;
    pack.inverseInner[lane] = 1 / inner;
    inner += mass;
    pack.enclosed[lane] = inner;
    pack.shares[lane] = mass / inner;
    pack.reaches[lane] = reach * reach;
  }
}

JacobiPlanets PlanetMap::fromInertial(const std::vector<Motion>& motions) const {
  JacobiPlanets planets;
  planets.packs.resize(constants_.size());
  Motion centre{};
  Motion jacobi{};
  for (int planet = 0; planet < lanes * int(constants_.size()); ++planet) {
    // The spare lanes repeat the last orbit, which keeps their numbers ordinary.
    if (planet < count_) jacobi = motions[planet + 1] - motions[0] - centre;
    planets.packs[planet / lanes].set(planet % lanes, jacobi);
    centre = centre + constants_[planet / lanes].shares[planet % lanes] * jacobi;
  }
  return planets;
}

std::vector<Motion> PlanetMap::toInertial(const JacobiPlanets& planets, const Motion& centre) const {
  std::vector<Motion> motions(count_ + 1);
  Motion inner = centre;
  for (int planet = count_ - 1; planet >= 0; --planet) {
    const Motion jacobi = planets.packs[planet / lanes].get(planet % lanes);
    inner = inner - constants_[planet / lanes].shares[planet % lanes] * jacobi;
    motions[planet + 1] = inner + jacobi;
  }
  motions[0] = inner;
  return motions;
}

inline void PlanetMap::placeAboutStar(const JacobiPlanets& planets, Workspace& work) const {
  Motion centre{};
  Vec3d starAcceleration{};
  for (std::size_t index = 0; index < constants_.size(); ++index) {
    const Constants& constants = constants_[index];
    PackAtKick& pack = work.packs[index];
    for (int lane = 0; lane < lanes; ++lane) {
      const Motion jacobi = planets.packs[index].get(lane);
      pack.aboutStar.set(lane, centre + jacobi);
      centre = centre + constants.shares[lane] * jacobi;
    }
    KINEMA_EACH_LANE
    for (int lane = 0; lane < lanes; ++lane) {
      const Vec3d position = pack.aboutStar.positions.get(lane);
      const double square = dot(position, position);
      const Vec3d field = (1 / (square * std::sqrt(square))) * position;
      pack.accelerations.set(lane, -starMass_ * field);
      pack.pullsOnStar.set(lane, constants.masses[lane] * field);
      pack.reachesSquared[lane] = constants.reaches[lane] * square;
    }
    for (int lane = 0; lane < lanes; ++lane) starAcceleration += pack.pullsOnStar.get(lane);
  }
  work.starAcceleration = starAcceleration;
}

inline Planet PlanetMap::planetOf(const Workspace& work, int planet) const {
  const PackAtKick& pack = work.packs[unsigned(planet) / lanes];
  const int lane = int(unsigned(planet) % lanes);
  return {pack.aboutStar.get(lane), constants_[unsigned(planet) / lanes].masses[lane],
          pack.reachesSquared[lane]};
}

/// Returns whether two planets may pass close.
inline bool PlanetMap::sumMutualPulls(double watch, Workspace& work) const {
  std::int64_t mayPass[lanes] = {};
  for (std::size_t index = 0; index < constants_.size(); ++index) {
    PackAtKick& pack = work.packs[index];
    const auto first = std::int64_t(index * lanes);
    const std::int64_t count = count_;
    for (int other = 0; other < count_; ++other) {
      const Planet source = planetOf(work, other);
      KINEMA_EACH_LANE
      for (std::int64_t lane = 0; lane < lanes; ++lane) {
        const auto [offset, velocity] = source.motion - pack.aboutStar.get(int(lane));
        const bool isPair = both(first + lane != other, first + lane < count);
        const double square = choose(isPair, dot(offset, offset), infinity<double>);
        pack.accelerations.add(int(lane), (source.mass / (square * std::sqrt(square))) * offset);
        mayPass[lane] |= choose<std::int64_t>(
            both(isPair, mayPassClose(offset, velocity, source.reachSquared, watch)), 1, 0);
      }
    }
  }
  return MotionPack<lanes>::anyOf(mayPass);
}

KINEMA_OUT_OF_LINE void PlanetMap::findPass(const Workspace& work, double time, double watch, double step,
                                            JacobiPlanets& planets) const {
  for (int one = 0; one < count_; ++one) {
    const Planet first = planetOf(work, one);
    for (int other = 0; other < one; ++other) {
      const Planet second = planetOf(work, other);
      const auto [offset, velocity] = first.motion - second.motion;
      const double reachSquared = larger(first.reachSquared, second.reachSquared);
      double when = 0;
      if (!mayPassClose(offset, velocity, reachSquared, watch) ||
          !passesTooQuickly(offset, velocity, first.mass + second.mass, reachSquared, watch, step, when)) {
        continue;
      }
      planets.pass = {float(time + when), one + 1};
      planets.passer = other + 1;
      return;
    }
  }
}

/// The Jacobi acceleration, less the part that the drift has followed.
inline void PlanetMap::kick(double length, Workspace& work, JacobiPlanets& planets) const {
  Vec3d innerForce = starMass_ * work.starAcceleration;
  for (std::size_t index = 0; index < constants_.size(); ++index) {
    const Constants& constants = constants_[index];
    const PackAtKick& pack = work.packs[index];
    VectorPack<lanes> innerForces;
    for (int lane = 0; lane < lanes; ++lane) {
      innerForces.set(lane, innerForce);
      innerForce += constants.masses[lane] * pack.accelerations.get(lane);
    }
    MotionPack<lanes>& jacobi = planets.packs[index];
    KINEMA_EACH_LANE
    for (int lane = 0; lane < lanes; ++lane) {
      const Vec3d position = jacobi.positions.get(lane);
      const double square = dot(position, position);
      const Vec3d rest = pack.accelerations.get(lane) - constants.inverseInner[lane] * innerForces.get(lane) +
                         (constants.enclosed[lane] / (square * std::sqrt(square))) * position;
      jacobi.velocities.add(lane, choose(constants.masses[lane] > 0, length, 0.0) * rest);
    }
  }
}

void PlanetMap::take(const Passage& passage, JacobiPlanets& planets, PlanetTable* table) const {
  Workspace work{std::vector<PackAtKick>(constants_.size()), {}};
  if (table != nullptr) {
    table->planets.resize(std::size_t(passage.count) * count_);
    table->starAccelerations.resize(passage.count);
  }
  host::withBestSimd([&] {
    double time = passage.startTime;
    for (int index = 0; index < passage.count; ++index) {
      const Stage stage = passage.stages[index];
      time += stage.drift;
      for (int first = 0; first < count_; first += lanes) {
        const double* enclosed = constants_[first / lanes].enclosed;
        planets.packs[first / lanes].drift(
            std::min(lanes, count_ - first), [&](int lane) { return enclosed[lane]; }, stage.drift);
      }
      if (stage.kick == 0) continue;
      placeAboutStar(planets, work);
      // A lone planet's kick would be nothing but round-off.
      if (count_ > 1) {
        if (sumMutualPulls(stage.watch, work) && stage.watch > 0 && planets.passer == 0)
          findPass(work, time, stage.watch, passage.step, planets);
        kick(stage.kick, work, planets);
      }
      if (table == nullptr) continue;
      table->starAccelerations[index] = work.starAcceleration;
      for (int planet = 0; planet < count_; ++planet)
        table->planets[std::size_t(index) * count_ + planet] = planetOf(work, planet);
    }
  });
}

}  // namespace kinema
