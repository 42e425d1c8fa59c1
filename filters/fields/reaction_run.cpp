#include "filters/fields/reaction_run.h"

#include "core/devices/side_thread.h"
#include "core/error.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/field_data.h"
#include "filters/fields/model_inputs.h"
#include "grid/field_summary.h"
#include "reaction/conditioned_model.h"
#include "reaction/reaction_simulation.h"
#include "reaction/single_limits.h"
#include "vtkDataSet.h"
#include "vtkDataSetAttributes.h"

namespace kinema {
namespace {

/// The problem without its buffers and its medium, which need a device. Settles the samples.
ReactionProblem bareProblem(const FieldInput& input, FieldSamples& samples, const ReactionRequest& request) {
  ReactionProblem problem;
  problem.model = request.model;
  for (const std::string& field : problem.model.fields)
    problem.conditioned.push_back(request.posed.conditions.indexOf(field));
  problem.balance = request.posed.setupFor(samples, problem.conditioned, request.mapsOfModel);
  const bool hasLines = !problem.balance.conditions.lines.empty() || samples.needsTerms() ||
                        (samples.grid().hasFixedValues() && needsFacesAsConditions(problem.model));
  for (std::size_t f = 0; f < problem.model.fields.size(); ++f) {
    problem.faces.push_back(samples.toEngineFaces(request.boundaryValues[f]));
    if (hasLines)
      problem.conditioned[f] = samples.addField(problem.balance, problem.conditioned[f],
                                                problem.model.fields[f], request.boundaryValues[f]);
  }
  problem.method = request.method;
  if (request.method.scheme)
    problem.method.scheme = samples.schemeFor(*request.method.scheme, problem.balance);
  samples.settle(hasLines, reactionHalo(samples.grid(), problem.method));
  problem.grid = samples.grid();
  problem.toGrid = samples.toGrid();
  problem.clock = input.series().mediumClock();
  problem.forcing = {problem.balance.conditions, input.bounds(), request.posed.startTime,
                     request.method.duration};
  addConditions(problem.model, problem.balance, problem.conditioned, problem.grid, problem.toGrid,
                !problem.clock.isSteady());
  problem.seed = request.seed;
  return problem;
}

/// The choice of precision, which is made before the device is chosen.
struct PrecisionPlan {
  ReactionSimulation::Options options;
  double extraBytesForDouble = 0;  ///< the extra memory that switching to Double in mid-run would need
};

class ReactionRun final : public Run {
public:
  ReactionRun(Context& context, std::unique_ptr<FieldInput> input,
              std::shared_ptr<const FieldSamples> samples, ReactionRequest request, ReactionProblem bare,
              const PrecisionPlan& plan)
      : context_(context),
        input_(std::move(input)),
        samples_(std::move(samples)),
        request_(std::move(request)),
        bare_(std::move(bare)),
        extraBytesForDouble_(plan.extraBytesForDouble),
        simulation_(
            context, [this](bool usesDouble) { return problem(usesDouble); }, plan.options) {}

  Simulation& simulation() override { return simulation_; }
  MediumSeries* series() override { return &input_->series(); }
  bool stepsDependOnDuration() const override { return true; }

  State writeFrame(Frame& frame) override {
    const double elapsed = std::min(frame.elapsed(), request_.method.duration);
    State state = frame.timeline.stateAt(elapsed);
    const ReactionProgress& progress = progressOf(state);
    const ReactionSimulation::Report report = simulation_.reportOn(state);
    const Buffer& links = report.links;
    const ShownInput output = input_->passInput(frame, elapsed);
    progress.usesDouble ? writeToOutput<double>(state, report, output, frame)
                        : writeToOutput<float>(state, report, output, frame);
    samples_->writeValidMask(context_, links, output);
    for (std::size_t f = 0; f < report.fields.size(); ++f)
      writeBalance(frame, *input_, request_.model.fields[f], {report.fields[f]});
    // So that the first Apply shows a field.
    for (vtkDataSet* block : output.blocks)
      attributesOf(block, samples_->onCells())->SetActiveScalars(request_.model.fields.front().c_str());

    input_->series().reportWarnings(frame);
    reportPrecision(progress, frame);
    if (report.outputNotFinite >= 0) {
      frame.warnings.push_back(
          concat("The output '", request_.model.outputNames[report.outputNotFinite],
                 "' is not finite at some samples. Guard it with if(), as in if(u > 0, ln(u), 0)",
                 progress.usesDouble ? "." : ", or set Precision to Double if it may pass 1e38."));
    }
    for (const std::string& warning :
         {request_.warning, bare_.model.warning != request_.model.warning ? bare_.model.warning : "",
          progress.warning, frame.isLast() ? report.unmatchedPlace : ""}) {
      if (!warning.empty()) frame.warnings.push_back(warning);
    }
    return state;
  }

private:
  template <class Real>
  void writeToOutput(const State& state, const ReactionSimulation::Report& report, const ShownInput& output,
                     Frame& frame) {
    const Buffer linksOnHost = report.links ? context_.device().download(report.links) : Buffer();
    const std::vector<std::string> names = request_.model.writtenNames();
    std::vector<Buffer> planes = state.buffers;
    planes.insert(planes.end(), report.outputs.begin(), report.outputs.end());
    for (std::size_t f = 0; f < names.size(); ++f) {
      const Buffer values = samples_->write(context_, std::is_same_v<Real, double>,
                                            {names[f], samples_->onCells()}, &planes[f], output);
      const FieldSummary summary =
          summarize(context_.ranks(), samples_->grid(), values.as<Real>(), linksOnHost.as<Links>());
      setFieldNumbers(frame.outputs[0], (names[f] + "_Min").c_str(), {summary.low});
      setFieldNumbers(frame.outputs[0], (names[f] + "_Max").c_str(), {summary.high});
    }
  }

