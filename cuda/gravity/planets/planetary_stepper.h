// Moves the planets on the host, and then the asteroids on the device, a run of stages at a time.
#pragma once

#include "gravity/planets/planet_map.h"
#include "gravity/planets/planetary_system.h"

namespace kinema {

struct PlanetaryState {
  enum class Coordinates {
    Given,  ///< the start: the asteroids are in the user's frame of reference, and else relative to the star
    Map,    ///< between whole steps; see stages.h
    Real,
  };

  Coordinates coordinates;
  JacobiPlanets planets;
  Buffer asteroids;
};

class PlanetaryStepper {
public:
  PlanetaryStepper(Context& context, const PlanetarySystem& system);

  PlanetaryState start() const;
  /// Takes `count` whole steps, after the `taken` that led to `from`.
  PlanetaryState afterSteps(const PlanetaryState& from, std::int64_t taken, std::int64_t count) const;
  /// In real coordinates, `length` after the `elapsed` time of `from`. Times are in the user's units.
  PlanetaryState afterTime(const PlanetaryState& from, double elapsed, double length) const;

  /// The star and the planets, from real coordinates.
  std::vector<Motion> heavyMotions(const PlanetaryState& state, double elapsed) const;

  /// Few enough to take a fraction of a second, unless the asteroids are very many.
  std::int64_t stepsPerAdvance() const;

private:
  /// Changes the planets of `state`, and writes its asteroids to `asteroids`, which it then holds.
  void take(const Passage& passage, PlanetaryState& state, const Buffer& asteroids) const;
  void take(const Stages& stages, double elapsed, PlanetaryState& state, const Buffer& asteroids) const;
  Buffer allocateAsteroids() const;

  Context& context_;
  const PlanetarySystem& system_;
  const PlanetMap map_;
  const double step_;  ///< the solver's
  const Stages wholeSteps_;
};

}  // namespace kinema
