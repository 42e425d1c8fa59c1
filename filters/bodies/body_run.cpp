#include "filters/bodies/body_run.h"

#include <algorithm>

#include "filters/arrays/arrays.h"
#include "filters/arrays/downloads.h"
#include "filters/arrays/field_data.h"
#include "filters/arrays/points.h"
#include "gravity/body_warnings.h"
#include "vtkCellData.h"
#include "vtkDoubleArray.h"
#include "vtkIdTypeArray.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

void setFieldVector(vtkDataObject* output, const char* name, const Vec3d& vector) {
  setFieldNumbers(output, name, {vector.x, vector.y, vector.z});
}

template <class Array, class Value>
void addCopy(vtkPointData* arrays, const std::string& name, const std::vector<Value>& values) {
  const vtkNew<Array> array;
  array->SetName(name.c_str());
  array->SetNumberOfValues(vtkIdType(values.size()));
  std::copy(values.begin(), values.end(), array->GetPointer(0));
  arrays->AddArray(array);
}

/// Line i belongs to body i. The ghost array is left out, since its flags mean other things on cells.
void passToLines(vtkPointData* ofBodies, vtkCellData* ofLines) {
  for (int index = 0; index < ofBodies->GetNumberOfArrays(); ++index) {
    vtkAbstractArray* array = ofBodies->GetAbstractArray(index);
    if (array->GetName() != nullptr) ofLines->AddArray(array);
  }
  ofLines->RemoveArray(vtkDataSetAttributes::GhostArrayName());
}

}  // namespace

BodyRun::BodyRun(Context& context, vtkDataSet* input, const BodyArrays& arrays,
                 std::vector<std::string> inputWarnings, const Bodies& bodies, const NBodySettings& settings,
                 std::size_t trailBudgetBytes, std::function<int()> trailLength)
    : input_(input),
      arrays_(arrays),
      inputWarnings_(std::move(inputWarnings)),
      settings_(settings),
      solver_(NBody::create(context, bodies, settings)),
      vertices_(makeStridedCells(bodies.count(), 1)),
      trails_(bodies.count(), settings.usesDouble, trailBudgetBytes),
      trailLength_(std::move(trailLength)) {}

State BodyRun::writeFrame(Frame& frame) {
  // The warnings come first, since they may explain a failure below.
  frame.warnings = inputWarnings_;
  if (std::string warning = warningAboutUnits(solver_->virialRatio(), settings_); !warning.empty())
    frame.warnings.push_back(std::move(warning));
  solver_->planFor(std::abs(frame.schedule.duration));
  trails_.catchUp(frame, trailLength_(), [&](const State& earlier) {
    const BodyOutput then = solver_->output(earlier);
    return then.device->download(then.positions);
  });
  State state = frame.timeline.stateAt(frame.elapsed());
  const ForceError forceError = solver_->forceError(state);
  const BodyOutput bodies = solver_->output(state);

  auto* output = vtkPolyData::SafeDownCast(frame.outputs[0]);
  auto* lines = vtkPolyData::SafeDownCast(frame.outputs[1]);
  output->Initialize();
  lines->Initialize();
  const Buffer positions = writeBodies(bodies, output);
  if (settings_.merges) writeMergers(bodies, output);
  setFieldText(output, "ForceMethod", solver_->usesTree() ? "Tree" : "Direct");
  setFieldNumbers(output, "RelativeForceError", {forceError.median});
  setFieldNumbers(output, "RelativeForceError99", {forceError.percentile99});
  trails_.write(frame, positions, lines);
  if (lines->GetPoints() != nullptr) passToLines(output->GetPointData(), lines->GetCellData());

  frame.warnings.insert(frame.warnings.end(), bodies.warnings.begin(), bodies.warnings.end());
  for (std::string& warning : warningsAbout(bodies, settings_, solver_->usesTree()))
    frame.warnings.push_back(std::move(warning));
  return state;
}

Buffer BodyRun::writeBodies(const BodyOutput& bodies, vtkPolyData* output) const {
  Context context(*bodies.device);
  Downloads downloads(context);
  const auto fetch = [&](const Buffer& tuples, int components, const char* name) {
    return settings_.usesDouble ? downloads.fetchArray<double>(tuples, components, name)
                                : downloads.fetchArray<float>(tuples, components, name);
  };
  const vtkSmartPointer<vtkDataArray> points = fetch(bodies.positions, 3, "Points");
  setCoordinates(output, points);
  output->SetVerts(vertices_);
  vtkPointData* arrays = output->GetPointData();
  arrays->ShallowCopy(input_->GetPointData());
  arrays->AddArray(fetch(bodies.velocities, 3, "Velocity"));
  arrays->AddArray(fetch(bodies.accelerations, 3, "Acceleration"));
  arrays->AddArray(fetch(bodies.potentials, 1, "Potential"));
  downloads.finish();
  arrays->SetActiveVectors("Velocity");

  passFieldData(input_, output);
  setFieldNumbers(output, "KineticEnergy", {bodies.totals.kineticEnergy});
  setFieldNumbers(output, "PotentialEnergy", {bodies.totals.potentialEnergy});
  setFieldNumbers(output, "RelativeEnergyError", {bodies.relativeEnergyError});
  setFieldVector(output, "Momentum", bodies.totals.momentum);
  setFieldVector(output, "AngularMomentum", bodies.totals.angularMomentum);
  return bufferOf(points);
}

void BodyRun::writeMergers(const BodyOutput& bodies, vtkPolyData* output) const {
  vtkPointData* arrays = output->GetPointData();
  // The arrays that were read would otherwise keep the values from before the mergers.
  if (arrays_.mass) addCopy<vtkDoubleArray>(arrays, arrays_.mass.name(), bodies.masses);
  if (arrays_.radius && arrays_.radius.array != arrays_.mass.array)
    addCopy<vtkDoubleArray>(arrays, arrays_.radius.name(), bodies.radii);
  addCopy<vtkDoubleArray>(arrays, "Mass", bodies.masses);
  addCopy<vtkDoubleArray>(arrays, "Radius", bodies.radii);
  addCopy<vtkIdTypeArray>(arrays, "MergedInto", bodies.mergedInto);
  setFieldNumbers(output, "EnergyLostInMergers", {bodies.energyLostInMergers});
}

}  // namespace kinema
