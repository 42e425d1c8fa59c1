// NBody on several ranks, which are threads that share the device.
#include <algorithm>
#include <numeric>

#include "core/rank_lists.h"
#include "gravity/nbody.h"
#include "gravity/ranks/morton_split.h"
#include "sources/plummer_sphere.h"
#include "time/timeline.h"
#include "unit/support/each_device.h"
#include "unit/support/thread_ranks.h"

namespace kinema {
namespace {

/// A Plummer sphere in which every fourth body is a tracer.
Bodies cluster(int count) {
  const PlummerSphere sphere{1, 1, 0.999};
  Bodies bodies;
  for (int body = 0; body < count; ++body) {
    CounterRandom random(1, body);
    const double radius = sphere.drawRadius(random);
    bodies.motions.push_back(PlummerSphere::draw(random, radius, sphere.ownDispersionSquared(radius)));
    bodies.masses.push_back(body % 4 == 1 ? 0 : 4.0 / 3 / count);
  }
  return bodies;
}

/// This rank's part of the bodies. The first rank has none, unless it is alone.
Bodies pieceOf(const Bodies& all, const Ranks& ranks) {
  if (ranks.isAlone()) return all;
  const std::int64_t begin = evenPartStart(all.count(), std::max(ranks.rank() - 1, 0), ranks.size() - 1);
  const std::int64_t end = evenPartStart(all.count(), ranks.rank(), ranks.size() - 1);
  return {{all.motions.begin() + begin, all.motions.begin() + end},
          {all.masses.begin() + begin, all.masses.begin() + end}};
}

struct Outcome {
  std::vector<Vec3d> accelerations;
  ForceError sampled;
  std::int64_t steps = 0;
  double bytesPerStep = 0;
  double mostBodiesPerRank = 0;
};

template <class Real>
Outcome runOn(Device& device, int rankCount, const Bodies& bodies, NBodySettings settings, double time) {
  settings.usesDouble = std::is_same_v<Real, double>;
  Outcome outcome;
  const std::vector<std::string> failures = ThreadRanks::run(rankCount, [&](Ranks& ranks) {
    Context context(device, {}, ranks);
    const auto solver = NBody::create(context, pieceOf(bodies, ranks), settings);
    solver->initialState();
    const std::size_t sentBefore = ranks.bytesSent();
    const State state = Timeline(context, *solver).stateAt(time);
    Outcome own;
    own.steps = state.steps;
    own.bytesPerStep = ranks.sum(double(ranks.bytesSent() - sentBefore)) / std::max(double(state.steps), 1.0);
    if (time > 0) own.mostBodiesPerRank = ranks.largest(double(state.buffers[0].bytes()) / sizeof(Motion));
    own.sampled = solver->forceError(state);
    const BodyOutput output = solver->output(state);
    for (const auto& found : joinLists(ranks, valuesOf<Vec3<Real>>(*output.device, output.accelerations)))
      own.accelerations.push_back(found.template as<double>());
    if (ranks.rank() == 0) outcome = own;
  });
  EXPECT_EQ(failures, std::vector<std::string>(rankCount));
  return outcome;
}

/// The relative difference in each body's acceleration, ascending.
std::vector<double> differences(const Outcome& found, const Outcome& exact) {
  std::vector<double> all(exact.accelerations.size());
  for (std::size_t body = 0; body < all.size(); ++body) {
    const Vec3d& expected = exact.accelerations[body];
    const Vec3d offset = found.accelerations.at(body) - expected;
    all[body] = std::sqrt(dot(offset, offset) / dot(expected, expected));
    if (isNan(all[body])) all[body] = infinity<double>;
  }
  std::sort(all.begin(), all.end());
  return all;
}

NBodySettings settingsFor(ForceMethod method, double softening = 0.1) {
  NBodySettings settings;
  settings.method = method;
  settings.softening = softening;
  settings.timeStep = 0.01;
  return settings;
}

class DistributedBodies : public EachDevice {};
KINEMA_ON_EACH_DEVICE(DistributedBodies);

TEST_P(DistributedBodies, TheRingGivesOneRanksResult) {
  for (const BodyIntegrator integrator : {BodyIntegrator::Leapfrog, BodyIntegrator::Hermite}) {
    for (const auto& [count, ranks] : {std::pair{3, 5}, {301, 2}, {301, 3}}) {
      NBodySettings settings = settingsFor(ForceMethod::Direct);
      settings.integrator = integrator;
      const Outcome alone = runOn<double>(device(), 1, cluster(count), settings, 0.025);
      const Outcome shared = runOn<double>(device(), ranks, cluster(count), settings, 0.025);
      EXPECT_LT(differences(shared, alone).back(), 1e-12);
      EXPECT_EQ(shared.steps, alone.steps);
      EXPECT_LT(shared.mostBodiesPerRank, double(count) / ranks + 2);
    }
  }
}

TEST_P(DistributedBodies, TheTreeMeetsTheBoundsThatItDoesOnOneRank) {
  const Bodies bodies = cluster(3000);
  const Outcome exact = runOn<double>(device(), 1, bodies, settingsFor(ForceMethod::Direct), 0.055);
  const NBodySettings tree = settingsFor(ForceMethod::Tree);
  for (const Outcome& shared :
       {runOn<float>(device(), 2, bodies, tree, 0.055), runOn<double>(device(), 5, bodies, tree, 0.055)}) {
    const std::vector<double> errors = differences(shared, exact);
    EXPECT_LT(errors[1500], 1e-3);
    EXPECT_LT(errors[2970], 1e-2);
    EXPECT_LT(errors.back(), 0.02);
    EXPECT_NEAR(shared.sampled.median / errors[1500], 1, 0.2);
  }
}

TEST_P(DistributedBodies, ATreeThatOpensEverythingMissesNoBody) {
  NBodySettings tree = settingsFor(ForceMethod::Tree, 0);
  tree.openingAngle = 1e-6;
  for (const int count : {3, 500}) {
    const Outcome exact = runOn<double>(device(), 1, cluster(count), settingsFor(ForceMethod::Direct, 0), 0);
    const Outcome shared = runOn<double>(device(), 4, cluster(count), tree, 0);
    EXPECT_LT(differences(shared, exact).back(), 1e-12);
    EXPECT_LT(shared.sampled.percentile99, 1e-12);
  }
}

TEST(HostDistributedBodies, LongBlocksAreSummedInParts) {
  const Bodies bodies = cluster(40000);
  const NBodySettings settings = settingsFor(ForceMethod::Direct, 0);
  EXPECT_LT(differences(runOn<float>(cpuDevice(), 2, bodies, settings, 0),
                        runOn<float>(cpuDevice(), 1, bodies, settings, 0))
                .back(),
            1e-4);
}

// An exchange in proportion to the surface between the ranks would grow fourfold.
TEST(HostDistributedBodies, EightTimesTheBodiesExchangeUnderFiveTimesTheBytes) {
  NBodySettings settings = settingsFor(ForceMethod::Tree);
  settings.openingAngle = 0.8;
  const Outcome few = runOn<float>(cpuDevice(), 4, cluster(16000), settings, 0.04);
  const Outcome many = runOn<float>(cpuDevice(), 4, cluster(128000), settings, 0.04);
  EXPECT_GT(few.bytesPerStep, 0);
  EXPECT_LT(many.bytesPerStep, 5 * few.bytesPerStep);
  EXPECT_LT(many.mostBodiesPerRank, 1.01 * 128000 / 4);
}

TEST(MortonSplit, PartsAreEqualWhereverTheBodiesAre) {
  for (const double scale : {0.0, 1.0, 1e30}) {
    const std::vector<std::string> failures = ThreadRanks::run(3, [&](Ranks& ranks) {
      Context context(cpuDevice(), {}, ranks);
      Bodies own = cluster(ranks.rank() == 1 ? 9000 : 0);
      for (Motion& motion : own.motions) motion.position = scale * motion.position;
      std::vector<std::uint32_t> ordinals(own.count());
      std::iota(ordinals.begin(), ordinals.end(), 0);
      const MortonSplit split(context, own.motions.data(), ordinals.data(), own.count(), 5000, {});
      const auto moved = valuesOf<std::uint32_t>(cpuDevice(), split.move(ordinals.data()));
      EXPECT_NEAR(double(moved.size()), 3000, 30);
      EXPECT_EQ(split.cellEnds().back(), std::int64_t(moved.size()));
      EXPECT_EQ(std::find_if(moved.begin(), moved.end(), [](auto ordinal) { return ordinal >= 5000; }) -
                    moved.begin(),
                split.sourceCount());
      EXPECT_EQ(ranks.sum(double(split.sourceCount())), 5000);
    });
    EXPECT_EQ(failures, std::vector<std::string>(3));
  }
}

}  // namespace
}  // namespace kinema
