// A typed potential: its derivatives, its tracers on several ranks, their memory, and the source of its
// kernels.
#include "core/counter_random.h"
#include "core/devices/nvrtc.h"
#include "core/rank_lists.h"
#include "equations/compiled_module.h"
#include "gravity/external/external_field.h"
#include "gravity/external/potential_formula.h"
#include "gravity/external/row_kernel_source.h"
#include "gravity/external/tracer_orbits.h"
#include "gravity/external/tracer_programs.h"
#include "time/timeline.h"
#include "unit/support/each_device.h"
#include "unit/support/thread_ranks.h"

namespace kinema {
namespace {

constexpr const char* halo = "r = sqrt(x^2 + y^2 + z^2)\nphi = -ln(1 + r)/r";

NBodySettings settingsFor(const char* text, BodyIntegrator integrator = BodyIntegrator::Leapfrog,
                          BodyStepping stepping = BodyStepping::Shared) {
  NBodySettings settings;
  settings.potential = parsePotential(text);
  settings.integrator = integrator;
  settings.stepping = stepping;
  return settings;
}

std::vector<NBodySettings> eachMethod(const char* text) {
  std::vector<NBodySettings> all;
  for (const BodyIntegrator integrator : {BodyIntegrator::Leapfrog, BodyIntegrator::Hermite}) {
    for (const BodyStepping stepping : {BodyStepping::Shared, BodyStepping::Individual})
      all.push_back(settingsFor(text, integrator, stepping));
  }
  return all;
}

Bodies scatteredTracers(std::int64_t first, std::int64_t end) {
  Bodies bodies;
  for (std::int64_t body = first; body < end; ++body) {
    CounterRandom random(5, body);
    const auto draw = [&] { return random.uniform() - 0.5; };
    bodies.motions.push_back({{2 + 3 * draw(), draw(), draw()}, {draw(), 0.4 + draw() / 2, draw()}});
    bodies.masses.push_back(0);
  }
  return bodies;
}

std::vector<float> positionsAt(Context& context, const Bodies& bodies, const NBodySettings& settings,
                               double time) {
  const auto solver = makeTracerOrbits(context, bodies, settings);
  solver->planFor(time);
  return valuesOf<float>(context.device(),
                         solver->output(Timeline(context, *solver).stateAt(time)).positions);
}

class ExternalPotential : public EachDevice {
protected:
  template <class Real>
  ExternalPull<Real> pullAt(const char* text, const Motion& motion, double time = 0,
                            const BodyUnits& units = {}) {
    const Buffer motions = device().upload(std::vector{motion});
    const ExternalField<Real> field(context(), settingsFor(text), units);
    return valuesOf<ExternalPull<Real>>(device(), field.pullsAt(motions.as<Motion>(), 1, time)).front();
  }
};

TEST_P(ExternalPotential, GivesEachPartInTheSolversUnits) {
  // In the user's units the body is at (5, 4, 0) with the velocity (0, 8, 16), and the unit of time is 1/4.
  const auto pull = pullAt<float>("phi = t*x^2*y + z", {{2, 2, 0}, {0, 1, 2}}, 3, {{1, 0, 0}, 2, 8, 1});
  EXPECT_EQ(pull.potential, 300.0F / 64);
  EXPECT_EQ(pull.power, 100.0F / 256);
  EXPECT_EQ(lengthOf(pull.acceleration - Vec3<float>{-120.0F / 32, -75.0F / 32, -1.0F / 32}), 0);
  EXPECT_EQ(lengthOf(pull.jerk - Vec3<float>{-280.0F / 128, -25.0F / 128, 0}), 0);
}

TEST_P(ExternalPotential, TheRateOfACircleIsAboutItsAngularSpeed) {
  EXPECT_NEAR(pullAt<double>(halo, {{3, 0, 0}, {0, 0.460541, 0}}).rate / (0.460541 / 3), 1, 0.1);
}

TEST_P(ExternalPotential, TheHalosPullDoesNotCancelNearItsCentre) {
  EXPECT_NEAR(pullAt<float>(halo, {{1e-9, 0, 0}, {}}).acceleration.x, -0.5, 1e-6);
}

TEST_P(ExternalPotential, TheJerkAtASmoothCentreIsItsLimit) {
  const auto pull = pullAt<double>("r = sqrt(x^2 + y^2 + z^2)\nphi = -1/sqrt(1 + r^2)", {{}, {1, 2, 3}});
  EXPECT_EQ(lengthOf(pull.acceleration), 0);
  EXPECT_LT(lengthOf(pull.jerk + Vec3d{1, 2, 3}), 1e-14);
}

TEST_P(ExternalPotential, TracersAgreeWithTheCpus) {
  if (!device().isGpu()) GTEST_SKIP() << "this is the CPU";
  Context onCpu(cpuDevice());
  const Bodies bodies = scatteredTracers(0, 200000);
  for (const NBodySettings& settings : eachMethod(halo)) {
    const std::vector<float> found = positionsAt(context(), bodies, settings, 3.3);
    const std::vector<float> expected = positionsAt(onCpu, bodies, settings, 3.3);
    for (std::size_t n = 0; n < found.size(); ++n) ASSERT_NEAR(found[n], expected[n], 1e-5) << n;
  }
}

TEST_P(ExternalPotential, TracersKeepToTheirMemory) {
  constexpr int count = 1 << 18;
  const Bodies bodies = scatteredTracers(0, count);
  for (const BodyStepping stepping : {BodyStepping::Shared, BodyStepping::Individual}) {
    const NBodySettings settings = settingsFor("phi = x^2/2", BodyIntegrator::Hermite, stepping);
    const std::size_t before = device().pool().usedBytes();
    device().pool().takePeakBytes();
    positionsAt(context(), bodies, settings, 0.2);
    const auto peak = double(device().pool().takePeakBytes() - before);
    EXPECT_LE(peak, 240.0 * count);
    EXPECT_LE(peak, 1.02 * tracerOrbitsMemoryNeed(device(), count, settings).working);
  }
}

KINEMA_ON_EACH_DEVICE(ExternalPotential);

TEST(TracerRanks, GiveTheBitsOfOneRank) {
  const std::int64_t starts[] = {0, 3, 3, 300};
  for (const NBodySettings& settings : eachMethod(halo)) {
    Context alone(cpuDevice());
    const std::vector<float> expected = positionsAt(alone, scatteredTracers(0, 300), settings, 7.3);
    const auto failures = ThreadRanks::run(3, [&](Ranks& ranks) {
      Context context(cpuDevice(), {}, ranks);
      const Bodies own = scatteredTracers(starts[ranks.rank()], starts[ranks.rank() + 1]);
      EXPECT_EQ(joinLists(ranks, positionsAt(context, own, settings, 7.3)), expected);
    });
    EXPECT_EQ(failures, std::vector<std::string>(3));
  }
}

TEST(TracerRanks, AnErrorNamesTheBodyAmongAll) {
  const auto failures = ThreadRanks::run(2, [&](Ranks& ranks) {
    Context context(cpuDevice(), {}, ranks);
    Bodies own = scatteredTracers(0, 4);
    if (ranks.rank() == 1) own.motions[2] = {};
    positionsAt(context, own, settingsFor(halo), 1);
  });
  for (const std::string& failure : failures)
    EXPECT_NE(failure.find("at body 6,"), std::string::npos) << failure;
}

TEST(PotentialSource, DependsOnNeitherNumbersNorNames) {
  const auto sourceOf = [](const char* text) {
    return rowKernelSource(external::strideProgram(settingsFor(text)));
  };
  const std::string source = sourceOf("k = 3\nphi = k*ln(1 + x^2)");
  EXPECT_EQ(sourceOf("secret = 7 # }\nphi = secret*ln(5 + x^2)"), source);
  EXPECT_NE(sourceOf("k = 3\nphi = k*ln(1 + y^2)"), source);
}

#ifdef KINEMA_WITH_CUDA

TEST(PotentialSource, CompilesWithoutACard) {
  if (const std::string reason = device::whyNoCompiler(); !reason.empty()) GTEST_SKIP() << reason;
  const NBodySettings shared = settingsFor("phi = t*x^2");
  const NBodySettings individual =
      settingsFor("phi = x^2", BodyIntegrator::Hermite, BodyStepping::Individual);
  for (const external::RowProgram& program :
       {external::startProgram(individual), external::strideProgram(individual),
        external::strideProgram(shared)})
    EXPECT_FALSE(compileWithNvrtc(rowKernelSource(program), 0, 90).empty());
}

#endif

}  // namespace
}  // namespace kinema
