#include "filters/fields/reaction_run.h"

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

/// The problem without its buffers and its medium, which need a device. Makes `layout` this rank's window.
ReactionProblem bareProblem(const GridSeries& series, GridLayout& layout, const ReactionRequest& request) {
  ReactionProblem problem;
  problem.model = request.model;
  for (const std::string& field : problem.model.fields)
    problem.conditioned.push_back(request.posed.conditions.indexOf(field));
  problem.balance = request.posed.setupFor(series.shape(), layout, problem.conditioned, request.mapsOfModel);
  const bool hasLines = !problem.balance.conditions.lines.empty();
  for (std::size_t f = 0; f < problem.model.fields.size(); ++f) {
    problem.faces.push_back(layout.toEngineFaces(request.boundaryValues[f]));
    if (hasLines)
      problem.conditioned[f] = problem.balance.addField(problem.conditioned[f], problem.model.fields[f],
                                                        layout.grid, problem.faces[f]);
  }
  if (hasLines) closeFixedFaces(layout.grid);
  layout.distribute(series.ranks(), reactionHalo(layout.grid, request.method));
  problem.grid = layout.grid;
  problem.toGrid = layout.toGrid;
  problem.clock = series.mediumClock();
  problem.method = request.method;
  problem.forcing = {problem.balance.conditions, series.shape().bounds(), request.posed.startTime,
                     request.method.duration};
  addConditions(problem.model, problem.balance, problem.conditioned, problem.grid, !problem.clock.isSteady());
  return problem;
}

/// The choice of precision, which is made before the device is chosen.
struct PrecisionPlan {
  ReactionSimulation::Options options;
  double extraBytesForDouble = 0;  ///< the extra memory that switching to Double in mid-run would need
};

class ReactionRun final : public Run {
public:
  ReactionRun(Context& context, vtkDataSet* start, std::unique_ptr<GridSeries> series, GridLayout layout,
              ReactionRequest request, ReactionProblem bare, const PrecisionPlan& plan)
      : context_(context),
        start_(start),
        series_(std::move(series)),
        layout_(std::move(layout)),
        request_(std::move(request)),
        bare_(std::move(bare)),
        extraBytesForDouble_(plan.extraBytesForDouble),
        simulation_(
            context, [this](bool usesDouble) { return usesDouble ? problem<double>() : problem<float>(); },
            plan.options) {}

  Simulation& simulation() override { return simulation_; }
  bool stepsDependOnDuration() const override { return true; }

