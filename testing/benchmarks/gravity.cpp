// Direct gravity through the solver's own kernels, which also sum the potential; the peers do not.
#include <vector>

#include "bench.h"
#include "core/counter_random.h"
#include "core/error.h"
#include "gravity/forces/force_sum.h"
#include "gravity_peers.h"
#include "growth.h"

namespace kinema::bench {
namespace {

constexpr double softeningSquared = 1e-4;

template <class Real>
std::vector<PointMass<Real>> randomBodies(int count) {
  std::vector<PointMass<Real>> bodies(count);
  for (int body = 0; body < count; ++body) {
    CounterRandom random(1, body);
    for (int axis = 0; axis < 3; ++axis) bodies[body].position[axis] = float(random.normal());
    bodies[body].mass = float(random.uniform() / count);
  }
  return bodies;
}

/// Pairs a second, once the accelerations are seen to match `expected` in the root mean square.
template <class Real, class PeerReal>
double ourRate(Context& context, int count, const Vec3<PeerReal>* expected, double tolerance) {
  const Buffer bodies = context.device().upload(randomBodies<Real>(count));
  const Buffer fields = context.device().allocate<Pull<Real>>(count);
  const GravityProblem<Pull<Real>> problem{{bodies.as<PointMass<Real>>(), count, true},
                                           bodies.as<PointMass<Real>>(),
                                           count,
                                           Real(softeningSquared),
                                           fields.as<Pull<Real>>()};
  const double seconds = bestSeconds(context, [&] { DirectSum<Pull<Real>>().sum(context, problem); });

  const Buffer result = context.device().download(fields);
  double error = 0;
  double size = 0;
  for (int body = 0; body < count; ++body) {
    const Vec3d theirs = expected[body].template as<double>();
    const Vec3d difference = result.as<Pull<Real>>()[body].acceleration.template as<double>() - theirs;
    error += dot(difference, difference);
    size += dot(theirs, theirs);
  }
  checkAgreement("Direct gravity", std::sqrt(error / size), tolerance);
  return double(count) * count / seconds;
}

void plainLoop(const std::vector<PointMass<double>>& bodies, std::vector<Vec3d>& accelerations) {
  for (std::size_t target = 0; target < bodies.size(); ++target) {
    Vec3d sum{};
    for (const PointMass<double>& source : bodies) {
      const Vec3d offset = source.position - bodies[target].position;
      const double square = dot(offset, offset) + softeningSquared;
      sum += (source.mass / (square * std::sqrt(square))) * offset;
    }
    accelerations[target] = sum;
  }
}

void onCpu(Context& context) {
  const int count = isQuick() ? 512 : 8192;
  const auto bodies = randomBodies<double>(count);
  std::vector<Vec3d> expected(count);
  const double theirs = 1e-9 * count * count / bestSeconds(context, [&] { plainLoop(bodies, expected); });
  const char* peer = "plain loop, one thread, double";
  report(context, {concat("direct gravity, ", count, " bodies, Single"), "Gpair/s",
                   1e-9 * ourRate<float>(context, count, expected.data(), 1e-5), peer, theirs});
  report(context, {concat("direct gravity, ", count, " bodies, Double"), "Gpair/s",
                   1e-9 * ourRate<double>(context, count, expected.data(), 1e-13), peer, theirs});
}

#ifdef KINEMA_WITH_CUDA
void onGpu(Context& context, int power) {
  const int count = 1 << power;
  const Buffer bodies = context.device().upload(randomBodies<float>(count));
  const Buffer accelerations = context.device().allocate<Vec3<float>>(count);
  const double seconds = bestSeconds(context, [&] {
    textbookGravity(bodies.as<PointMass<float>>(), count, float(softeningSquared),
                    accelerations.as<Vec3<float>>());
  });
  const Buffer expected = context.device().download(accelerations);
  // The peer adds all of its terms into one float, which sets the tolerance.
  const double ours = ourRate<float>(context, count, expected.as<Vec3<float>>(), 2e-4);
  report(context, {concat("direct gravity, 2^", power, " bodies"), "Gpair/s", 1e-9 * ours, "textbook tiles",
                   1e-9 * count * count / seconds});
}
#endif

struct TimedSum {
  Buffer bodies;
  Buffer fields;
  double seconds;
};

TimedSum timedSum(Context& context, int count) {
  const Buffer bodies = context.device().upload(randomBodies<float>(count));
  const Buffer fields = context.device().allocate<Pull<float>>(count);
  const auto* points = bodies.as<PointMass<float>>();
  const GravityProblem<Pull<float>> problem{
      {points, count, true}, points, count, float(softeningSquared), fields.as<Pull<float>>()};
  return {bodies, fields, bestSeconds(context, [&] { DirectSum<Pull<float>>().sum(context, problem); })};
}

void besideTorch(Context& context) {
  const int count = sized(context, 1 << 15, 8192, 512);
  const TimedSum sum = timedSum(context, count);
  const Buffer fields = context.device().download(sum.fields);
  const Buffer answer = cpuDevice().allocate<Vec3<float>>(count);
  for (int body = 0; body < count; ++body)
    answer.as<Vec3<float>>()[body] = fields.as<Pull<float>>()[body].acceleration;
  const double work = 1e-9 * count * count;
  askPeers(context, {concat("direct gravity, ", count, " bodies"), "Gpair/s", work / sum.seconds, ""},
           {"torch.compile"}, {"gravity", count, 1, work, {sum.bodies}, answer, 1e-4});
}

Trial grown(Context& context, double scale) {
  const int count = int(scale * sized(context, 1 << 20, 8192, 512));
  return {concat("direct gravity, ", count, " bodies"), "Gpair/s",
          1e-9 * count * count / timedSum(context, count).seconds};
}

void gravity(Context& context) {
  besideTorch(context);
  if (!context.device().isGpu()) return onCpu(context);
#ifdef KINEMA_WITH_CUDA
  onGpu(context, isQuick() ? 12 : 20);
  if (!isQuick()) onGpu(context, 14);
#endif
}

const bool added = addJob("gravity", gravity) && addGrowth("gravity", grown);

}  // namespace
}  // namespace kinema::bench
