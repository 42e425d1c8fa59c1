#include "filters/fields/field_run.h"

#include <list>

#include "balance/implicit/grid_system.h"
#include "core/error.h"
#include "filters/arrays/field_data.h"
#include "transport/field_solver.h"

namespace kinema {
namespace {

/// The requested arrays that lie on the points, or those on the cells.
struct Group {
  GridLayout layout;
  std::vector<FieldRequest::Array> arrays;
  BalanceSetup balance{};
  /// For each array, the index in `balance` of each component, or -1.
  std::vector<std::vector<int>> conditioned{};
};

int componentsOf(const FieldRequest::Array& array) {
  return array.found ? array.found.array->GetNumberOfComponents() : 1;
}

std::string nameOf(const FieldRequest::Array& array, const equations::Conditions& conditions) {
  return array.found ? array.found.name() : conditions.fields[array.conditioned];
}

void poseConditions(const GridShape& shape, const ConditionsRequest& posed, Group& group) {
  std::vector<int> named;
  for (const FieldRequest::Array& array : group.arrays) named.push_back(array.conditioned);
  group.balance = posed.setupFor(shape, group.layout, named);
  for (const FieldRequest::Array& array : group.arrays) {
    for (int& index : group.conditioned.emplace_back(componentsOf(array), array.conditioned)) {
      if (!posed.hasTerms()) continue;
      index = group.balance.addField(index, nameOf(array, posed.conditions), group.layout.grid,
                                     group.layout.toEngineFaces(array.boundaryValues));
    }
  }
  if (posed.hasTerms()) closeFixedFaces(group.layout.grid);
}

std::list<Group> groupsOf(const GridSeries& series, const FieldRequest& request) {
  std::list<Group> groups;
  for (const bool onCells : {false, true}) {
    std::vector<FieldRequest::Array> arrays;
    std::copy_if(request.arrays.begin(), request.arrays.end(), std::back_inserter(arrays),
                 [&](const FieldRequest::Array& array) { return array.found.onCells == onCells; });
    if (arrays.empty()) continue;
    groups.push_back({GridLayout(series.shape(), onCells, request.options), arrays});
    poseConditions(series.shape(), request.posed, groups.back());
    groups.back().layout.distribute(series.ranks(), std::max(request.leastHalo, usualHalo(request.method)));
  }
  return groups;
}

MemoryNeed needOf(const std::list<Group>& groups, const FieldRequest& request, bool isUnsteady, bool onGpu) {
  MemoryNeed total;
  total.usesDouble = request.usesDouble;
  for (const Group& group : groups) {
    FieldFootprint footprint;
    footprint.valueBytes = request.usesDouble ? sizeof(double) : sizeof(float);
    if (request.diffusivityFactor)
      footprint.diffusivityPlanes = request.diffusivityFactor.onCells == group.layout.onCells ? 1 : 3;
    footprint.isUnsteady = isUnsteady;
    if (request.posed.hasTerms()) footprint.balance = &group.balance;
    for (const FieldRequest::Array& array : group.arrays) {
      footprint.fields += componentsOf(array);
      footprint.diffuses |= array.diffusivity > 0 || array.conditioned >= 0;
    }
    const MemoryNeed need = fieldMemoryNeed(group.layout.grid, request.method, footprint, onGpu);
    total.working += need.working;
    total.frame += need.frame;
    total.besideSlabs += need.besideSlabs;
    total.thinnestSlab = std::max(total.thinnestSlab, need.thinnestSlab);
  }
  return total;
}

/// Collective. Implicit steps only save time, so a run that has no room for them goes without.
bool hasRoomForImplicitSteps(Context& context, const std::list<Group>& groups, const FieldRequest& request) {
  double count = 0;
  double bytes = 0;
  for (const Group& group : groups) {
    const Grid& grid = group.layout.grid;
    count = std::max(count, double(grid.count()));
    bytes = std::max(
        bytes, double(grid.count()) *
                   (systemBytesPerSample(grid, bool(request.diffusivityFactor), false) + sizeof(double)));
  }
  // Checkpoints may take the other half of the spare memory.
  return !context.ranks().any(context.streaming().device != nullptr ||
                              count >= std::numeric_limits<int>::max() ||
                              bytes > double(request.spareBytes()) / 2);
}

template <class Real>
class FieldRun final : public Run {
public:
  FieldRun(Context& context, vtkDataSet* start, std::unique_ptr<GridSeries> series, std::list<Group> groups,
           const FieldRequest& request)
      : context_(context),
        series_(std::move(series)),
        groups_(std::move(groups)),
        advects_(request.method.scheme.has_value()),
        solver_(context, problem(start, request)) {}

  Simulation& simulation() override { return solver_; }
  bool stepsDependOnDuration() const override { return solver_.stepsDependOnDuration(); }