  void reportPrecision(const ReactionProgress& progress, Frame& frame) const {
    const std::string& reason = progress.shortfall.reason;
    setFieldText(frame.outputs[0], "KinemaPrecision",
                 !progress.usesDouble ? "Single"
                 : reason.empty()     ? "Double"
                                      : "Double, because " + reason);
    if (progress.usesDouble && extraBytesForDouble_ > 0) frame.deviceNote = noteOnDouble(context_.device());
    if (request_.precision != Precision::Single) return;
    if (progress.usesDouble) {
      frame.warnings.push_back("Precision is Single, but the run is in Double, because " + reason +
                               ". Set Precision to Auto or Double.");
    } else if (progress.shortfall.kind >= SingleShortfall::Rounding) {
      frame.warnings.push_back("The result may be lost to rounding in Single, because " + reason +
                               ". Set Precision to Auto or Double.");
    }
  }

  ReactionProblem problem(bool usesDouble) {
    SideThread::leaveToMainThread();
    // Checkpoints may take the other half of the spare memory.
    if (usesDouble && extraBytesForDouble_ > double(request_.spareBytes()) / 2) {
      throw Error("Not enough memory: the run must go on in Double, which needs ",
                  toMebibytes(std::size_t(extraBytesForDouble_)),
                  " MiB more. Set Precision to Double, and raise MemoryLimit if it is set.");
    }
    ReactionProblem result = bare_;
    const ConditionsRequest& posed = request_.posed;
    result.startingArrays = uploadStartingArrays(context_, usesDouble, *input_, *samples_, posed.conditions);
    if (bare_.model.hasNoise())
      result.sampleKeys = samples_->uploadRandom(context_, true, 0, FieldSamples::allBits);
    result.medium = samples_->mediumSource(context_, usesDouble);
    for (equations::Input input : bare_.model.inputs) {
      using Kind = equations::Input::Kind;
      // The array that Conditions replaces may still mark solids.
      if (input.kind == Kind::Start &&
          posed.arrayOfField(input_->arrays(), posed.conditions.indexOf(input.name)))
        input.kind = Kind::Array;
      const bool isNeeded = input.kind == Kind::Array
                                ? input.inInitialValues
                                : input.kind <= Kind::Random && (input.inInitialValues || input.inRates);
      result.inputs.push_back(
          isNeeded ? uploadModelInput(context_, usesDouble, input_->arrays(), *samples_, input, request_.seed)
                   : Buffer());
    }
    return result;
  }

  Context& context_;
  const std::unique_ptr<FieldInput> input_;
  const std::shared_ptr<const FieldSamples> samples_;
  const ReactionRequest request_;
  const ReactionProblem bare_;
  const double extraBytesForDouble_;
  ReactionSimulation simulation_;
};

ReactionSimulation::Options precisionOf(const ReactionRequest& request, const ReactionProblem& problem,
                                        const FieldInput& input) {
  const bool isAuto = request.precision == Precision::Auto;
  if (request.precision == Precision::Double || (isAuto && request.readsDouble)) return {""};
  std::array<double, 3> reach{};
  for (int w = 0; w < 3; ++w) {
    const auto [low, high] = input.bounds()[w];
    reach[w] = high > low ? std::max(-low, high) : 0;
  }
  if (const std::string reason = whyProblemNeedsDouble(problem, reach); !reason.empty()) return {reason};
  return {std::nullopt, isAuto ? SingleShortfall::Precaution : SingleShortfall::Fatal};
}

}  // namespace

std::unique_ptr<Run> startReactionRun(std::unique_ptr<FieldInput> input, const ReactionRequest& request,
                                      const StartOnDevice& startOnDevice) {
  const std::shared_ptr<FieldSamples> samples = input->samples(request.onCells);
  const ReactionProblem problem = bareProblem(*input, *samples, request);
  PrecisionPlan plan{precisionOf(request, problem, *input)};
  const auto needOn = [&](const Device& device, bool usesDouble) {
    MemoryNeed need = reactionMemoryNeed(problem, usesDouble ? sizeof(double) : sizeof(float), device);
    need.working += input->bytesOn(device, usesDouble, problem.method.scheme);
    return need;
  };
  const bool startsInDouble = plan.options.reasonForDouble.has_value();
  Context& context = startOnDevice([&](const Device& device) { return needOn(device, startsInDouble); });
  plan.extraBytesForDouble = context.ranks().largest(needOn(cpuDevice(), true).working -
                                                     needOn(cpuDevice(), startsInDouble).working);
  return std::make_unique<ReactionRun>(context, std::move(input), samples, request, problem, plan);
}

}  // namespace kinema
