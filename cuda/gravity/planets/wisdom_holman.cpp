#include "gravity/planets/wisdom_holman.h"

#include <algorithm>
#include <iomanip>

#include "core/algorithms/for_each.h"
#include "core/error.h"
#include "gravity/frame_totals.h"
#include "gravity/planets/planet_warnings.h"
#include "gravity/planets/planetary_stepper.h"

namespace kinema {
namespace {

/// A few planets' step takes a fraction of a microsecond, so they may take far more than maxSteps.
constexpr double mostBodySteps = 1e11;

template <class Real>
class WisdomHolman final : public NBody {
public:
  WisdomHolman(Context& context, const Bodies& bodies, const NBodySettings& settings)
      : context_(context),
        system_(context, bodies, settings),
        stepper_(context, system_),
        firstTotals_(exportFrame(frameOf(stepper_.start(), 0)).totals) {}

  State initialState() override { return stateOf(stepper_.start(), 0, 0, 0); }

  void planFor(double elapsed) override {
    const double steps = elapsed / system_.step;
    const double most = std::max(maxSteps, mostBodySteps / double(system_.count()));
    if (steps <= most * (1 + stepSlack)) return;
    const bool isSet = system_.settings.timeStep > 0;
    throw Error("The run would take about ", std::setprecision(3), steps, " steps, and the limit for ",
                system_.count(), " bodies is ", most, ": ",
                isSet ? "TimeStep is "
                      : concat("the pericentre of body ", system_.userIndexOf(system_.firstSurvey.quick.body),
                               " needs steps of "),
                system_.step, ". Shorten Duration, or check the units.");
  }

  double stepEnd(const State& state) override { return endOfStep(state.steps + 1); }

  State advance(const State& state, double limit) override {
    const double room = std::floor(limit / system_.step) - double(state.steps);
    auto count = std::int64_t(std::clamp(room, 1.0, double(stepper_.stepsPerAdvance())));
    if (count > 1 && endOfStep(state.steps + count) > limit) --count;
    const std::int64_t steps = state.steps + count;
    return stateOf(stepper_.afterSteps(detailsOf<PlanetaryState>(state), state.steps, count),
                   endOfStep(steps), steps, system_.step);
  }

  State partialStep(const State& state, double elapsed) override {
    return stateOf(
        stepper_.afterTime(detailsOf<PlanetaryState>(state), state.elapsed, elapsed - state.elapsed), elapsed,
        state.steps + 1, state.steps == 0 ? elapsed : state.lastStep);
  }

  BodyOutput output(const State& state) override {
    const PlanetaryState real = stepper_.afterTime(detailsOf<PlanetaryState>(state), state.elapsed, 0);
    const HeldFrame frame = frameOf(real, state.elapsed);
    const double quickTurn = fewestStepsPerTurn * system_.step / system_.units.time();
    const OrbitSurvey survey =
        reduceItems(context_, system_.count(), SurveyOrbits{frame.bodies, system_.direction(), quickTurn});
    if (survey.broken.count > 0) {
      throw Error("The orbit of body ", system_.userIndexOf(survey.broken.body), " is no longer finite ",
                  state.elapsed, " after the start: bodies have collided, or left the range of numbers. ",
                  "Shorten Duration, or set Integrator to Hermite and Softening above 0.");
    }
    BodyOutput result = exportFrame(frame);
    judgeEnergy(firstTotals_, result);
    result.warnings = warningsAboutOrbits(system_, survey, real.planets);
    return result;
  }

  double virialRatio() override { return virialRatioOf(firstTotals_); }

  bool usesTree() const override { return false; }
  ForceError forceError(const State&) override { return {}; }

private:
  struct HeldFrame {
    Buffer heavy;
    PlanetaryFrame bodies;
  };

  double endOfStep(std::int64_t steps) const { return double(steps) * system_.step; }

  static State stateOf(PlanetaryState bodies, double elapsed, std::int64_t steps, double lastStep) {
    State state{elapsed, steps, lastStep, {}};
    if (bodies.asteroids) state.buffers.push_back(bodies.asteroids);
    state.details = std::move(bodies);
    return state;
  }

  HeldFrame frameOf(const PlanetaryState& real, double elapsed) const {
    const std::vector<Motion> heavy = stepper_.heavyMotions(real, elapsed);
    const Buffer onDevice = context_.device().upload(heavy);
    const bool isGiven = real.coordinates == PlanetaryState::Coordinates::Given;
    return {onDevice, system_.frameOf(onDevice, real.asteroids, isGiven ? Motion{} : heavy[0])};
  }

  BodyOutput exportFrame(const HeldFrame& frame) const {
    BodyOutput result;
    ExportBodies<Pull<Real>> write =
        allocateOutput<Pull<Real>>(context_.device(), system_, system_.count(), result);
    write.userIndices = system_.userIndices.as<std::uint32_t>();
    result.totals = reduceItems(context_, system_.count(), ExportPlanetaryFrame<Real>{frame.bodies, write});
    checkOutputRange(result.totals, system_.settings);
    return result;
  }

  Context& context_;
  const PlanetarySystem system_;
  const PlanetaryStepper stepper_;
  const BodyTotals firstTotals_;
};

}  // namespace

std::unique_ptr<NBody> makeWisdomHolman(Context& context, const Bodies& bodies,
                                        const NBodySettings& settings) {
  if (settings.usesDouble) return std::make_unique<WisdomHolman<double>>(context, bodies, settings);
  return std::make_unique<WisdomHolman<float>>(context, bodies, settings);
}

MemoryNeed wisdomHolmanMemoryNeed(const Device& device, std::int64_t count, const NBodySettings& settings) {
  const double frame = 10 * (settings.usesDouble ? sizeof(double) : sizeof(float));
  // The first state, the latest, and the next or the one that is shown.
  const double working = 3 * sizeof(Asteroid) + sizeof(std::uint32_t) + frame;
  // The caller's Bodies, their new order, vertex cells, and the frame's copy.
  const double onHost =
      sizeof(Motion) + sizeof(double) + sizeof(std::uint32_t) + 2 * sizeof(std::int64_t) + frame;
  MemoryNeed need{double(count) * (working + (device.isGpu() ? 0 : onHost)), double(count) * onHost};
  need.usesDouble = settings.usesDouble;
  return need;
}

}  // namespace kinema
