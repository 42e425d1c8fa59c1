#pragma once

#include <vector>

#include "core/context.h"
#include "gravity/body_orbits.h"
#include "gravity/body_system.h"

namespace kinema {

/// Monitors each orbit in a system of point masses. The total energy does not show the error of a light
/// body's orbit, and the field at a moon does not show how quick its orbit is.
class BodyWatch {
public:
  /// Collective.
  BodyWatch(Context& context, const Bodies& own, const BodySystem& system);

  /// False for a smooth distribution of many bodies, whose errors affect them all and show in the total
  /// energy.
  bool isOn() const { return bool(first_); }

  /// What a state's `attractors` are at the start, and, on one rank, after a merger. Empty unless it is on.
  const Buffer& firstAttractors() const { return first_; }
  Buffer attractorsOf(const LocalBodies& local) const;

  /// Collective, but the report covers only the local bodies. The state's `drifts` hold each body's
  /// accumulated energy error as a float, and the active bodies' new ones are written to `drifts`. `rates` is
  /// empty for shared steps.
  template <class Field>
  OrbitReport follow(BodyState& state, const BodyStep<Field>& timing, const ActiveBodies& active,
                     const Buffer& ends, const Buffer& drifts, const Buffer& rates, bool mayOverwrite) const;

private:
  Attractor attractorOf(double mass, std::int64_t ordinal, double softeningSquared) const;
  Buffer stepsOfAttractors(const LocalBodies& local, OrbitStep step) const;

  Context& context_;
  const BodySystem& system_;
  double lightMass_ = 0;
  Buffer first_;
};

}  // namespace kinema
