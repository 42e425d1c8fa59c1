#include <hwy/targets.h>

#include <algorithm>
#include <functional>

#include "core/counter_random.h"
#include "core/error.h"
#include "core/thread_pool.h"
#include "gravity/nbody.h"
#include "sources/plummer_sphere.h"
#include "time/timeline.h"
#include "unit/support/each_device.h"

namespace kinema {
namespace {

using Masses = std::vector<PointMass<double>>;
using Placement = std::function<Vec3d(int body, const Vec3d& drawn)>;

/// A Plummer sphere of unequal masses, moved by `place`, that floats hold exactly.
Masses plummer(int count, const Placement& place = {}, int seed = 1) {
  Masses bodies;
  for (int body = 0; body < count; ++body) {
    CounterRandom random(seed, body);
    const Vec3d drawn =
        PlummerSphere::draw(random, PlummerSphere{1, 1, 0.999}.drawRadius(random), 1).position;
    bodies.push_back(
        {(place ? place(body, drawn) : drawn).as<float>().as<double>(), float(2 * random.uniform() / count)});
  }
  return bodies;
}

template <class Real>
Buffer uploadAs(Device& device, const Masses& bodies) {
  std::vector<PointMass<Real>> packed;
  for (const auto& body : bodies) packed.push_back({body.position.as<Real>(), Real(body.mass)});
  return device.upload(packed);
}

struct Setting {
  double angle = defaultOpeningAngle;
  double softening = 0;
  int tracers = 0;  ///< how many of the last bodies are not sources
};

template <class Real>
std::vector<Pull<Real>> treePulls(Context& context, const Masses& bodies, const Setting& setting = {}) {
  const auto count = std::int64_t(bodies.size());
  const Buffer input = uploadAs<Real>(context.device(), bodies);
  const Buffer fields = context.device().allocate<Pull<Real>>(count);
  TreeSum<Real>(setting.angle)
      .sum(context, {{input.as<PointMass<Real>>(), count, true},
                     input.as<PointMass<Real>>(),
                     count - setting.tracers,
                     Real(setting.softening * setting.softening),
                     fields.as<Pull<Real>>()});
  return valuesOf<Pull<Real>>(context.device(), fields);
}

Pull<double> newton(const Masses& sources, int sourceCount, const Vec3d& at, int self, double softening) {
  Pull<double> sum{};
  for (int source = 0; source < sourceCount; ++source) {
    if (source == self) continue;
    const Vec3d offset = sources[source].position - at;
    const double distance = std::sqrt(dot(offset, offset) + softening * softening);
    sum.acceleration += (sources[source].mass / (distance * distance * distance)) * offset;
    sum.potential -= sources[source].mass / distance;
  }
  return sum;
}

double relativeDifference(const Vec3d& found, const Vec3d& exact) {
  const double square = dot(found - exact, found - exact);
  return square == 0 ? 0 : std::sqrt(square / dot(exact, exact));
}

struct Errors {
  double median, percentile99, worst, worstPotential;
};

template <class Real>
Errors errorsOf(Context& context, const Masses& bodies, const Setting& setting = {}) {
  const auto pulls = treePulls<Real>(context, bodies, setting);
  const int count = int(bodies.size());
  std::vector<double> errors;
  double worstPotential = 0;
  for (int body = 0; body < count; body += 1 + count / 700) {
    const auto exact =
        newton(bodies, count - setting.tracers, bodies[body].position, body, setting.softening);
    errors.push_back(relativeDifference(pulls[body].acceleration.template as<double>(), exact.acceleration));
    const double potential = relativeDifference({pulls[body].potential, 0, 0}, {exact.potential, 0, 0});
    EXPECT_FALSE(std::isnan(errors.back() + potential));
    worstPotential = std::max(worstPotential, potential);
  }
  std::sort(errors.begin(), errors.end());
  return {errors[errors.size() / 2], errors[errors.size() * 99 / 100], errors.back(), worstPotential};
}

void expectAccuracy(Context& context, const Masses& bodies, const Setting& setting = {}) {
  for (const Errors& errors :
       {errorsOf<float>(context, bodies, setting), errorsOf<double>(context, bodies, setting)}) {
    EXPECT_LT(errors.median, 1e-3);
    EXPECT_LT(errors.percentile99, 1e-2);
    EXPECT_LT(errors.worstPotential, 2e-3);
  }
}

Bodies atRest(const Masses& masses) {
  Bodies bodies;
  for (const auto& body : masses) {
    bodies.motions.push_back({body.position, {}});
    bodies.masses.push_back(body.mass);
  }
  return bodies;
}

class TreeGravity : public EachDevice {};
KINEMA_ON_EACH_DEVICE(TreeGravity);

TEST_P(TreeGravity, APlummerSphereIsAccurateAtTheDefaultAngle) {
  expectAccuracy(context(), plummer(12000));
  expectAccuracy(context(), plummer(6000), {defaultOpeningAngle, 0.2, 1500});
}

TEST_P(TreeGravity, ATinyAngleCountsEveryPairOnce) {
  for (const int count : {1, 2, 16, 17, 32, 33, 64, 65, 257, 1000}) {
    for (const int tracers : {0, count / 3, count}) {
      SCOPED_TRACE(concat(count, " bodies, ", tracers, " tracers"));
      const Errors errors = errorsOf<double>(context(), plummer(count), {1e-9, 0, tracers});
      EXPECT_LT(errors.worst + errors.worstPotential, 1e-12);
    }
  }
}

TEST_P(TreeGravity, AWalkThatOpensEveryNodeLosesNone) {
  // Enough leaves to fill a warp's list of stretches. One target keeps it quick.
  constexpr int count = 150000;
  const Masses sources = plummer(count);
  const Buffer input = uploadAs<double>(device(), sources);
  const Buffer target = uploadAs<double>(device(), {{{0.1, 0.2, 0.3}, 0}});
  const Buffer field = device().allocate<Pull<double>>(1);
  TreeSum<double>(1e-9).sum(context(), {{target.as<PointMass<double>>(), 1, false},
                                        input.as<PointMass<double>>(),
                                        count,
                                        0,
                                        field.as<Pull<double>>()});
  EXPECT_NEAR(valuesOf<Pull<double>>(device(), field)[0].potential,
              newton(sources, count, {0.1, 0.2, 0.3}, -1, 0).potential, 1e-12);
}

TEST_P(TreeGravity, TheErrorOfAFarClusterFallsAsTheCubeOfItsSize) {
  for (const double softening : {0.0, 1.5}) {
    const auto errorAt = [&](double size) {
      Masses bodies = plummer(200, [=](int, const Vec3d& drawn) {
        return size *
               Vec3d{std::tanh(drawn.x + 0.5), std::tanh(drawn.x + drawn.y), std::tanh(drawn.z - drawn.y)};
      });
      bodies.push_back({{1, 2, -0.7}, 0});
      const Pull<double> found = treePulls<double>(context(), bodies, {1, softening, 1}).back();
      const Pull<double> exact = newton(bodies, 200, bodies.back().position, -1, softening);
      return std::pair(relativeDifference(found.acceleration, exact.acceleration),
                       found.potential - exact.potential);
    };
    EXPECT_NEAR(errorAt(0.001).first / errorAt(0.0005).first, 8, 0.3);
    EXPECT_NEAR(errorAt(0.001).second / errorAt(0.0005).second, 8, 0.3);
  }
}

TEST_P(TreeGravity, DegenerateSetsAreAccurate) {
  const Masses flat = plummer(3000, [](int, const Vec3d& at) { return Vec3d{at.x, 0.3, at.z}; });
  // In sheets and lines the pulls of near neighbours cancel, so the same accuracy takes a smaller angle.
  expectAccuracy(context(), flat, {0.25});
  for (const auto& pull : treePulls<float>(context(), flat)) ASSERT_EQ(pull.acceleration.y, 0);

  const Setting softened{0.25, 1e-3};
  expectAccuracy(context(), plummer(3000, [](int, const Vec3d& at) { return Vec3d{0, at.y, 0}; }), softened);
  expectAccuracy(context(), plummer(700, [](int, const Vec3d&) { return Vec3d{1, 2, 3}; }), {1, 0.1});
  expectAccuracy(context(),
                 plummer(1500,
                         [](int body, const Vec3d&) {
                           return Vec3d{0.1 * (body % 3), 1, 0};
                         }),
                 softened);
}

TEST_P(TreeGravity, AFarOutlierLeavesTheClusterItsTree) {
  const Masses bodies = plummer(6000, [](int body, const Vec3d& at) {
    return body == 0 ? Vec3d{-1e12, 0, 0} : at;
  });
  expectAccuracy(context(), bodies);
  // With the cluster's Morton keys all equal, no node would be far from any group, and the sum would be
  // exact.
  EXPECT_GT(errorsOf<double>(context(), bodies).median, 1e-5);
}

TEST_P(TreeGravity, ALopsidedTreeIsAccurateWithinItsMemory) {
  // Chains that close in on a lattice's points, in which each body splits off alone.
  Masses bodies;
  for (int body = 0; body < 6000; ++body) {
    const int chain = body / 60;
    Vec3d position{double(chain % 8), double(chain / 8 % 8), double(chain >> 6)};
    position[body % 3] += std::ldexp(1.0, -2 - body % 60 / 3);
    bodies.push_back({position, 1});
  }
  expectAccuracy(context(), bodies);
  device().pool().takePeakBytes();
  treePulls<double>(context(), bodies);
  EXPECT_LE(device().pool().takePeakBytes(),
            64 * 6000 + TreeSum<double>(1).scratchBytes(device(), 6000, 6000) + 65536);
}

TEST_P(TreeGravity, TheSampledErrorIsNearTheTrueOne) {
  Masses masses = plummer(6000);
  for (int body = 4000; body < 6000; ++body) masses[body].mass = 0;
  NBodySettings settings;
  settings.method = ForceMethod::Tree;
  for (const double angle : {0.4, 0.9}) {
    settings.openingAngle = angle;
    const auto solver = NBody::create(context(), atRest(masses), settings);
    const ForceError sampled = solver->forceError(solver->initialState());
    const Errors errors = errorsOf<float>(context(), masses, {angle, 0, 2000});
    EXPECT_NEAR(sampled.median / errors.median, 1, 0.25);
    EXPECT_NEAR(std::log2(sampled.percentile99 / errors.percentile99), 0, 1);
  }
}

TEST_P(TreeGravity, ARunHoldsAtMost200BytesABody) {
  constexpr int count = 40000;
  NBodySettings settings;
  settings.method = ForceMethod::Tree;
  settings.openingAngle = 1;
  settings.softening = 0.1;
  settings.timeStep = 0.01;
  device().pool().takePeakBytes();
  const auto solver = NBody::create(context(), atRest(plummer(count)), settings);
  Timeline timeline(context(), *solver);
  for (const double time : {0.015, 0.0}) {
    const State state = timeline.stateAt(time);
    solver->forceError(state);
    solver->output(state);
  }
  const std::size_t peak = device().pool().takePeakBytes();
  // On a card, the direct sum that samples the force error takes about 2 MiB, which is negligible only with
  // millions of bodies.
  EXPECT_LE(peak,
            200 * count + DirectSum<Pull<float>>().scratchBytes(device(), ForceError::mostSamples, count));
  EXPECT_LE(peak, 1.02 * NBody::memoryNeed(device(), count, settings).working);
}

TEST_P(TreeGravity, ASumRepeatsBitForBitOnOneThread) {
  const Masses bodies = plummer(40000);
  const auto threaded = treePulls<float>(context(), bodies, {1});
  std::vector<Pull<float>> serial;
  // A nested loop runs on one thread.
  parallelFor(2, [&](std::int64_t task) {
    if (task == 0) serial = treePulls<float>(context(), bodies, {1});
  });
  for (std::size_t body = 0; body < bodies.size(); ++body) {
    ASSERT_EQ(largestMagnitude(threaded[body].acceleration - serial[body].acceleration), 0);
  }
}

TEST_P(TreeGravity, AnAbortIsHeededInsideOneSum) {
  Context aborting(device(), [](double) { return false; });
  EXPECT_THROW(treePulls<float>(aborting, plummer(2000)), Aborted);
}

TEST(HostTreeGravity, EachInstructionSetIsAccurate) {
  Context context(cpuDevice());
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    expectAccuracy(context, plummer(3000), {defaultOpeningAngle, 0, 9});
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace
}  // namespace kinema
