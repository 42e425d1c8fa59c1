// One rank of eight, with its real kernels and its real copies to and from the host. Only the link between
// the ranks is a model: it delivers nothing, and takes the time that its bandwidth would.
#include <chrono>

#include "field_case.h"

namespace kinema::bench {
namespace {

struct Link {
  const char* name;
  double bytesPerSecond;  ///< in one direction at a time
  bool takesDeviceMemory;
};

class ModelledRanks final : public Ranks {
public:
  explicit ModelledRanks(Link link) : link_(link) {}

  int rank() const override { return 0; }
  int size() const override { return 8; }
  bool takesDeviceMemory() const override { return link_.takesDeviceMemory; }

private:
  static constexpr double latency = 10e-6;

  static void pass(double seconds) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
    while (std::chrono::steady_clock::now() < end) {
    }
  }

  void reduceToLargest(std::int64_t*, int) override { pass(latency); }
  std::vector<std::string> allGather(const std::string& own) override { return std::vector(size(), own); }
  void send(const Message& message) override { pass(latency + double(message.bytes) / link_.bytesPerSecond); }
  void receive(const Message& message) override { send(message); }

  Link link_;
};

/// Steps after the first few, so that tracing the paths is left out on both sides.
double secondsPerStep(Context& context, const Grid& grid, FieldJob job, const Buffer& values,
                      const Velocity& flow) {
  constexpr int steps = 16;
  const double step = job ? 1 : 0.1;
  FieldSolver<float> solver(
      context, steadyProblem(grid, {"c", values, job ? 0.0 : 1.0}, {job ? flow : Velocity(), {}, {}},
                             {job, false, {}, step, 1000 * step}));
  Timeline timeline(context, solver);
  int done = 0;
  return bestSeconds(
             context, [&] { timeline.stateAt(step * (done += steps)); }, 2) /
         steps;
}

void halos(Context& context) {
  if (!context.device().isGpu() && !isQuick()) return;
  const int size = sized(context, 1024, 0, 16);
  for (const FieldJob job : {FieldJob(), FieldJob(Scheme::SemiLagrangian), FieldJob(Scheme::MacCormack)}) {
    const auto timeOn = [&](const Grid& grid,
                            const std::function<void(const Buffer&, const Velocity&)>& measure) {
      const Waves waves(grid, size);
      measure(
          sampled<float>(context.device(), grid, [&](int i, int j, int k) { return waves.product(i, j, k); }),
          job ? waves.flow<float>(context.device(), grid, 1.99) : Velocity());
    };
    double alone = 0;
    const Grid box = Grid::uniform({size, size, size}, Boundary::Periodic);
    timeOn(box, [&](const Buffer& values, const Velocity& flow) {
      alone = secondsPerStep(context, box, job, values, flow);
    });

    // Periodic, so that the box has a neighbour on every side, as most do among many ranks.
    const Grid whole = Grid::uniform({2 * size, 2 * size, 2 * size}, Boundary::Periodic);
    const Grid window = windowOfRank(whole, ModelledRanks({}), usualHalo({job}));
    timeOn(window, [&](const Buffer& values, const Velocity& flow) {
      for (const Link& link :
           {Link{"through the host at 25 GB/s", 25e9, false}, Link{"on the device at 25 GB/s", 25e9, true},
            Link{"on the device at 200 GB/s", 200e9, true}}) {
        ModelledRanks ranks(link);
        Context among(context.device(), {}, ranks);
        report(context, {concat("halos, ", nameOf(job), ", ", size, "^3 a rank, ", link.name), "steps/s",
                         1 / secondsPerStep(among, window, job, values, flow), "one rank", 1 / alone, "",
                         "the link is modelled"});
      }
    });
  }
}

const bool added = addJob("halos", halos);

}  // namespace
}  // namespace kinema::bench
