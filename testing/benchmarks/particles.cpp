// RK4 through the solver that the filter calls. A run's time includes seeding and sorting.
#include "bench.h"
#include "core/error.h"
#include "field_case.h"
#include "growth.h"
#include "swarms.h"
#include "unit/support/particle_problems.h"
#ifdef KINEMA_WITH_CUDA
#include "grid/filtered_volume_gpu.h"
#include "textbook_particles.h"
#endif

namespace kinema::bench {
namespace {

/// Particles in the ABC flow, which moves them up to one cell in a unit of time.
class Swarm {
public:
  Swarm(Context& context, bool isShuffled, double timeStep, double scale = 1)
      : context_(context),
        bits_(sized(context, 8, 6, 4)),
        size_(2 << bits_),
        count_(int(scale * (1 << 3 * bits_))),
        steps_(isQuick() ? 10 : 100),
        isShuffled_(isShuffled) {
    const Grid grid = Grid::uniform({size_, size_, size_}, Boundary::Periodic);
    flow_ = Waves(grid, size_).flow<float>(context.device(), grid, 1);
    std::vector<Vec3<float>> seeds = randomSeeds(count_, size_);
    for (int n = 0; n < count_ && !isShuffled; ++n) {
      for (int a = 0; a < 3; ++a) seeds[n][a] = float(2 * ((n >> bits_ * a) % (1 << bits_)) + 0.5);
    }
    problem_ = particlesIn(grid, {flow_, {}, {}}, count_);
    problem_.method.timeStep = timeStep;
    problem_.method.duration = timeStep * steps_;
    problem_.seedPoints = context.device().upload(seeds);
  }

  Trial trial() const {
    ParticleSolver solver = problem_.solver<float>(context_);
    return {job(), "Gstep/s", rate(solver)};
  }

  void compare() const {
    MemoryPool& pool = context_.device().pool();
    ParticleSolver solver = problem_.solver<float>(context_);
    solver.initialState();
    const std::size_t held = pool.usedBytes() - problem_.seedPoints.bytes();
    pool.takePeakBytes();
    const Row row{job(), "Gstep/s", rate(solver), ""};
    const double bytes = double(pool.takePeakBytes() - held) / count_;
    const Buffer ends =
        solver.snapshot(Timeline(context_, solver).stateAt(problem_.method.duration)).positions().points;
    if (problem_.method.timeStep == 1) {
      report(context_, {job(), "bytes a particle", bytes, "budget", 100, "<= 1"});
      askPeers(context_, row, {"torch.compile"},
               {"particles",
                size_,
                steps_,
                work(),
                {problem_.seedPoints, flow_[0], flow_[1], flow_[2]},
                ends,
                0.02});
    }
    if (context_.device().isGpu()) compareTextbook(row, ends);
  }

private:
  std::string job() const {
    return concat("RK4, ", count_, " particles in ", size_, "^3, ",
                  problem_.method.timeStep < 1 ? "short steps, " : "", isShuffled_ ? "random" : "lattice",
                  " seeds");
  }

  double work() const { return 1e-9 * count_ * steps_; }

  double rate(ParticleSolver& solver) const {
    return work() /
           bestSeconds(context_, [&] { Timeline(context_, solver).stateAt(problem_.method.duration); });
  }

  /// The plain launch, with the seeds in their best order; and the best with fewer threads resident, which
  /// keeps their texels in the cache.
  void compareTextbook([[maybe_unused]] Row plain, [[maybe_unused]] const Buffer& ends) const {
#ifdef KINEMA_WITH_CUDA
    Device& card = context_.device();
    device::FilteredVolume volume(problem_.grid.lattice(), true);
    const Texture texture =
        volume.load(context_, {flow_[0].as<float>(), flow_[1].as<float>(), flow_[2].as<float>()});
    Row tuned = plain;
    plain.peer = "textbook texture";
    tuned.peer = "textbook texture, occupancy tuned";
    tuned.target = "1";
    const Buffer theirEnds = card.duplicate(problem_.seedPoints);
    for (const int bits : isShuffled_ ? std::vector{0} : std::vector{0, bits_}) {
      for (const int resident : {0, 512, 256}) {
        const auto launch = [&] {
          textbookParticles(texture, size_, problem_.seedPoints.as<float>(), theirEnds.as<float>(), count_,
                            steps_, float(problem_.method.timeStep), {bits, resident});
        };
        const double theirs = work() / bestSeconds(context_, launch, 1);
        const Buffer expected = card.download(theirEnds);
        for (int n = 0; n < 3 * count_; n += 101)
          checkAgreement(
              "RK4", std::abs(std::remainder(ends.as<float>()[n] - expected.as<float>()[n], size_)), 0.05);
        tuned.theirs = std::max(tuned.theirs, theirs);
        if (resident == 0) plain.theirs = std::max(plain.theirs, theirs);
      }
    }
    report(context_, plain);
    report(context_, tuned);
#endif
  }

  Context& context_;
  const int bits_;  ///< of the lattice's side
  const int size_;
  const int count_;
  const int steps_;
  const bool isShuffled_;
  Velocity flow_;
  GridParticles problem_;
};

void compare(Context& context) {
  Swarm(context, false, 1).compare();
  Swarm(context, true, 1).compare();
  // Shorter steps find more of their texels in the cache, which is the textbook's best case.
  if (context.device().isGpu()) Swarm(context, false, 0.125).compare();
}

const bool added = addJob("particles", compare) && addGrowth("particles", [](Context& context, double scale) {
                     return Swarm(context, true, 1, scale).trial();
                   });

}  // namespace
}  // namespace kinema::bench
