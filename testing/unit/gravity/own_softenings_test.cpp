// Softenings for each body, and marks on the targets that are wanted, in the direct sums and in the tree.
#include <hwy/targets.h>

#include <algorithm>
#include <functional>

#include "core/counter_random.h"
#include "core/error.h"
#include "gravity/forces/force_error.h"
#include "gravity/forces/force_sum.h"
#include "sources/plummer_sphere.h"
#include "unit/support/each_device.h"

namespace kinema {
namespace {

/// A Plummer sphere whose values floats hold exactly. The last `tracers` bodies are not sources.
struct Cluster {
  std::vector<MovingMass<double>> bodies;
  std::vector<double> softenings;  ///< squared
  int sourceCount;

  Cluster(int count, int tracers, const std::function<double(double uniform)>& softeningOf)
      : sourceCount(count - tracers) {
    for (int body = 0; body < count; ++body) {
      CounterRandom random(3, body);
      const auto drawn = PlummerSphere::draw(random, PlummerSphere{1, 1, 0.999}.drawRadius(random), 1);
      bodies.push_back({drawn.position.as<float>().as<double>(), float(2 * random.uniform() / count),
                        drawn.velocity.as<float>().as<double>()});
      softenings.push_back(float(std::pow(softeningOf(random.uniform()), 2)));
    }
  }

  int count() const { return int(bodies.size()); }

  PullAndJerk<double> newton(int target) const {
    PullAndJerk<double> sum{};
    for (int source = 0; source < sourceCount; ++source) {
      if (source == target) continue;
      const Vec3d offset = bodies[source].position - bodies[target].position;
      const Vec3d approach = bodies[source].velocity - bodies[target].velocity;
      const double square = dot(offset, offset) + std::max(softenings[source], softenings[target]);
      const double depth = bodies[source].mass / std::sqrt(square);
      sum.potential -= depth;
      sum.acceleration += (depth / square) * offset;
      sum.jerk += (depth / square) * (approach - (3 * dot(offset, approach) / square) * offset);
    }
    return sum;
  }
};

/// A cluster's problem on a device, whose fields start as zeros.
template <class Field>
struct Posed {
  using Real = typename Field::Real;
  using Body = typename Field::Body;

  Buffer bodies, softenings, fields;
  GravityProblem<Field> problem{};

  Posed(Device& device, const Cluster& cluster) {
    std::vector<Body> packed(cluster.count());
    for (int body = 0; body < cluster.count(); ++body) {
      packed[body].position = cluster.bodies[body].position.as<Real>();
      packed[body].mass = Real(cluster.bodies[body].mass);
      if constexpr (Field::hasJerk) packed[body].velocity = cluster.bodies[body].velocity.as<Real>();
    }
    bodies = device.upload(packed);
    softenings = device.upload(std::vector<Real>(cluster.softenings.begin(), cluster.softenings.end()));
    fields = device.upload(std::vector<Field>(cluster.count()));
    problem.targets = {bodies.as<Body>(), cluster.count(), true};
    problem.sources = bodies.as<Body>();
    problem.sourceCount = cluster.sourceCount;
    problem.fields = fields.as<Field>();
    problem.targetSoftenings = problem.sourceSoftenings = softenings.as<Real>();
  }

