// The Wisdom-Holman map of the bodies with mass, in Jacobi coordinates (Wisdom and Holman 1991), on the host.
#pragma once

#include <vector>

#include "gravity/planets/close_pass.h"
#include "gravity/planets/motion_pack.h"
#include "gravity/planets/stages.h"

namespace kinema {

/// What changes. Planet i moves relative to the centre of mass of the star and the planets before it.
struct JacobiPlanets {
  static constexpr int lanes = 8;

  std::vector<MotionPack<lanes>> packs;
  ClosePass pass{};         ///< the first between two planets
  std::int32_t passer = 0;  ///< the other planet of that pass, counted from 1
};

/// For the asteroids: the planets at each kick of a passage, and the star's acceleration then.
struct PlanetTable {
  std::vector<Planet> planets;
  std::vector<Vec3d> starAccelerations;
};

class PlanetMap {
public:
  /// The star's mass, and then the planets' from the innermost out, all times the gravitational constant.
  explicit PlanetMap(const std::vector<double>& masses);

  int planetCount() const { return count_; }

  /// The motions are in the order of the masses, and `centre` is that of their centre of mass.
  JacobiPlanets fromInertial(const std::vector<Motion>& motions) const;
  std::vector<Motion> toInertial(const JacobiPlanets& planets, const Motion& centre) const;

  /// Fills the table too, unless it is null.
  void take(const Passage& passage, JacobiPlanets& planets, PlanetTable* table) const;

private:
  static constexpr int lanes = JacobiPlanets::lanes;

  /// The lanes after the last planet have no mass.
  struct alignas(64) Constants {
    double masses[lanes];
    double enclosed[lanes];      ///< the mass of the planet and all before it
    double shares[lanes];        ///< the planet's part of that
    double inverseInner[lanes];  ///< one over the mass of all before it
    double reaches[lanes];       ///< Planet::reachSquared over the squared distance from the star
  };
  struct Workspace;

  void placeAboutStar(const JacobiPlanets& planets, Workspace& work) const;
  bool sumMutualPulls(double watch, Workspace& work) const;
  void findPass(const Workspace& work, double time, double watch, double step, JacobiPlanets& planets) const;
  void kick(double length, Workspace& work, JacobiPlanets& planets) const;
  Planet planetOf(const Workspace& work, int planet) const;

  int count_;
  double starMass_;
  std::vector<Constants> constants_;
};

}  // namespace kinema