  State writeFrame(Frame& frame) override {
    solver_.setDuration(frame.schedule.duration);
    State state = frame.timeline.stateAt(frame.elapsed());
    const std::vector<Buffer> fields = solver_.fieldsOf(state);
    if (const std::string name = solver_.fieldLosingPrecision(state); !name.empty()) {
      frame.warnings.push_back("Over this many steps, slow changes in " + name +
                               " may be lost to rounding in Single. Set Precision to Double.");
    }

    if (const std::string warning = solver_.unmatchedPlace(); frame.isLast() && !warning.empty())
      frame.warnings.push_back(warning);
    const std::vector<FieldReport> reports = solver_.reportsOf(state, fields);
    const ShownGrid output = series_->passInput(frame, frame.elapsed());
    const Buffer* planes = fields.data();
    for (const EvolvedArray& array : evolved_) {
      const Group& group = array.onCells() ? groups_.back() : groups_.front();
      array.writeToOutput<Real>(context_, group.layout, planes, output);
      const auto report = reports.begin() + (planes - fields.data());
      writeBalance(frame, array.name(), {report, report + array.components()});
      planes += array.components();
    }
    if (shown_) makeActiveScalars(output, shown_->name(), shown_->onCells());
    const std::vector<Buffer> links = solver_.linksAt(frame.elapsed());
    writeValidMask(context_, groups_.front().layout, links.front(), output);
    if (links.size() > 1) writeValidMask(context_, groups_.back().layout, links.back(), output);
    if (advects_) setFieldText(frame.outputs[0], "KinemaInterpolation", solver_.interpolation());
    series_->reportWarnings(frame);
    return state;
  }

private:
  FieldProblem problem(vtkDataSet* start, const FieldRequest& request) {
    const equations::Conditions& conditions = request.posed.conditions;
    FieldProblem result{
        {},
        request.method,
        series_->mediumClock(),
        {conditions, series_->shape().bounds(), request.posed.startTime, request.method.duration}};
    result.method.mayStepImplicitly = hasRoomForImplicitSteps(context_, groups_, request);
    for (Group& group : groups_) {
      FieldGroup& made = result.groups.emplace_back(FieldGroup{
          group.layout.grid,
          {},
          series_->mediumSource<Real>(context_, group.layout),
          group.balance,
          uploadStartingArrays<Real>(context_, start, series_->shape(), group.layout, conditions)});
      for (std::size_t n = 0; n < group.arrays.size(); ++n)
        addFields(group.arrays[n], group.conditioned[n], group.layout, conditions, made.fields);
      group.arrays.clear();
    }
    if (const FieldRequest::Array& first = request.arrays.front(); first.conditioned >= 0)
      shown_.emplace(nameOf(first, conditions), first.found.onCells);
    return result;
  }

  void addFields(const FieldRequest::Array& array, const std::vector<int>& conditioned,
                 const GridLayout& layout, const equations::Conditions& conditions,
                 std::vector<Field>& fields) {
    evolved_.push_back(array.found ? EvolvedArray(array.found)
                                   : EvolvedArray(nameOf(array, conditions), layout.onCells));
    const std::vector<Buffer> planes =
        array.found
            ? EvolvedArray::upload<Real>(context_, series_->shape(), layout, array.found, series_->editTime())
            : std::vector<Buffer>(1);
    const bool isStarted =
        array.conditioned >= 0 && conditions.initialValues[array.conditioned] != equations::none;
    for (std::size_t n = 0; n < planes.size(); ++n) {
      fields.push_back({concat("'", evolved_.back().name(), "'"), planes[n], array.diffusivity,
                        layout.toEngineFaces(array.boundaryValues), conditioned[n], isStarted});
    }
  }

  Context& context_;
  std::unique_ptr<GridSeries> series_;
  std::list<Group> groups_;  // a list, since the medium sources hold references to the layouts
  std::vector<EvolvedArray> evolved_;
  std::optional<EvolvedArray> shown_;  ///< becomes the active scalars
  const bool advects_;
  FieldSolver<Real> solver_;
};

}  // namespace

std::unique_ptr<Run> startFieldRun(vtkDataSet* start, std::unique_ptr<GridSeries> series,
                                   const FieldRequest& request, const StartOnDevice& startOnDevice) {
  std::list<Group> groups = groupsOf(*series, request);
  const bool isUnsteady = !series->mediumClock().isSteady();
  Context& context = startOnDevice(
      [&](const Device& device) { return needOf(groups, request, isUnsteady, device.isGpu()); });
  if (request.usesDouble) {
    return std::make_unique<FieldRun<double>>(context, start, std::move(series), std::move(groups), request);
  }
  return std::make_unique<FieldRun<float>>(context, start, std::move(series), std::move(groups), request);
}

}  // namespace kinema
