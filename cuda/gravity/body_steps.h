// The work on one body around a force evaluation. A field with a jerk gives the fourth-order Hermite
// scheme, and one without gives kick-drift-kick leapfrog.
#pragma once

#include <cstdint>

#include "gravity/forces/gravity.h"

namespace kinema {

/// Double in either precision, so that small steps are not lost to rounding. The cost is negligible beside
/// the force sum.
struct Motion {
  Vec3d position;
  Vec3d velocity;
};

/// One step's inputs. With no `fields` yet, the bodies stay where they are.
template <class Field>
struct BodyStep {
  const Motion* motions;
  const Field* fields;
  double length;  ///< negative in a backward run

  KINEMA_HOST_DEVICE Motion predict(std::int64_t body) const {
    const Motion start = motions[body];
    if (fields == nullptr) return start;
    const Vec3d acceleration = fields[body].acceleration.template as<double>();
    Motion end{start.position + length * (start.velocity + (length / 2) * acceleration),
               start.velocity + length * acceleration};
    if constexpr (Field::hasJerk) {
      const Vec3d gain = (length * length / 2) * fields[body].jerk.template as<double>();
      end.position += (length / 3) * gain;
      end.velocity += gain;
    }
    return end;
  }

  KINEMA_HOST_DEVICE Motion correct(std::int64_t body, const Field& endField) const {
    const Motion start = motions[body];
    if (fields == nullptr) return start;
    const Vec3d before = fields[body].acceleration.template as<double>();
    const Vec3d after = endField.acceleration.template as<double>();
    Vec3d velocity = start.velocity + (length / 2) * (before + after);
    if constexpr (Field::hasJerk) {
      const double weight = length * length / 12;
      velocity += weight * (fields[body].jerk.template as<double>() - endField.jerk.template as<double>());
      return {start.position + ((length / 2) * (start.velocity + velocity) + weight * (before - after)),
              velocity};
    } else {
      return {predict(body).position, velocity};
    }
  }
};

/// Writes the bodies as the force evaluation reads them: at the end of the step, relative to `centre`.
template <class Field>
struct PredictBodies {
  BodyStep<Field> step;
  const double* masses;
  double gravity;
  Motion centre;
  typename Field::Body* bodies;

  KINEMA_HOST_DEVICE void operator()(std::int64_t body) const {
    using Real = typename Field::Real;
    const Motion motion = step.predict(body);
    typename Field::Body packed{};
    packed.position = (motion.position - centre.position).template as<Real>();
    packed.mass = Real(gravity * masses[body]);
    if constexpr (Field::hasJerk) packed.velocity = (motion.velocity - centre.velocity).template as<Real>();
    bodies[body] = packed;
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

/// Finishes the step, and finds what limits the next.
template <class Field>
struct CorrectBodies {
  using Result = QuickestBody;

  BodyStep<Field> step;
  const Field* endFields;
  Vec3d centreVelocity;
  double totalMass;  ///< times the gravitational constant
  Motion* ends;
  const std::uint32_t* ordinals;  ///< to name the body in the result; if null, its index

  KINEMA_HOST_DEVICE Result operator()(std::int64_t index) const {
    const Field field = endFields[index];
    const Motion end = step.correct(index, field);
    ends[index] = end;
    const std::int64_t body = ordinals != nullptr ? ordinals[index] : index;
    const Vec3d acceleration = field.acceleration.template as<double>();
    const double pull = std::sqrt(dot(acceleration, acceleration));
    const double depth = -double(field.potential);
    if (!isFinite(pull + depth)) return {infinity<double>, body};
    if constexpr (Field::hasJerk) {
      if (!isFinite(field.jerk.x + field.jerk.y + field.jerk.z)) return {infinity<double>, body};
      return {std::sqrt(double(field.rateSquared)), body};
    } else {
      if (depth == 0) return {0, body};
      // The rate is a speed over a distance, estimated from the field alone, so that the pair loop pays
      // nothing for it. Near a single attractor, depth / pull and totalMass / depth are both the distance to
      // it; the second still holds where pulls cancel.
      const Vec3d velocity = end.velocity - centreVelocity;
      return {std::sqrt(depth + dot(velocity, velocity)) * larger(pull / depth, depth / totalMass), body};
    }
  }
};

}  // namespace kinema
