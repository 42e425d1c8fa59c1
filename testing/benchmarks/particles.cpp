// RK4 on the GPU, through the solver that the filter calls. A run's time includes seeding and sorting.
#ifdef KINEMA_WITH_CUDA
#include "../unit/particle_problems.h"
#include "bench.h"
#include "device/filtered_volume.h"
#include "runtime/error.h"
#include "textbook_particles.h"

namespace kinema::bench {
namespace {

constexpr int size = 512;
constexpr int count = 1 << 24;
constexpr int steps = 100;

/// Up to one cell a step.
Velocity abcFlow(Device& device, const Grid& grid) {
  std::vector<double> s;
  std::vector<double> c;
  for (int i = 0; i < size; ++i) {
    s.push_back(std::sin(2 * M_PI * i / size) / (std::sqrt(3.0) + M_SQRT2));
    c.push_back(std::cos(2 * M_PI * i / size) / (std::sqrt(3.0) + M_SQRT2));
  }
  return {
      sampled<float>(device, grid, [&](int, int j, int k) { return std::sqrt(3.0) * s[k] + c[j]; }),
      sampled<float>(device, grid, [&](int i, int, int k) { return M_SQRT2 * s[i] + std::sqrt(3.0) * c[k]; }),
      sampled<float>(device, grid, [&](int i, int j, int) { return s[j] + M_SQRT2 * c[i]; })};
}

void compare(Context& context) {
  Device& card = context.device();
  if (!card.isGpu()) return;
  const Grid grid = Grid::uniform({size, size, size}, Boundary::Periodic);
  const Velocity flow = abcFlow(card, grid);
  device::FilteredVolume volume(grid.lattice(), true);
  const Texture texture =
      volume.load(context, {flow[0].as<float>(), flow[1].as<float>(), flow[2].as<float>()});
  for (const bool shuffled : {false, true}) {
    std::vector<Vec3<float>> seeds(count);
    for (int n = 0; n < count; ++n) {
      CounterRandom random(0, n);
      for (int a = 0; a < 3; ++a)
        seeds[n][a] = float(shuffled ? size * random.uniform() : 2 * (n >> 8 * a & 255) + 0.5);
    }
    ParticleProblem problem = particlesIn(grid, {flow, {}, {}}, count);
    problem.method.timeStep = 1;
    problem.method.duration = steps;
    problem.seedPoints = card.upload(seeds);
    ParticleSolver<float> solver(context, problem);
    solver.initialState();
    const std::size_t held = card.pool().usedBytes() - problem.seedPoints.bytes();
    card.pool().takePeakBytes();
    const double ours = bestSeconds(context, [&] { Timeline(context, solver).stateAt(steps); });
    const double bytes = double(card.pool().takePeakBytes() - held) / count;

    const Buffer ends = card.allocate<Vec3<float>>(count);
    const double theirs = bestSeconds(context, [&] {
      textbookParticles(texture, size, problem.seedPoints.as<float>(), ends.as<float>(), count, steps);
    });
    const Buffer expected = card.download(ends);
    const Buffer found = solver.positions(Timeline(context, solver).stateAt(steps), false).points;
    double worst = 0;
    for (int n = 0; n < 3 * count; n += 101) {
      worst = std::max(worst, std::abs(std::remainder(found.as<float>()[n] - expected.as<float>()[n], size)));
    }
    checkAgreement("RK4", worst, 0.05);
    const std::string job =
        concat("RK4, 2^24 particles in 512^3, ", shuffled ? "random" : "lattice", " seeds");
    const double work = 1e-9 * count * steps;
    report(context, {job, "Gstep/s", work / ours, "textbook texture", work / theirs, shuffled ? "3" : "1"});
    report(context, {job, "bytes a particle", bytes, "budget", 100, "<= 1"});
  }
}

const bool added = addJob("particles", compare);

}  // namespace
}  // namespace kinema::bench
#endif