  std::vector<Field> solve(Context& context, const ForceSum<Field>& method) const {
    method.sum(context, problem);
    return valuesOf<Field>(context.device(), fields);
  }
};

template <class Real>
double errorOf(const Vec3<Real>& found, const Vec3d& exact) {
  const Vec3d difference = found.template as<double>() - exact;
  const double square = dot(difference, difference);
  return square == 0 ? 0 : std::sqrt(square / dot(exact, exact));
}

/// For a sample of the bodies, the worst of each one's relative errors, ascending.
template <class Field>
std::vector<double> errorsOf(Context& context, const ForceSum<Field>& method, const Cluster& cluster) {
  const std::vector<Field> fields = Posed<Field>(context.device(), cluster).solve(context, method);
  std::vector<double> errors;
  for (int body = 0; body < cluster.count(); body += 1 + cluster.count() / 700) {
    const PullAndJerk<double> exact = cluster.newton(body);
    double error = std::max(errorOf(fields[body].acceleration, exact.acceleration),
                            errorOf(Vec3d{fields[body].potential, 0, 0}, {exact.potential, 0, 0}));
    if constexpr (Field::hasJerk) error = std::max(error, errorOf(fields[body].jerk, exact.jerk));
    errors.push_back(std::isnan(error) ? 1 : error);
  }
  std::sort(errors.begin(), errors.end());
  return errors;
}

double noneOrSome(double uniform) {
  return uniform < 0.3 ? 0 : uniform;
}

template <class Field>
void expectExactSums(Context& context, const ForceSum<Field>& method, double tolerance) {
  for (const int count : {1, 2, 17, 65, 700}) {
    for (const int tracers : {0, count / 3, count}) {
      SCOPED_TRACE(concat(count, " bodies, ", tracers, " tracers"));
      EXPECT_LT(errorsOf(context, method, Cluster(count, tracers, noneOrSome)).back(), tolerance);
    }
  }
}

void expectExactSums(Context& context) {
  expectExactSums(context, DirectSum<Pull<float>>(), 2e-5);
  expectExactSums(context, DirectSum<Pull<double>>(), 1e-12);
  expectExactSums(context, DirectSum<PullAndJerk<float>>(), 2e-5);
  expectExactSums(context, DirectSum<PullAndJerk<double>>(), 1e-12);
  expectExactSums(context, TreeSum<float>(1e-9), 2e-5);
  expectExactSums(context, TreeSum<double>(1e-9), 1e-12);
}

class OwnSoftenings : public EachDevice {};
KINEMA_ON_EACH_DEVICE(OwnSoftenings);

TEST_P(OwnSoftenings, APairTakesTheLarger) {
  expectExactSums(context());
}

TEST(HostOwnSoftenings, APairTakesTheLargerInEachInstructionSet) {
  Context context(cpuDevice());
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    expectExactSums(context);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_P(OwnSoftenings, TheyHoldWhereAGpuWouldSumMutualPairs) {
  const Cluster cluster(device().isGpu() ? 70000 : 3000, 100, noneOrSome);
  EXPECT_LT(errorsOf(context(), DirectSum<Pull<double>>(), cluster).back(), 1e-11);
}

TEST_P(OwnSoftenings, TheTreeIsAsAccurateAsWithOneSoftening) {
  const std::vector<std::function<double(double)>> mixtures{
      [](double uniform) { return uniform < 0.6 ? 0.01 : 0.1; },
      [](double uniform) { return uniform < 0.5 ? 0.05 : 0.5; },
      [](double uniform) { return uniform < 0.98 ? 0.01 : 2; }, [](double uniform) { return 0.3 * uniform; },
      [](double uniform) { return std::pow(10, -3 * uniform); }};
  for (const double angle : {0.3, defaultOpeningAngle, 0.8}) {
    const TreeSum<float> tree(angle);
    const auto even = errorsOf(context(), tree, Cluster(6000, 600, [](double) { return 0.01; }));
    for (std::size_t mixture = 0; mixture < mixtures.size(); ++mixture) {
      SCOPED_TRACE(concat("angle ", angle, ", mixture ", mixture));
      const auto mixed = errorsOf(context(), tree, Cluster(6000, 600, mixtures[mixture]));
      for (const std::size_t rank : {even.size() / 2, even.size() * 99 / 100}) {
        EXPECT_LT(mixed[rank], 1.5 * even[rank]);
      }
    }
  }
}

TEST_P(OwnSoftenings, TheSampledErrorUsesThem) {
  const Cluster cluster(3000, 1000, noneOrSome);
  const Posed<Pull<double>> posed(device(), cluster);
  posed.solve(context(), TreeSum<double>(1e-9));
  EXPECT_LT(sampleForceError(context(), posed.problem).percentile99, 1e-12);
}

class WantedTargets : public EachDevice {};
KINEMA_ON_EACH_DEVICE(WantedTargets);

TEST_P(WantedTargets, TheyGetTheSameBitsAndOtherGroupsAreSkipped) {
  const Cluster cluster(6000, 2000, [](double uniform) { return 0.05 * uniform; });
  const TreeSum<float> tree(defaultOpeningAngle);
  for (const bool hasSoftenings : {false, true}) {
    const auto solve = [&](const Buffer& marks) {
      Posed<Pull<float>> posed(device(), cluster);
      if (!hasSoftenings) posed.problem.targetSoftenings = posed.problem.sourceSoftenings = nullptr;
      posed.problem.isWanted = marks.as<std::uint32_t>();
      return posed.solve(context(), tree);
    };
    const std::vector<Pull<float>> all = solve({});
    for (const int stride : {1, 3, 499, 7000}) {
      std::vector<std::uint32_t> marks(cluster.count());
      int wanted = 0;
      for (int body = stride - 1; body < cluster.count(); body += stride) marks[body] = ++wanted;
      const std::vector<Pull<float>> some = solve(device().upload(marks));
      int written = 0;
      for (int body = 0; body < cluster.count(); ++body) {
        written += int(some[body].potential != 0);
        if (marks[body] == 0) continue;
        ASSERT_EQ(some[body].potential, all[body].potential);
        ASSERT_EQ(errorOf(some[body].acceleration, all[body].acceleration.as<double>()), 0);
      }
      EXPECT_LE(written, 32 * wanted);  // a warp writes its whole group
    }
  }
}

}  // namespace
}  // namespace kinema
