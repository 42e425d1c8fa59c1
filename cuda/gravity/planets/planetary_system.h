// What stays the same through a Wisdom-Holman run: the bodies' roles and order, and the step.
#pragma once

#include <string>
#include <vector>

#include "core/context.h"
#include "gravity/body_system.h"
#include "gravity/planets/planetary_frame.h"

namespace kinema {

/// Bodies are numbered as in PlanetaryFrame, and their motions and masses are in the solver's units.
class PlanetarySystem : public BodySystem {
public:
  /// Throws Error if the method does not suit the bodies or the settings.
  PlanetarySystem(Context& context, const Bodies& bodies, const NBodySettings& settings);

  int heavyCount() const { return int(heavy.size()); }
  std::int64_t count() const { return owners.total(); }
  std::int64_t asteroidCount() const { return count() - heavyCount(); }
  /// With nothing to disturb any orbit, a step of any length is exact.
  bool isUnperturbed() const { return heavyCount() == 1 || count() == 2; }
  double direction() const { return settings.backward ? -1 : 1; }
  std::int64_t userIndexOf(std::int64_t body) const;

  /// `motions` are those of the star and the planets, on the device.
  PlanetaryFrame frameOf(const Buffer& motions, const Buffer& asteroidsNow, const Motion& origin) const;

  std::vector<Motion> heavy;  ///< at the start
  std::vector<double> masses;
  Buffer asteroids;    ///< at the start; this and the next are on the device
  Buffer userIndices;  ///< of all bodies
  /// In the user's units. It is infinite if none is set and none is needed.
  double step = 0;
  OrbitSurvey firstSurvey{};

private:
  void orderHeavyBodies(const Bodies& bodies);
  void chooseStep(Context& context);

  std::vector<std::uint32_t> heavyIndices_;
  Buffer massesOnDevice_;
};

/// A step should be at most one part in this many of OrbitShape::quickestTurn.
inline constexpr int fewestStepsPerTurn = 6;
inline constexpr int usualStepsPerTurn = 30;

}  // namespace kinema
