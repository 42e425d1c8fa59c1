#include "filters/fields/field_run.h"

#include <list>

#include "core/error.h"
#include "filters/arrays/field_data.h"
#include "transport/field_solver.h"

namespace kinema {
namespace {

/// The requested arrays that lie on the points, or those on the cells.
struct Group {
  GridLayout layout;
  std::vector<FieldRequest::Array> arrays;
};

std::list<Group> groupsOf(const GridSeries& series, const FieldRequest& request) {
  std::list<Group> groups;
  for (const bool onCells : {false, true}) {
    std::vector<FieldRequest::Array> arrays;
    std::copy_if(request.arrays.begin(), request.arrays.end(), std::back_inserter(arrays),
                 [&](const FieldRequest::Array& array) { return array.found.onCells == onCells; });
    if (arrays.empty()) continue;
    groups.push_back({GridLayout(series.shape(), onCells, request.options), arrays});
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
    for (const FieldRequest::Array& array : group.arrays) {
      footprint.fields += array.found.array->GetNumberOfComponents();
      footprint.diffuses |= array.diffusivity > 0;
    }
    const MemoryNeed need = fieldMemoryNeed(group.layout.grid, request.method, footprint, onGpu);
    total.working += need.working;
    total.frame += need.frame;
    total.besideSlabs += need.besideSlabs;
    total.thinnestSlab = std::max(total.thinnestSlab, need.thinnestSlab);
  }
  return total;
}

template <class Real>
class FieldRun final : public Run {
public:
  FieldRun(Context& context, std::unique_ptr<GridSeries> series, std::list<Group> groups,
           const FieldMethod& method)
      : context_(context),
        series_(std::move(series)),
        groups_(std::move(groups)),
        advects_(method.scheme.has_value()),
        solver_(context, problem(method)) {}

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

    const ShownGrid output = series_->passInput(frame, frame.elapsed());
    const Buffer* planes = fields.data();
    for (const EvolvedArray& array : evolved_) {
      const Group& group = array.onCells() ? groups_.back() : groups_.front();
      array.writeToOutput<Real>(context_, group.layout, planes, output);
      planes += array.components();
    }
    const std::vector<Buffer> links = solver_.linksAt(frame.elapsed());
    writeValidMask(context_, groups_.front().layout, links.front(), output);
    if (links.size() > 1) writeValidMask(context_, groups_.back().layout, links.back(), output);
    if (advects_) setFieldText(frame.outputs[0], "KinemaInterpolation", solver_.interpolation());
    series_->reportWarnings(frame);
    return state;
  }

private:
  FieldProblem problem(const FieldMethod& method) {
    FieldProblem result{{}, method, series_->mediumClock()};
    for (Group& group : groups_) {
      result.groups.push_back({group.layout.grid, {}, series_->mediumSource<Real>(context_, group.layout)});
      for (const FieldRequest::Array& array : std::exchange(group.arrays, {})) {
        addFields(array, group.layout, result.groups.back().fields);
      }
    }
    return result;
  }

  void addFields(const FieldRequest::Array& array, const GridLayout& layout, std::vector<Field>& fields) {
    const FaceValues<double> faces = layout.toEngineFaces(array.boundaryValues);
    const std::string name = concat("'", evolved_.emplace_back(array.found).name(), "'");
    for (const Buffer& plane :
         EvolvedArray::upload<Real>(context_, series_->shape(), layout, array.found, series_->editTime())) {
      fields.push_back({name, plane, array.diffusivity, faces});
    }
  }

  Context& context_;
  std::unique_ptr<GridSeries> series_;
  std::list<Group> groups_;  // a list, since the medium sources hold references to the layouts
  std::vector<EvolvedArray> evolved_;
  const bool advects_;
  FieldSolver<Real> solver_;
};

}  // namespace

std::unique_ptr<Run> startFieldRun(std::unique_ptr<GridSeries> series, const FieldRequest& request,
                                   const StartOnDevice& startOnDevice) {
  std::list<Group> groups = groupsOf(*series, request);
  const bool isUnsteady = !series->mediumClock().isSteady();
  Context& context = startOnDevice(
      [&](const Device& device) { return needOf(groups, request, isUnsteady, device.isGpu()); });
  if (request.usesDouble) {
    return std::make_unique<FieldRun<double>>(context, std::move(series), std::move(groups), request.method);
  }
  return std::make_unique<FieldRun<float>>(context, std::move(series), std::move(groups), request.method);
}

}  // namespace kinema
