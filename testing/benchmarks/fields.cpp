// Diffusion and advection through the solver that the filters call, with the data already on the device.
// A run's time includes its set-up: surveying the flow and tracing the paths.
#include <cstring>

#include "bench.h"
#include "core/error.h"
#include "core/thread_pool.h"
#include "textbook_fields.h"
#include "unit/support/field_problems.h"

namespace kinema::bench {
namespace {

class Cube {
public:
  explicit Cube(Context& context)
      : context_(context),
        size_(sized(context, 512, 256, 32)),
        steps_(sized(context, 200, 50, 6)),
        grid_(Grid::uniform({size_, size_, size_}, Boundary::Periodic)),
        cells_(double(grid_.count())) {
    for (int i = 0; i < size_; ++i) {
      sine_.push_back(std::sin(2 * M_PI * i / size_));
      cosine_.push_back(std::cos(2 * M_PI * i / size_));
    }
  }

  void diffusion() {
    const Field field{"c", sampled<float>(device(), grid_, scatter), 1};
    const FieldMethod method{{}, false, {}, 0.125, 0.125 * steps_};
    const Result ours = measure(grid_, field, {}, method);
    row("diffusion", ours.rate, "copy limit", copyRate() / 8);
    memoryRow("diffusion", ours, 8);
    askPeers(context_, {concat("diffusion, ", size_, "^3"), "Gcell/s", ours.rate, ""},
             {"torch.compile", "JAX"},
             {"diffusion", size_, steps_, cells_ * steps_ / 1e9, {field.initial}, ours.values, 1e-5});
#ifdef KINEMA_WITH_CUDA
    if (device().isGpu()) {
      const Result textbook =
          measureTextbook(field, [&](float* in, float* out) { textbookDiffusion(in, out, size_, 0.125F); });
      checkAgreement("Diffusion", difference(ours.values, textbook.values), 1e-5);
      row("diffusion", ours.rate, "textbook", textbook.rate, "1");
    }
#endif
    row("diffusion, masked", measure(grid_, field, {{}, ball(), {}}, method).rate, "plain grid", ours.rate,
        "0.5");
    row("diffusion, rectilinear", measure(stretched(), field, {}, method).rate, "plain grid", ours.rate,
        "0.5");
  }

  void advection() {
    const Field field{"c", sampled<float>(device(), grid_, [&](int i, int j, int k) {
                        return sine_[i] * cosine_[j] * sine_[k];
                      })};
    const MediumStep flow{abcFlow(), {}, {}};
    const double limit = copyRate() / 20;
    for (const auto& [name, scheme] : {std::pair{"semi-Lagrangian", Scheme::SemiLagrangian},
                                       {"MacCormack", Scheme::MacCormack},
                                       {"conservative", Scheme::Conservative}}) {
      const double step = scheme == Scheme::Conservative ? 0.375 : 1;
      const FieldMethod method{scheme, false, {}, step, step * steps_};
      const Result ours = measure(grid_, field, flow, method);
      row(name, ours.rate, "copy limit", limit);
      memoryRow(name, ours, scheme != Scheme::MacCormack ? 20 : device().isGpu() ? 32 : 36);
      if (scheme == Scheme::SemiLagrangian) compareAdvection(field, flow, ours);
      row(concat(name, ", masked"), measure(grid_, field, {flow.velocity, ball(), {}}, method).rate,
          "plain grid", ours.rate, "0.5");
      row(concat(name, ", rectilinear"), measure(stretched(), field, flow, method).rate, "plain grid",
          ours.rate, "0.5");
    }
  }

  /// Paths are traced anew at every step, between two time steps of a flow that turns round its axes.
  void unsteadyAdvection() {
    const Field field{"c", sampled<float>(device(), grid_, scatter)};
    const Velocity flow = abcFlow();
    const auto rate = [&](const Grid& grid, const Buffer& solids) {
      constexpr double duration = 4;
      FieldProblem problem = steadyProblem(grid, field, {}, {Scheme::MacCormack, false, {}, 0, duration});
      problem.clock = InputClock({0, duration}, 0, false, false);
      problem.groups[0].medium.load = [&](int step) {
        return MediumStep{{flow[step], flow[step + 1], flow[(step + 2) % 3]}, solids, {}};
      };
      return measure(problem).rate;
    };
    const double plain = rate(grid_, {});
    row("unsteady MacCormack", plain, "copy limit", copyRate() / 20);
    row("unsteady MacCormack, masked", rate(grid_, ball()), "plain grid", plain, "0.5");
    row("unsteady MacCormack, rectilinear", rate(stretched(), {}), "plain grid", plain, "0.5");
  }

private:
  struct Result {
    Buffer values;  ///< on the host
    double rate = 0;
    double bytesPerCell = 0;
  };

  Device& device() const {
    return context_.device();
  }

  /// Up to two cells in a unit of time.
  Velocity abcFlow() const {
    const double a = std::sqrt(3.0);
    const double b = std::sqrt(2.0);
    const double scale = 2 / (a + b);
    return {sampled<float>(device(), grid_,
                           [&](int, int j, int k) { return scale * (a * sine_[k] + cosine_[j]); }),
            sampled<float>(device(), grid_,
                           [&](int i, int, int k) { return scale * (b * sine_[i] + a * cosine_[k]); }),
            sampled<float>(device(), grid_,
                           [&](int i, int j, int) { return scale * (sine_[j] + b * cosine_[i]); })};
  }

