// The bodies at one time, in real coordinates: their output, and the checks on their orbits.
#pragma once

#include "gravity/body_output.h"
#include "gravity/planets/asteroid_steps.h"

namespace kinema {

/// The bodies are numbered with the star first, then the planets, then the asteroids.
struct PlanetaryFrame {
  const Motion* heavy;   ///< the star and the planets
  const double* masses;  ///< theirs, without the gravitational constant
  int heavyCount;
  double gravity;
  const Asteroid* asteroids;
  Motion asteroidOrigin;

  KINEMA_HOST_DEVICE double massOf(std::int64_t body) const { return body < heavyCount ? masses[body] : 0; }
  KINEMA_HOST_DEVICE Motion motionOf(std::int64_t body) const {
    return body < heavyCount ? heavy[body] : asteroidOrigin + asteroids[body - heavyCount].motion;
  }
};

/// A body's orbit about all that is nearer to the star than it is.
struct OrbitShape {
  double distance;
  double binding;  ///< one over the semi-major axis; negative for a hyperbola
  /// The nearest that it will come, and how long a whole turn would take at its pace there (Wisdom 2015).
  double nearest;
  double quickestTurn;

  /// `direction` is -1 in a backward run, else 1.
  KINEMA_HOST_DEVICE static OrbitShape of(const PlanetaryFrame& frame, std::int64_t body, double direction) {
    const Motion aboutStar = frame.motionOf(body) - frame.heavy[0];
    double inner = frame.masses[0];
    Motion moment{};
    for (int planet = 1; planet < frame.heavyCount; ++planet) {
      const Motion other = frame.heavy[planet] - frame.heavy[0];
      if (planet == body ||
          dot(other.position, other.position) >= dot(aboutStar.position, aboutStar.position))
        continue;
      inner += frame.masses[planet];
      moment = moment + frame.masses[planet] * other;
    }
    const Motion own = aboutStar - (1 / inner) * moment;
    const double mass = frame.gravity * (inner + frame.massOf(body));
    const double distance = lengthOf(own.position);
    const double binding = 2 / distance - dot(own.velocity, own.velocity) / mass;
    const Vec3d spin = cross(own.position, own.velocity);
    const double latusRectum = dot(spin, spin) / mass;
    const bool isLeaving = binding <= 0 && direction * dot(own.position, own.velocity) > 0;
    const double nearest =
        isLeaving ? distance : latusRectum / (1 + std::sqrt(std::fabs(1 - latusRectum * binding)));
    const double speed = std::sqrt(mass * (2 / nearest - binding));
    return {distance, binding, nearest, 2 * M_PI * nearest / speed};
  }
};

/// How many bodies have some fault, and the one of them with the least `value`.
struct Finding {
  std::int64_t count;
  double value;
  std::int64_t body;
  std::int64_t partner;

  KINEMA_HOST_DEVICE void merge(const Finding& other) {
    if (other.count == 0) return;
    const std::int64_t total = count + other.count;
    if (count == 0 || other.value < value || (other.value == value && other.body < body)) *this = other;
    count = total;
  }
};

struct OrbitSurvey {
  Finding broken;       ///< not finite, or at the very place of its partner
  Finding falling;      ///< straight at the star
  Finding quick;        ///< the value is OrbitShape::quickestTurn
  Finding moons;        ///< bound to its partner
  Finding closePasses;  ///< of asteroids; the value is the time

  KINEMA_HOST_DEVICE void merge(const OrbitSurvey& other) {
    broken.merge(other.broken);
    falling.merge(other.falling);
    quick.merge(other.quick);
    moons.merge(other.moons);
    closePasses.merge(other.closePasses);
  }
};

struct SurveyOrbits {
  using Result = OrbitSurvey;

  PlanetaryFrame frame;
  double direction;
  double slowestQuickTurn;  ///< an orbit counts as quick below this

  KINEMA_HOST_DEVICE Result operator()(std::int64_t body) const {
    // A pericentre this far below the present distance is lost to rounding.
    constexpr double straightFall = 1e-14;
    Result found{};
    const Motion motion = frame.motionOf(body);
    if (!isFinite(dot(motion.position, motion.position) + dot(motion.velocity, motion.velocity))) {
      found.broken = {1, 1, body, body};
      return found;
    }
    if (body == 0) return found;
    for (int other = 0; other < frame.heavyCount; ++other) {
      if (other == body) continue;
      const Motion apart = motion - frame.heavy[other];
      if (dot(apart.position, apart.position) == 0) {
        found.broken = {1, 0, body, other};
        return found;
      }
      if (other > 0 && isMoon(body, other, apart)) found.moons = {1, 0, body, other};
    }
    if (body >= frame.heavyCount) {
      const ClosePass pass = frame.asteroids[body - frame.heavyCount].pass;
      // What became of its orbit after that says nothing more.
      if (pass.planet != 0) {
        found.closePasses = {1, std::fabs(double(pass.time)), body, pass.planet};
        return found;
      }
    }
    const OrbitShape orbit = OrbitShape::of(frame, body, direction);
    if (orbit.nearest <= straightFall * orbit.distance) {
      found.falling = {1, 0, body, 0};
    } else if (orbit.quickestTurn < slowestQuickTurn) {
      found.quick = {1, orbit.quickestTurn, body, 0};
    }
    return found;
  }

  /// Whether the body is bound to a heavier planet, within its Hill radius.
  KINEMA_HOST_DEVICE bool isMoon(std::int64_t body, int planet, const Motion& apart) const {
    const double own = frame.massOf(body);
    if (own > frame.masses[planet] || (own == frame.masses[planet] && body < planet)) return false;
    const double mass = own + frame.masses[planet];
    const double distance = lengthOf(apart.position);
    if (dot(apart.velocity, apart.velocity) * distance >= 2 * frame.gravity * mass) return false;
    const double ratio = distance / lengthOf(frame.heavy[planet].position - frame.heavy[0].position);
    return 3 * frame.masses[0] * ratio * ratio * ratio < mass;
  }
};

/// Sums the field at a body, and exports it at once, so that no list of fields is kept.
template <class Real>
struct ExportPlanetaryFrame {
  using Result = BodyTotals;

  PlanetaryFrame frame;
  ExportBodies<Pull<Real>> write;  ///< with no motions, fields or masses

  KINEMA_HOST_DEVICE Result operator()(std::int64_t body) const {
    const Motion motion = frame.motionOf(body);
    const double mass = frame.massOf(body);
    Pull<double> sum{};
    for (int other = 0; other < frame.heavyCount; ++other) {
      if (other == body) continue;
      const PointMass<double> source{frame.heavy[other].position, frame.gravity * frame.masses[other]};
      const Vec3d offset = source.position - motion.position;
      sum.add({}, source, offset, 1 / lengthOf(offset));
    }
    const Pull<Real> field{sum.acceleration.as<Real>(), Real(sum.potential)};
    ExportBodies<Pull<Real>> one = write;
    one.motions = &motion;
    one.fields = &field;
    one.masses = &mass;
    one.userIndices += body;
    BodyTotals totals = one(0);
    // From the sum in double, since Single's rounding would hide the energy error of these orbits.
    totals.potentialEnergy =
        write.units.mass * mass * write.units.speed * write.units.speed * sum.potential / 2;
    return totals;
  }
};

}  // namespace kinema
