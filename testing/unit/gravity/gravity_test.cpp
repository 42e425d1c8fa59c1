#include <hwy/targets.h>

#include "core/counter_random.h"
#include "core/error.h"
#include "core/thread_pool.h"
#include "gravity/nbody.h"
#include "time/timeline.h"
#include "unit/support/each_device.h"

namespace kinema {
namespace {

Bodies randomBodies(int count) {
  Bodies bodies;
  for (int body = 0; body < count; ++body) {
    CounterRandom random(7, body);
    const auto draw = [&] { return double(float(random.normal())); };
    bodies.motions.push_back({{draw(), draw(), draw()}, {draw(), draw(), draw()}});
    bodies.masses.push_back(float(random.uniform() / count));
  }
  return bodies;
}

template <class Field>
std::vector<Field> fieldsOf(Context& context, const Bodies& bodies, int count, int sourceCount) {
  using Real = typename Field::Real;
  std::vector<typename Field::Body> packed(bodies.count());
  for (int body = 0; body < bodies.count(); ++body) {
    packed[body].position = bodies.motions[body].position.as<Real>();
    packed[body].mass = Real(bodies.masses[body]);
    if constexpr (Field::hasJerk) packed[body].velocity = bodies.motions[body].velocity.as<Real>();
  }
  const Buffer input = context.device().upload(packed);
  const Buffer fields = context.device().allocate<Field>(count);
  const auto* onDevice = input.as<typename Field::Body>();
  DirectSum<Field>().sum(context, {{onDevice, count, true}, onDevice, sourceCount, 0, fields.as<Field>()});
  return valuesOf<Field>(context.device(), fields);
}

/// Newton's law, at the positions that the bodies coast to in `time`.
Vec3d accelerationAfter(double time, const Bodies& bodies, int sourceCount, int target) {
  const auto place = [&](int body) {
    return bodies.motions[body].position + time * bodies.motions[body].velocity;
  };
  Vec3d sum{};
  for (int source = 0; source < sourceCount; ++source) {
    const Vec3d offset = place(source) - place(target);
    if (source != target) sum += (bodies.masses[source] / std::pow(dot(offset, offset), 1.5)) * offset;
  }
  return sum;
}

template <class Field>
void expectNewton(Context& context, int count, int sourceCount) {
  SCOPED_TRACE(concat(count, " bodies, ", sourceCount, " sources, fields of ", sizeof(Field), " bytes"));
  const Bodies bodies = randomBodies(std::max(count, sourceCount));
  const std::vector<Field> fields = fieldsOf<Field>(context, bodies, count, sourceCount);
  const double tolerance = sizeof(typename Field::Real) == 4 ? 1e-5 : 1e-13;
  for (int body = count - 1; body >= 0; body -= 1 + count / 100) {
    const Vec3d expected = accelerationAfter(0, bodies, sourceCount, body);
    ASSERT_LE(largestMagnitude(fields[body].acceleration.template as<double>() - expected),
              tolerance * largestMagnitude(expected));
    if constexpr (Field::hasJerk) {
      const Vec3d jerk = 0.5e6 * (accelerationAfter(1e-6, bodies, sourceCount, body) -
                                  accelerationAfter(-1e-6, bodies, sourceCount, body));
      ASSERT_LE(largestMagnitude(fields[body].jerk.template as<double>() - jerk),
                1e-4 * largestMagnitude(jerk));
    }
  }
}

void expectNewtonInEachField(Context& context, int count, int sourceCount) {
#define KINEMA_EXPECT(Field) expectNewton<Field>(context, count, sourceCount);
  KINEMA_FOR_EACH_GRAVITY_FIELD(KINEMA_EXPECT)
}

class Gravity : public EachDevice {};
KINEMA_ON_EACH_DEVICE(Gravity);

TEST_P(Gravity, RaggedCountsAndTracersObeyNewton) {
  for (const int count : {1, 2, 33, 1025}) expectNewtonInEachField(context(), count, count);
  expectNewtonInEachField(context(), 40, 0);
}

TEST_P(Gravity, MoreThanATileOfSourcesOrALaunchOfTargetsObeyNewton) {
  expectNewtonInEachField(context(), 10, 80001);
  expectNewtonInEachField(context(), 70001, 45);
}

TEST_P(Gravity, PairsThatAreTakenOnceObeyNewtonAndRepeat) {
  if (!device().isGpu()) GTEST_SKIP() << "the CPU takes each pair twice";
  // Even and odd numbers of tiles, full and ragged, with tracers and without.
  for (const auto& [count, sources] : {std::pair{65536, 65536}, {65537, 65537}, {99000, 98001}}) {
    device().pool().takePeakBytes();
    expectNewton<Pull<float>>(context(), count, sources);
    EXPECT_LE(device().pool().takePeakBytes(),
              33.0 * count + DirectSum<Pull<float>>().scratchBytes(device(), count, sources));
    expectNewton<Pull<double>>(context(), count, sources);
  }
  // With one target fewer than the sources, the card takes every pair twice.
  constexpr int count = 70001;
  const Bodies bodies = randomBodies(count);
  const auto once = fieldsOf<Pull<double>>(context(), bodies, count, count);
  const auto again = fieldsOf<Pull<double>>(context(), bodies, count, count);
  const auto twice = fieldsOf<Pull<double>>(context(), bodies, count - 1, count);
  for (int body = 0; body < count - 1; ++body) {
    ASSERT_EQ(largestMagnitude(once[body].acceleration - again[body].acceleration), 0);
    ASSERT_LT(largestMagnitude(once[body].acceleration - twice[body].acceleration), 1e-12);
    ASSERT_NEAR(once[body].potential, twice[body].potential, 1e-12);
  }
}

TEST_P(Gravity, EachSchemeKeepsTheEnergyWithinItsMemoryEstimate) {
  const Bodies bodies = randomBodies(700);
  for (const auto integrator : {BodyIntegrator::Leapfrog, BodyIntegrator::Hermite}) {
    for (const bool usesDouble : {false, true}) {
      NBodySettings settings;
      settings.softening = 0.3;
      settings.integrator = integrator;
      settings.accuracy = 0.2;
      settings.usesDouble = usesDouble;
      device().pool().takePeakBytes();
      const auto solver = NBody::create(context(), bodies, settings);
      Timeline timeline(context(), *solver);
      const double before = solver->output(timeline.stateAt(0)).totals.potentialEnergy;
      const BodyOutput after = solver->output(timeline.stateAt(0.2));
      EXPECT_GT(std::abs(after.totals.potentialEnergy / before - 1), 1e-3);
      EXPECT_LT(after.relativeEnergyError, 1e-5);
      // The slack is for the pool, which rounds up the size of each of a dozen blocks.
      EXPECT_LE(device().pool().takePeakBytes(), NBody::memoryNeed(device(), 700, settings).working + 65536);
    }
  }
}

TEST_P(Gravity, AnAbortIsHeededInsideOneSum) {
  Context aborting(device(), [](double) { return false; });
  EXPECT_THROW(fieldsOf<Pull<float>>(aborting, randomBodies(20000), 20000, 2000), Aborted);
}

TEST(HostGravity, EachInstructionSetObeysNewton) {
  Context context(cpuDevice());
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    expectNewtonInEachField(context, 1100, 1091);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(HostGravity, TheThreadCountChangesNoBit) {
  Context context(cpuDevice());
  const Bodies bodies = randomBodies(3000);
  const auto threaded = fieldsOf<Pull<float>>(context, bodies, 3000, 3000);
  std::vector<Pull<float>> serial;
  // A nested loop runs on one thread.
  parallelFor(2, [&](std::int64_t task) {
    if (task == 0) serial = fieldsOf<Pull<float>>(context, bodies, 3000, 3000);
  });
  for (int body = 0; body < 3000; ++body) {
    ASSERT_EQ(largestMagnitude(threaded[body].acceleration - serial[body].acceleration), 0);
  }
}

}  // namespace
}  // namespace kinema
