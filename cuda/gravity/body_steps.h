// The work on one body around a force evaluation. A field with a jerk gives the fourth-order Hermite
// scheme, and one without gives kick-drift-kick leapfrog.
#pragma once

#include <cstdint>
#include <cstring>

#include "gravity/external/external_pull.h"
#include "gravity/forces/gravity.h"

namespace kinema {

/// Double in either precision, so that small steps are not lost to rounding. The cost is negligible beside
/// the force sum.
struct Motion {
  Vec3d position;
  Vec3d velocity;
};

/// The bodies that a step moves. With individual steps, the others are only predicted.
struct ActiveBodies {
  /// The active sources, then the other sources, then the active tracers. Null if all are active.
  const std::int32_t* order;
  std::int64_t sources;
  std::int64_t tracers;
  std::int64_t sourceCount;  ///< active or not

  KINEMA_HOST_DEVICE std::int64_t count() const { return sources + tracers; }
  KINEMA_HOST_DEVICE std::int64_t slotOf(std::int64_t n) const {
    return n < sources ? n : sourceCount + n - sources;
  }
  KINEMA_HOST_DEVICE std::int64_t bodyAt(std::int64_t n) const {
    return order != nullptr ? order[slotOf(n)] : n;
  }
};

/// One step's inputs. With no `fields` yet, the bodies stay where they are.
template <class Field>
struct BodyStep {
  const Motion* motions;
  const Field* fields;
  double sharedLength;  ///< from the state's own time; negative in a backward run
  /// With individual steps: each one's length and the state's time on the clock, and the length of the
  /// clock's unit.
  const float* steps = nullptr;
  double clock = 0;
  double clockUnit = 0;

  /// When the body last moved, on the clock.
  KINEMA_HOST_DEVICE double startOf(std::int64_t body) const {
    if (steps == nullptr) return clock;
    // The step is a power of two, so negating its exponent saves a division.
    std::uint32_t bits = 0;
    std::memcpy(&bits, steps + body, sizeof bits);
    bits = 0x7F000000U - bits;
    float inverse = 0;
    std::memcpy(&inverse, &bits, sizeof bits);
    return std::floor(clock * inverse) * steps[body];
  }
  KINEMA_HOST_DEVICE double lengthOf(std::int64_t body) const {
    return sharedLength + clockUnit * (clock - startOf(body));
  }

  KINEMA_HOST_DEVICE Motion predict(std::int64_t body, double length) const {
    const Motion start = motions[body];
    if (fields == nullptr) return start;
    const Vec3d acceleration = fields[body].acceleration.template as<double>();
    Motion end{start.position + length * (start.velocity + (length / 2) * acceleration),
               start.velocity + length * acceleration};
    if constexpr (Field::hasJerk) {
      const Vec3d gain = (length * length / 2) * fields[body].jerk.template as<double>();
      end.position += (length * (1.0 / 3)) * gain;
      end.velocity += gain;
    }
    return end;
  }

  KINEMA_HOST_DEVICE Motion correct(std::int64_t body, const Field& endField) const {
    const Motion start = motions[body];
    if (fields == nullptr) return start;
    const double length = lengthOf(body);
    const Vec3d before = fields[body].acceleration.template as<double>();
    const Vec3d after = endField.acceleration.template as<double>();
    Vec3d velocity = start.velocity + (length / 2) * (before + after);
    if constexpr (Field::hasJerk) {
      const double weight = length * length / 12;
      velocity += weight * (fields[body].jerk.template as<double>() - endField.jerk.template as<double>());
      return {start.position + ((length / 2) * (start.velocity + velocity) + weight * (before - after)),
              velocity};
    } else {
      return {predict(body, length).position, velocity};
    }
  }
};

/// Writes the bodies as the force evaluation reads them: at the end of the step, relative to `centre`.
template <class Field>
struct PredictBodies {
  using Real = typename Field::Real;

  BodyStep<Field> step;
  const std::int32_t* order;  ///< the body for each place; if null, their own order
  const double* masses;
  const double* softenings;  ///< may be null
  double gravity;
  Motion centre;
  typename Field::Body* bodies;
  Real* packedSoftenings;

  KINEMA_HOST_DEVICE void operator()(std::int64_t slot) const {
    const std::int64_t body = order != nullptr ? order[slot] : slot;
    const Motion motion = step.predict(body, step.lengthOf(body));
    typename Field::Body& packed = bodies[slot];
    packed.position = (motion.position - centre.position).template as<Real>();
    packed.mass = Real(gravity * masses[body]);
    if constexpr (Field::hasJerk) packed.velocity = (motion.velocity - centre.velocity).template as<Real>();
    if (softenings != nullptr) packedSoftenings[slot] = Real(softenings[body]);
  }
};

template <class Field>
struct PredictMotions {
  BodyStep<Field> step;
  ActiveBodies active;
  Motion* motions;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    const std::int64_t body = active.bodyAt(n);
    motions[n] = step.predict(body, step.lengthOf(body));
  }
};

/// Adds the fields of further sources to the totals.
template <class Field>
struct MergeFields {
  const Field* parts;
  Field* totals;

  KINEMA_HOST_DEVICE void operator()(std::int64_t body) const { totals[body].merge(parts[body]); }
};

/// The body whose surroundings change fastest, which limits the step. A tie goes to the lowest ordinal.
struct QuickestBody {
  double rate;  ///< infinite if its field is not finite
  std::int64_t body;

