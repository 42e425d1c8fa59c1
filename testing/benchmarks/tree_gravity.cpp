// Tree gravity on a Plummer sphere, the tree's build included. REBOUND is the peer in gravity_peers.py.
#include <cmath>
#include <vector>

#include "bench.h"
#include "core/error.h"
#include "gravity/forces/force_error.h"
#include "gravity/forces/force_sum.h"
#include "gravity/nbody.h"
#include "growth.h"
#include "sources/galaxy.h"
#include "time/timeline.h"

namespace kinema::bench {
namespace {

class Sphere {
public:
  Sphere(Context& context, std::int64_t count) : context_(context), count_(count) {
    Context onCpu(cpuDevice());
    const Galaxy galaxy = makeGalaxy(onCpu, GalaxyModel::Plummer, count, 1);
    std::vector<PointMass<float>> bodies(count);
    for (std::int64_t body = 0; body < count; ++body) {
      bodies[body] = {galaxy.positions.as<Vec3<float>>()[body], galaxy.masses.as<float>()[body]};
    }
    bodies_ = context.device().upload(bodies);
    fields_ = context.device().allocate<Pull<float>>(count);
  }

  double seconds(const ForceSum<Pull<float>>& method, int runs = 3) const {
    return bestSeconds(
        context_, [&] { method.sum(context_, problem()); }, runs);
  }

  /// Of the latest sum.
  ForceError error() const { return sampleForceError(context_, problem()); }

private:
  GravityProblem<Pull<float>> problem() const {
    const auto* bodies = bodies_.as<PointMass<float>>();
    return {{bodies, count_, true}, bodies, count_, 1e-8F, fields_.as<Pull<float>>()};
  }

  Context& context_;
  std::int64_t count_;
  Buffer bodies_;
  Buffer fields_;
};

/// The device's peak over a step and a half, and the frame's export.
double runBytesPerBody(Context& context, std::int64_t count, BodyStepping stepping) {
  Context onCpu(cpuDevice());
  const Galaxy galaxy = makeGalaxy(onCpu, GalaxyModel::Plummer, count, 1);
  Bodies bodies;
  for (std::int64_t body = 0; body < count; ++body) {
    bodies.motions.push_back({galaxy.positions.as<Vec3<float>>()[body].as<double>(), {}});
    bodies.masses.push_back(galaxy.masses.as<float>()[body]);
  }
  NBodySettings settings;
  settings.method = ForceMethod::Tree;
  settings.stepping = stepping;
  settings.softening = 1e-3;
  // Individual steps must differ, so that some move only a part of the bodies.
  settings.timeStep = stepping == BodyStepping::Shared ? 1e-3 : 0.0625;
  MemoryPool& pool = context.device().pool();
  const std::size_t held = pool.usedBytes();
  pool.takePeakBytes();
  const auto solver = NBody::create(context, bodies, settings);
  Timeline timeline(context, *solver);
  solver->output(timeline.stateAt(1.5 * settings.timeStep));
  return double(pool.takePeakBytes() - held) / double(count);
}

void treeGravity(Context& context) {
  const bool onGpu = context.device().isGpu();
  const int power = sized(context, 24, 20, 13);
  const std::int64_t count = 1 << power;
  const TreeSum<float> tree(defaultOpeningAngle);
  const Sphere sphere(context, count);
  const double seconds = sphere.seconds(tree);
  const ForceError error = sphere.error();
  checkAgreement("The median pull", error.median, 1e-3);
  checkAgreement("The pull at the 99th percentile", error.percentile99, 1e-2);
  const std::string job = concat("tree gravity, 2^", power, " bodies");
  if (onGpu) report(context, {job, "Mbody/s", 1e-6 * count / seconds, "budget", 100});
  report(context,
         {job + ", memory", "B/body", runBytesPerBody(context, count, BodyStepping::Shared), "budget", 200});
  report(context, {job + ", Individual, memory", "B/body",
                   runBytesPerBody(context, count, BodyStepping::Individual), "budget", 240});
  report(context, {job + ", growth", "ms", 1e3 * seconds, "a tenth of the bodies",
                   1e3 * Sphere(context, count / 10).seconds(tree), "<= 14"});
}

void treeAngles(Context& context) {
  const int power = sized(context, 22, 17, 12);
  const Sphere sphere(context, 1 << power);
  const double usual = sphere.seconds(TreeSum<float>(defaultOpeningAngle));
  for (const double angle : {0.3, 0.4, 0.5, 0.7, 1.0}) {
    const double seconds = sphere.seconds(TreeSum<float>(angle));
    const ForceError error = sphere.error();
    const std::string job = concat("tree gravity, 2^", power, " bodies, angle ", angle);
    report(context, {job, "ms", 1e3 * seconds, "the default angle", 1e3 * usual});
    report(context, {job, "99th percentile error", error.percentile99, "the median error", error.median});
    const std::string plot = concat("Tree force error by opening angle, 2^", power, " bodies");
    reportPoint(context, plot, "median", concat(angle), seconds, error.median);
    reportPoint(context, plot, "99th percentile", concat(angle), seconds, error.percentile99);
  }
}

/// Raises the count until Tree wins, and interpolates between the last two.
void treeCrossoverJob(Context& context) {
  constexpr double growth = 1.25;
  double count = 512;
  double lead = 0;  // the logarithm of Direct's time over Tree's
  for (double before = -1; count < (isQuick() ? 1e3 : 1e7); count *= growth, before = lead) {
    const Sphere sphere(context, std::int64_t(count));
    lead = std::log(sphere.seconds(DirectSum<Pull<float>>(), 20) /
                    sphere.seconds(TreeSum<float>(defaultOpeningAngle), 20));
    if (lead > 0) {
      count /= std::pow(growth, lead / (lead - before));
      break;
    }
  }
  report(context, {"Tree overtakes Direct", "bodies", count, "where Auto switches",
                   double(treeCrossover(context.device())), "about 1"});
}

Trial grown(Context& context, double scale) {
  const auto count = std::int64_t(scale * sized(context, 1 << 24, 1 << 20, 1 << 11));
  const double seconds = Sphere(context, count).seconds(TreeSum<float>(defaultOpeningAngle), 1);
  return {concat("tree gravity, ", count, " bodies"), "Mbody/s", 1e-6 * double(count) / seconds};
}

const bool added = addGrowth("tree-gravity", grown) && addJob("tree-gravity", treeGravity) &&
                   addJob("tree-angles", treeAngles) && addJob("tree-crossover", treeCrossoverJob);

}  // namespace
}  // namespace kinema::bench