  State writeFrame(Frame& frame) override {
    const double elapsed = std::min(frame.elapsed(), request_.method.duration);
    State state = frame.timeline.stateAt(elapsed);
    const ReactionProgress& progress = progressOf(state);
    const ReactionSimulation::Report report = simulation_.reportOn(state);
    const Buffer& links = report.links;
    const ShownGrid output = series_->passInput(frame, elapsed);
    progress.usesDouble ? writeToOutput<double>(state, links, output, frame)
                        : writeToOutput<float>(state, links, output, frame);
    writeValidMask(context_, layout_, links, output);
    for (std::size_t f = 0; f < report.fields.size(); ++f)
      writeBalance(frame, request_.model.fields[f], {report.fields[f]});
    // So that the first Apply shows a field.
    if (output.piece != nullptr)
      attributesOf(output.piece, layout_.onCells)->SetActiveScalars(request_.model.fields.front().c_str());

    series_->reportWarnings(frame);
    reportPrecision(progress, frame);
    for (const std::string& warning :
         {request_.warning, progress.warning, frame.isLast() ? report.unmatchedPlace : ""}) {
      if (!warning.empty()) frame.warnings.push_back(warning);
    }
    return state;
  }

private:
  template <class Real>
  void writeToOutput(const State& state, const Buffer& links, const ShownGrid& output, Frame& frame) {
    const Buffer linksOnHost = links ? context_.device().download(links) : Buffer();
    const std::vector<std::string>& names = request_.model.fields;
    for (std::size_t f = 0; f < names.size(); ++f) {
      const Buffer values = EvolvedArray(names[f], layout_.onCells)
                                .writeToOutput<Real>(context_, layout_, &state.buffers[f], output);
      const FieldSummary summary =
          summarize(context_.ranks(), layout_.grid, values.as<Real>(), linksOnHost.as<Links>());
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

  template <class Real>
  ReactionProblem problem() {
    // Checkpoints may take the other half of the spare memory.
    if (sizeof(Real) == 8 && extraBytesForDouble_ > double(request_.spareBytes()) / 2) {
      throw Error("Not enough memory: the run must go on in Double, which needs ",
                  toMebibytes(std::size_t(extraBytesForDouble_)),
                  " MiB more. Set Precision to Double, and raise MemoryLimit if it is set.");
    }
    ReactionProblem result = bare_;
    const ConditionsRequest& posed = request_.posed;
    result.startingArrays =
        uploadStartingArrays<Real>(context_, start_, series_->shape(), layout_, posed.conditions);
    result.medium = series_->mediumSource<Real>(context_, layout_);
    for (equations::Input input : bare_.model.inputs) {
      using Kind = equations::Input::Kind;
      // The array that Conditions replaces may still mark solids.
      if (input.kind == Kind::Start && posed.arrayOfField(start_, posed.conditions.indexOf(input.name)))
        input.kind = Kind::Array;
      const bool isNeeded = input.kind == Kind::Array
                                ? input.inInitialValues
                                : input.kind <= Kind::Random && (input.inInitialValues || input.inRates);
      result.inputs.push_back(
          isNeeded ? uploadModelInput<Real>(context_, start_, series_->shape(), layout_, input, request_.seed)
                   : Buffer());
    }
    return result;
  }

  Context& context_;
  const vtkSmartPointer<vtkDataSet> start_;
  std::unique_ptr<GridSeries> series_;
  const GridLayout layout_;
  const ReactionRequest request_;
  const ReactionProblem bare_;
  const double extraBytesForDouble_;
  ReactionSimulation simulation_;
};

ReactionSimulation::Options precisionOf(const ReactionRequest& request, const ReactionProblem& problem,
                                        const GridShape& shape) {
  const bool isAuto = request.precision == Precision::Auto;
  if (request.precision == Precision::Double || (isAuto && request.readsDouble)) return {""};
  std::array<double, 3> reach{};
  for (int w = 0; w < 3; ++w) {
    const auto [low, high] = shape.bounds()[w];
    reach[w] = high > low ? std::max(-low, high) : 0;
  }
  if (const std::string reason = whyProblemNeedsDouble(problem, reach); !reason.empty()) return {reason};
  return {std::nullopt, isAuto ? SingleShortfall::Precaution : SingleShortfall::Fatal};
}

}  // namespace

std::unique_ptr<Run> startReactionRun(vtkDataSet* start, std::unique_ptr<GridSeries> series,
                                      const ReactionRequest& request, const StartOnDevice& startOnDevice) {
  GridLayout layout(series->shape(), request.onCells, request.options);
  const ReactionProblem problem = bareProblem(*series, layout, request);
  PrecisionPlan plan{precisionOf(request, problem, series->shape())};
  const std::size_t valueBytes = plan.options.reasonForDouble ? sizeof(double) : sizeof(float);
  Context& context =
      startOnDevice([&](const Device& device) { return reactionMemoryNeed(problem, valueBytes, device); });
  const auto bytesWith = [&](std::size_t bytes) {
    return reactionMemoryNeed(problem, bytes, cpuDevice()).working;
  };
  plan.extraBytesForDouble = context.ranks().largest(bytesWith(sizeof(double)) - bytesWith(valueBytes));
  return std::make_unique<ReactionRun>(context, start, std::move(series), layout, request, problem, plan);
}

}  // namespace kinema