  KINEMA_HOST_DEVICE void merge(const QuickestBody& other) {
    if (other.rate > rate || (other.rate == rate && other.body < body)) *this = other;
  }
};

struct StepSums {
  QuickestBody quickest;
  double work;         ///< that a changing potential has done
  QuickestBody worst;  ///< here `rate` is the relative error of an orbit's energy in the potential
  /// The rate is 1 if the potential is not finite at a body.
  QuickestBody singular;
  Vec3d singularPlace;

  KINEMA_HOST_DEVICE void merge(const StepSums& other) {
    quickest.merge(other.quickest);
    work += other.work;
    worst.merge(other.worst);
    singular.merge(other.singular);
    if (other.singular.rate > 0 && singular.body == other.singular.body) singularPlace = other.singularPlace;
  }
};

/// Finishes the step, and finds what limits the next. What is for the step's end is indexed as the active
/// bodies are.
template <class Field>
struct CorrectBodies {
  using Result = StepSums;

  BodyStep<Field> step;
  ActiveBodies active;
  Field* endFields = nullptr;  ///< a potential's pull is added to them, but not its depth
  Vec3d centreVelocity{};
  double totalMass = 0;                     ///< times the gravitational constant
  const std::uint32_t* ordinals = nullptr;  ///< to name the body in the result; if null, its index
  /// With a potential. `ends` then holds the predicted motions.
  const ExternalPull<typename Field::Real>* pulls = nullptr;
  const double* masses = nullptr;
  const OrbitEnergy* startEnergies = nullptr;  ///< null before the first sum
  OrbitEnergy* endEnergies = nullptr;
  Motion* ends = nullptr;
  float* rates = nullptr;  ///< may be null

  KINEMA_HOST_DEVICE Result operator()(std::int64_t n) const {
    const std::int64_t index = active.bodyAt(n);
    const std::int64_t body = ordinals != nullptr ? ordinals[index] : index;
    const Field mutual = endFields[n];
    Field field = mutual;
    Result result{{0, body}, 0, {}, {}, {}};
    if (pulls != nullptr) {
      const auto pull = pulls[n];
      field.acceleration += pull.acceleration;
      if constexpr (Field::hasJerk) field.jerk += pull.jerk;
      endFields[n] = field;
      result.quickest.rate = pull.rate;
      const Vec3d acceleration = pull.acceleration.template as<double>();
      if (!isFinite(dot(acceleration, acceleration) + pull.potential + pull.rate))
        result = {{infinity<double>, body}, 0, {}, {1, body}, ends[n].position};
    }
    const Motion end = step.correct(index, field);
    ends[n] = end;
    if (pulls != nullptr) {
      result.worst = {followEnergy(n, mutual, end.velocity), body};
      if (startEnergies != nullptr)
        result.work =
            masses[index] * step.lengthOf(index) * (startEnergies[index].power + endEnergies[n].power) / 2;
    }
    result.quickest.rate = larger(result.quickest.rate, rateIn(mutual, end));
    if (rates != nullptr) rates[n] = float(result.quickest.rate);
    return result;
  }

private:
  /// The relative error of the body's energy in the potential. It is judged only while the potential's pull
  /// is far the stronger, since the work of the others is only sampled.
  KINEMA_HOST_DEVICE double followEnergy(std::int64_t n, const Field& mutual, const Vec3d& velocity) const {
    const auto pull = pulls[n];
    const Vec3d inner = mutual.acceleration.template as<double>();
    const Vec3d outer = pull.acceleration.template as<double>();
    const double kinetic = dot(velocity, velocity) / 2;
    const double energy = kinetic + pull.potential;
    OrbitEnergy& end = endEnergies[n];
    end = {float(pull.power), float(dot(velocity, inner)), float(energy), 0};
    if (startEnergies == nullptr || 100 * dot(inner, inner) >= dot(outer, outer)) return 0;
    const std::int64_t index = active.bodyAt(n);
    const OrbitEnergy start = startEnergies[index];
    const double gained = start.gained + step.lengthOf(index) *
                                             (start.power + start.mutualPower + end.power + end.mutualPower) /
                                             2;
    end.first = start.first;
    end.gained = float(gained);
    // The second term is the square of a circular speed, for a body that is at rest for a moment.
    const double scale = kinetic + dot(outer, outer) / (double(pull.rate) * pull.rate) + std::abs(gained) +
                         1e-4 * std::abs(energy);
    const double error = std::abs(energy - start.first - gained) / scale;
    return isFinite(error) ? error : 0;
  }

  /// Infinite if the field is not finite.
  KINEMA_HOST_DEVICE double rateIn(const Field& field, const Motion& end) const {
    const Vec3d acceleration = field.acceleration.template as<double>();
    const double pull = std::sqrt(dot(acceleration, acceleration));
    const double depth = -double(field.potential);
    if (!isFinite(pull + depth)) return infinity<double>;
    if constexpr (Field::hasJerk) {
      return isFinite(field.jerk.x + field.jerk.y + field.jerk.z) ? std::sqrt(double(field.rateSquared))
                                                                  : infinity<double>;
    } else {
      if (depth == 0) return 0;
      // The rate is a speed over a distance, estimated from the field alone, so that the pair loop pays
      // nothing for it. Near a single attractor, depth / pull and totalMass / depth are both the distance to
      // it; the second still holds where pulls cancel.
      const Vec3d velocity = end.velocity - centreVelocity;
      return std::sqrt(depth + dot(velocity, velocity)) * larger(pull / depth, depth / totalMass);
    }
  }
};

}  // namespace kinema
