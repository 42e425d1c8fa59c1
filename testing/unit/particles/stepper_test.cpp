// The stepper with a flow that is not on a grid, and with a motion law other than a tracer's.
#include <gtest/gtest.h>

#include "particles/particle_steps.h"
#include "particles/tracer_motion.h"

namespace kinema {
namespace {

/// Turns about the z axis at one radian a unit of time, above a floor at z = -1. It is all one cell.
struct Whirl {
  using Scalar = double;
  using Cell = int;
  using P = Particle<double, int>;

  static bool hasSolids() { return false; }
  static bool isSolid(const P&) { return false; }
  static double inCells(const P&, const Vec3d& move) { return largestMagnitude(move); }

  static Vec3d velocityAfter(const P& p, const Vec3d& move, double, const Vec3d&) {
    return {-(p.offset.y + move.y), p.offset.x + move.x, 0};
  }

  static Arrival<double> travel(P& p, const Vec3d& move, double) {
    const bool lands = p.offset.z + move.z < -1;
    const double fraction = lands ? (-1 - p.offset.z) / move.z : 1;
    p.offset += fraction * move;
    return {lands ? ParticleStatus::LeftDomain : ParticleStatus::Moving, fraction};
  }
};

/// A tracer that also sinks at a speed of 0.5.
struct Sinking : TracerMotion<double> {
  Vec3d displacement(const Whirl& flow, const FlowClock<double>& clock, const Whirl::P& p, double elapsed,
                     double step, Vec3d& error) const {
    return TracerMotion::displacement(flow, clock, p, elapsed, step, error) + Vec3d{0, 0, -0.5 * step};
  }
};

template <class MotionLaw>
Whirl::P after(double duration) {
  ParticleStepper<Whirl, MotionLaw> stepper{};
  stepper.motion.tableau = tableauOf<double>(ParticleIntegrator::Rk45);
  stepper.motion.direction = 1;
  stepper.releases.seedCount = 1;
  stepper.tolerance = 1e-10;
  return stepper.drift({0, 0, {1, 0, 0}, 0}, 0, duration);
}

TEST(ParticleStepper, FollowsAnyFlow) {
  const Whirl::P p = after<TracerMotion<double>>(3);
  EXPECT_TRUE(p.moves());
  EXPECT_NEAR(p.offset.x, std::cos(3), 1e-8);
  EXPECT_NEAR(p.offset.y, std::sin(3), 1e-8);
}

TEST(ParticleStepper, FollowsAnyMotionLaw) {
  const Whirl::P p = after<Sinking>(3);
  EXPECT_EQ(p.status(), ParticleStatus::LeftDomain);
  EXPECT_NEAR(p.ageAtStop, 2, 1e-12);
  // The last move is straight, and at most 1/32 long on each axis, so it cuts the circle by under 1/4096.
  EXPECT_NEAR(p.offset.x, std::cos(2), 1. / 4096);
  EXPECT_NEAR(p.offset.y, std::sin(2), 1. / 4096);
}

}  // namespace
}  // namespace kinema