  Buffer ball() const {
    return sampled<std::uint8_t>(
        device(), grid_, [&](int i, int j, int k) { return cosine_[i] + cosine_[j] + cosine_[k] < -1.5; });
  }

  Grid stretched() const {
    Grid grid = grid_;
    for (Axis& axis : grid.axes) {
      for (int i = 0; i < size_; ++i) axis.nodes.push_back(i + 0.01 * size_ * sine_[i]);
    }
    return grid;
  }

  Result measure(const Grid& grid, const Field& field, const MediumStep& medium, const FieldMethod& method) {
    return measure(steadyProblem(grid, field, medium, method));
  }

  Result measure(const FieldProblem& problem) {
    State end;
    device().pool().takePeakBytes();
    const std::size_t inputBytes = device().pool().usedBytes();
    const double seconds = bestSeconds(
        context_,
        [&] {
          end = {};
          FieldSolver<float> solver(context_, problem);
          end = Timeline(context_, solver).stateAt(problem.method.duration);
        },
        2);
    const double bytes = double(device().pool().takePeakBytes() - inputBytes);
    return {device().download(end.buffers[0]), cells_ * double(end.steps) / seconds / 1e9, bytes / cells_};
  }

  template <class Step>
  Result measureTextbook(const Field& field, const Step& step, int steps = 0) {
    steps = steps > 0 ? steps : steps_;
    const std::array buffers{device().allocate<float>(grid_.count()),
                             device().allocate<float>(grid_.count())};
    const double seconds = bestSeconds(
        context_,
        [&] {
          for (int n = 0; n < steps; ++n)
            step((n == 0 ? field.initial : buffers[n % 2]).as<float>(), buffers[(n + 1) % 2].as<float>());
        },
        2);
    return {device().download(buffers[steps % 2]), cells_ * steps / seconds / 1e9};
  }

  void compareAdvection(const Field& field, const MediumStep& flow, const Result& ours) {
    // The peers' paths are of lower order than ours, which a chaotic flow soon magnifies.
    const Result oneStep = measure(grid_, field, flow, {Scheme::SemiLagrangian, false, {}, 1, 1});
    const double coarseness = std::pow(512.0 / size_, 2);
    askPeers(context_, {concat("semi-Lagrangian, ", size_, "^3"), "Gcell/s", ours.rate, ""},
             {"torch grid_sample"},
             {"advection",
              size_,
              steps_,
              cells_ * steps_ / 1e9,
              {field.initial, flow.velocity[0], flow.velocity[1], flow.velocity[2]},
              oneStep.values,
              1e-4 * coarseness});
#ifdef KINEMA_WITH_CUDA
    if (!device().isGpu()) return;
    const auto step = [&](float* in, float* out) {
      const Velocity& v = flow.velocity;
      textbookAdvection(in, v[0].as<float>(), v[1].as<float>(), v[2].as<float>(), out, size_);
    };
    checkAgreement("Advection", difference(oneStep.values, measureTextbook(field, step, 1).values),
                   1e-3 * coarseness);
    row("semi-Lagrangian", ours.rate, "textbook", measureTextbook(field, step).rate, "1");
    const Result hardware =
        measure(grid_, field, flow, {Scheme::SemiLagrangian, true, {}, 1, double(steps_)});
    row("semi-Lagrangian, hardware", hardware.rate, "exact", ours.rate);
#endif
  }

  /// In GB/s, counting the bytes read and those written.
  double copyRate() {
    const Buffer from = sampled<float>(device(), grid_, scatter);
    const Buffer to = device().allocate<float>(grid_.count());
    constexpr int copies = 10;
    const auto copy = [&] {
#ifdef KINEMA_WITH_CUDA
      if (device().isGpu()) return copyOnCard(from.as<char>(), to.as<char>(), from.bytes());
#endif
      parallelForRanges(std::int64_t(from.bytes()), 4 << 20, [&](std::int64_t begin, std::int64_t end) {
        std::memcpy(to.as<char>() + begin, from.as<char>() + begin, end - begin);
      });
    };
    return 2e-9 * copies * double(from.bytes()) / bestSeconds(context_, [&] {
             for (int n = 0; n < copies; ++n) copy();
           });
  }

  double difference(const Buffer& one, const Buffer& other) const {
    double largest = 0;
    for (std::int64_t n = 0; n < grid_.count(); ++n) {
      const double gap = std::abs(one.as<float>()[n] - other.as<float>()[n]);
      if (std::isnan(gap)) return gap;
      largest = std::max(largest, gap);
    }
    return largest;
  }

  void row(const std::string& job, double ours, const char* peer, double theirs, const char* target = "") {
    report(context_, {concat(job, ", ", size_, "^3"), "Gcell/s", ours, peer, theirs, target});
  }

  void memoryRow(const std::string& job, const Result& ours, double needed) {
    report(context_,
           {concat(job, ", memory"), "B/cell", ours.bytesPerCell, "arrays needed", needed, "<= 1.1"});
  }

  Context& context_;
  const int size_;
  const int steps_;
  const Grid grid_;
  const double cells_;
  std::vector<double> sine_;
  std::vector<double> cosine_;
};

const bool diffusionAdded = addJob("diffusion", [](Context& context) { Cube(context).diffusion(); });
const bool advectionAdded = addJob("advection", [](Context& context) { Cube(context).advection(); });
const bool unsteadyAdded = addJob("unsteady", [](Context& context) { Cube(context).unsteadyAdvection(); });

}  // namespace
}  // namespace kinema::bench
