#include "filters/fields/field_run.h"

#include "balance/implicit/balance_system.h"
#include "core/error.h"
#include "filters/arrays/field_data.h"
#include "transport/field_solver.h"

namespace kinema {
namespace {

/// The requested arrays that lie on the points, or those on the cells.
struct Group {
  std::shared_ptr<FieldSamples> samples;
  std::vector<FieldRequest::Array> arrays;
  bool hasTerms = false;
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

void poseConditions(const ConditionsRequest& posed, Group& group) {
  std::vector<int> named;
  named.reserve(group.arrays.size());
  for (const FieldRequest::Array& array : group.arrays) named.push_back(array.conditioned);
  group.hasTerms = posed.hasTerms() || group.samples->needsTerms();
  group.balance = posed.setupFor(*group.samples, named);
  for (const FieldRequest::Array& array : group.arrays) {
    for (int& index : group.conditioned.emplace_back(componentsOf(array), array.conditioned)) {
      if (group.hasTerms)
        index = group.samples->addField(group.balance, index, nameOf(array, posed.conditions),
                                        array.boundaryValues);
    }
  }
}

/// Also settles the request's scheme.
std::vector<Group> groupsOf(FieldInput& input, FieldRequest& request) {
  std::vector<Group> groups;
  std::optional<Scheme>& scheme = request.method.scheme;
  for (const bool onCells : {false, true}) {
    std::vector<FieldRequest::Array> arrays;
    std::copy_if(request.arrays.begin(), request.arrays.end(), std::back_inserter(arrays),
                 [&](const FieldRequest::Array& array) { return array.found.onCells == onCells; });
    if (arrays.empty()) continue;
    Group& group = groups.emplace_back(Group{input.samples(onCells), arrays});
    poseConditions(request.posed, group);
    if (scheme) scheme = group.samples->schemeFor(*scheme, group.balance);
    group.samples->settle(group.hasTerms, std::max(request.leastHalo, usualHalo(request.method)));
  }
  return groups;
}

MemoryNeed needOf(const FieldInput& input, const std::vector<Group>& groups, const FieldRequest& request,
                  const Device& device) {
  MemoryNeed total;
  total.usesDouble = request.usesDouble;
  total.working = input.bytesOn(device, request.usesDouble, request.method.scheme);
  for (const Group& group : groups) {
    FieldFootprint footprint;
    footprint.valueBytes = request.usesDouble ? sizeof(double) : sizeof(float);
    if (request.diffusivityFactor)
      footprint.diffusivityPlanes = request.diffusivityFactor.onCells == group.samples->onCells() ? 1 : 3;
    footprint.isUnsteady = !input.series().mediumClock().isSteady();
    if (group.hasTerms) footprint.balance = &group.balance;
    for (const FieldRequest::Array& array : group.arrays) {
      footprint.fields += componentsOf(array);
      footprint.diffuses |= array.diffusivity > 0 || array.conditioned >= 0;
    }
    const MemoryNeed need = fieldMemoryNeed(group.samples->grid(), request.method, footprint, device.isGpu());
    total.working += need.working;
    total.frame += need.frame;
    total.besideSlabs += need.besideSlabs;
    total.thinnestSlab = std::max(total.thinnestSlab, need.thinnestSlab);
  }
  return total;
}

/// Collective. Implicit steps only save time, so a run that has no room for them goes without.
bool hasRoomForImplicitSteps(Context& context, const std::vector<Group>& groups,
                             const FieldRequest& request) {
  double count = 0;
  double bytes = 0;
  for (const Group& group : groups) {
    const Grid& grid = group.samples->grid();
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
  FieldRun(Context& context, std::unique_ptr<FieldInput> input, std::vector<Group> groups,
           const FieldRequest& request)
      : context_(context),
        input_(std::move(input)),
        groups_(std::move(groups)),
        advects_(request.method.scheme.has_value()),
        solver_(context, problem(request)) {
    input_->forgetStart();
  }

  Simulation& simulation() override { return solver_; }
  MediumSeries* series() override { return &input_->series(); }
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
    const ShownInput output = input_->passInput(frame, frame.elapsed());
    const Buffer* planes = fields.data();
    for (const EvolvedArray& array : evolved_) {
      const Group& group = array.onCells() ? groups_.back() : groups_.front();
      group.samples->write(context_, usesDouble, array, planes, output);
      const auto report = reports.begin() + (planes - fields.data());
      writeBalance(frame, *input_, array.name(), {report, report + array.components()});
      planes += array.components();
    }
    if (shown_) makeActiveScalars(output, shown_->name(), shown_->onCells());
    const std::vector<Buffer> links = solver_.linksAt(frame.elapsed());
    groups_.front().samples->writeValidMask(context_, links.front(), output);
    if (links.size() > 1) groups_.back().samples->writeValidMask(context_, links.back(), output);
    if (advects_) setFieldText(frame.outputs[0], "KinemaInterpolation", solver_.interpolation());
    input_->series().reportWarnings(frame);
    return state;
  }

private:
  static constexpr bool usesDouble = std::is_same_v<Real, double>;

  FieldProblem problem(const FieldRequest& request) {
    const equations::Conditions& conditions = request.posed.conditions;
    FieldProblem result{{},
                        request.method,
                        input_->series().mediumClock(),
                        {conditions, input_->bounds(), request.posed.startTime, request.method.duration}};
    result.method.mayStepImplicitly = hasRoomForImplicitSteps(context_, groups_, request);
    for (Group& group : groups_) {
      FieldGroup& made = result.groups.emplace_back(
          FieldGroup{group.samples->grid(),
                     {},
                     group.samples->mediumSource(context_, usesDouble),
                     group.balance,
                     uploadStartingArrays(context_, usesDouble, *input_, *group.samples, conditions)});
      for (std::size_t n = 0; n < group.arrays.size(); ++n)
        addFields(group.arrays[n], group.conditioned[n], *group.samples, conditions, made.fields);
      group.arrays.clear();
    }
    if (const FieldRequest::Array& first = request.arrays.front(); first.conditioned >= 0)
      shown_.emplace(nameOf(first, conditions), first.found.onCells);
    return result;
  }

  void addFields(const FieldRequest::Array& array, const std::vector<int>& conditioned,
                 const FieldSamples& samples, const equations::Conditions& conditions,
                 std::vector<Field>& fields) {
    evolved_.push_back(array.found ? EvolvedArray(array.found)
                                   : EvolvedArray(nameOf(array, conditions), samples.onCells()));
    const std::vector<Buffer> planes =
        array.found ? samples.uploadEvolved(context_, usesDouble, array.found) : std::vector<Buffer>(1);
    const bool isStarted =
        array.conditioned >= 0 && conditions.initialValues[array.conditioned] != equations::none;
    for (std::size_t n = 0; n < planes.size(); ++n) {
      fields.push_back({concat("'", evolved_.back().name(), "'"), planes[n], array.diffusivity,
                        samples.toEngineFaces(array.boundaryValues), conditioned[n], isStarted});
    }
  }

  Context& context_;
  std::unique_ptr<FieldInput> input_;
  std::vector<Group> groups_;
  std::vector<EvolvedArray> evolved_;
  std::optional<EvolvedArray> shown_;  ///< becomes the active scalars
  const bool advects_;
  FieldSolver<Real> solver_;
};

}  // namespace

std::unique_ptr<Run> startFieldRun(std::unique_ptr<FieldInput> input, FieldRequest request,
                                   const StartOnDevice& startOnDevice) {
  std::vector<Group> groups = groupsOf(*input, request);
  Context& context =
      startOnDevice([&](const Device& device) { return needOf(*input, groups, request, device); });
  if (request.usesDouble)
    return std::make_unique<FieldRun<double>>(context, std::move(input), std::move(groups), request);
  return std::make_unique<FieldRun<float>>(context, std::move(input), std::move(groups), request);
}

}  // namespace kinema
