#include "vtkKinemaEffectiveDiffusivity.h"

#include <climits>

#include "filters/arrays/field_data.h"
#include "filters/arrays/settings.h"
#include "filters/fields/grid_fields.h"
#include "filters/steady/steady_run.h"
#include "filters/steady/voxel_image.h"
#include "steady/effective_diffusivity.h"
#include "vtkDataSetAttributes.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaEffectiveDiffusivity);

namespace kinema {
namespace {

struct VoxelProblem {
  std::shared_ptr<SamplesOfGrid> voxels;
  std::vector<int> worldAxes;
  double diffusivity = 1;
  double tolerance = 0;
  std::string whenNoneConducts{};
};

FoundArray defaultLabels(vtkDataSet* grid) {
  return defaultScalars(grid, [](const vtkDataArray*) { return false; });
}

ArraySelection chosenLabels(vtkDataSet* grid, const ArraySelection& selection) {
  if (selection.isSet() && !selection.isAutomatic()) return selection;
  if (const FoundArray found = selection.isSet() ? defaultLabels(grid) : FoundArray())
    return {found.name(), found.onCells ? 1 : 0, found.name().empty() ? vtkDataSetAttributes::SCALARS : -1};
  throw Error(
      "No array is chosen. Set Labels to a segmented array, or DiffusivityArray to one of diffusivities. ",
      listArrays(grid));
}

FoundArray findVoxels(vtkDataSet* grid, const ArraySelection& chosen, const char* property) {
  const FoundArray found = findArray(grid, chosen, property, 1, INT_MAX);
  // Taking one component would give a wrong answer, since the reader mirrors half of each slice.
  if (found.name() == "Tiff Scalars" && found.array->GetNumberOfComponents() == 4) {
    throw Error(property,
                " names 'Tiff Scalars', which has 4 components. ParaView reads some compressed TIFF ",
                "stacks as colours, and misplaces their rows. Save the stack as grey values without ",
                "compression, and open that.");
  }
  return findArray(grid, chosen, property, 1, 1);
}

/// `asked` is a world axis, or -1 for all that the image has.
std::vector<int> axesToSolve(const Grid& grid, int asked) {
  std::vector<int> axes;
  for (const Axis& axis : grid.axes) {
    if (axis.size > 1 && (asked < 0 || axis.worldAxis == asked)) axes.push_back(axis.worldAxis);
  }
  if (axes.empty() && asked < 0) throw Error("The image is a single voxel. Use one that has at least two.");
  if (axes.empty())
    throw Error("The image is one voxel thick along ", "XYZ"[asked],
                ". Set Axis to All, or to another axis.");
  std::sort(axes.begin(), axes.end());
  return axes;
}

template <class Real>
SolveReport solveAxes(Context& context, const VoxelProblem& problem, FieldInput& input, Frame& frame,
                      const ShownInput& output) {
  constexpr bool usesDouble = std::is_same_v<Real, double>;
  const SamplesOfGrid& voxels = *problem.voxels;
  MediumSource source = voxels.mediumSource(context, usesDouble);
  source.whenAllIsSolid = problem.whenNoneConducts;
  Medium<Real> medium(context, voxels.grid(), source, false);
  const EffectiveDiffusivity found = findEffectiveDiffusivity<Real>(
      context, voxels.grid(), voxels.placement(), enterStart(medium, input.series(), voxels.grid(), {}),
      problem.diffusivity, problem.worldAxes, problem.tolerance);
  writeField(context, usesDouble, voxels, found.lastAxis, "Concentration", "Flux", output);
  voxels.writeValidMask(context, found.lastAxis.links, output);
  makeActiveScalars(output, "Concentration", voxels.onCells());
  setFieldNumbers(frame.outputs[0], "VolumeFraction", {found.volumeFraction});
  setFieldNumbers(frame.outputs[0], "EffectiveDiffusivity",
                  {found.diffusivity.begin(), found.diffusivity.end()});
  setFieldNumbers(frame.outputs[0], "Tortuosity", {found.tortuosity.begin(), found.tortuosity.end()});
  frame.warnings.insert(frame.warnings.end(), found.lastAxis.warnings.begin(), found.lastAxis.warnings.end());
  return found.lastAxis.report;
}

}  // namespace
}  // namespace kinema

vtkKinemaEffectiveDiffusivity::vtkKinemaEffectiveDiffusivity() : vtkKinemaSteadyFilter(1e-4) {
  this->DeclareArray(LABELS, true);
  this->DeclareArray(DIFFUSIVITY_ARRAY);
  this->EvolvedNames = {"Concentration", "Flux"};
}

void vtkKinemaEffectiveDiffusivity::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  for (const double value : this->LabelValues) os << indent << "LabelValue: " << value << "\n";
  for (const double value : this->LabelDiffusivities) os << indent << "LabelDiffusivity: " << value << "\n";
  os << indent << "Axis: " << this->Axis << "\n";
}

void vtkKinemaEffectiveDiffusivity::AddLabelValue(double value) {
  this->LabelValues.push_back(value);
  this->Modified();
}

void vtkKinemaEffectiveDiffusivity::ClearLabelValues() {
  this->LabelValues.clear();
  this->Modified();
}

void vtkKinemaEffectiveDiffusivity::AddLabelDiffusivity(double value) {
  this->LabelDiffusivities.push_back(value);
  this->Modified();
}

void vtkKinemaEffectiveDiffusivity::ClearLabelDiffusivities() {
  this->LabelDiffusivities.clear();
  this->Modified();
}

std::string vtkKinemaEffectiveDiffusivity::Suggest(const std::string& property, vtkDataObject* input) {
  if (property != "Labels") return this->Superclass::Suggest(property, input);
  const kinema::FoundArray found =
      input != nullptr ? kinema::defaultLabels(kinema::gridIn(input)) : kinema::FoundArray();
  return found && !found.name().empty() ? found.suggestion()
                                        : kinema::concat("0 ", kinema::ArraySelection::automatic);
}

std::unique_ptr<kinema::Run> vtkKinemaEffectiveDiffusivity::StartRun(vtkDataObject* input,
                                                                     const kinema::RunSettings& settings) {
  using namespace kinema;
  std::unique_ptr<GridFields> image = this->InspectGrid(input);
  vtkDataSet* grid = image->arrays();
  const GridShape& shape = image->shape();
  shape.requireRightAngles("diffusion");
  MediumSelection selection = this->GetMediumSelection();
  const bool isLabelled = !selection.diffusivity.isSet();
  const ArraySelection chosen =
      isLabelled ? chosenLabels(grid, this->GetSelection(LABELS)) : selection.diffusivity;
  const FoundArray voxels = findVoxels(grid, chosen, isLabelled ? "Labels" : "DiffusivityArray");

  const GridLayout layout = voxelLayout(shape, voxels.onCells);
  VoxelProblem problem{{}, {}, 1, this->GetTolerance()};
  problem.worldAxes = axesToSolve(layout.grid, checkedChoice<int>("Axis", this->Axis, AXIS_Z) - 1);
  Ranks& ranks = this->Input().ranks();
  if (isLabelled) {
    const Phases phases(this->LabelValues, this->LabelDiffusivities);
    problem.diffusivity = phases.select(chosen, selection);
    const std::string warning = phases.review(ranks, grid, shape, voxels, problem.whenNoneConducts);
    if (!warning.empty()) this->Warn(warning);
  }
  image->open(selection, {}, settings);
  image->review({}, false);
  problem.voxels = std::make_shared<SamplesOfGrid>(image->series(), layout);
  problem.voxels->settle(false, 1);

  const bool usesDouble = settings.usesDouble(!isLabelled && anyIsDouble({voxels}));
  const bool varies = !isLabelled || selection.toDiffusivity;
  MemoryNeed need = steadyMemoryNeed(problem.voxels->grid(), usesDouble ? sizeof(double) : sizeof(float),
                                     varies ? 3 : 1, varies, false);
  Context& context = this->StartOnDevice([&](const kinema::Device&) { return need; });
  return std::make_unique<SteadyRun>(std::move(image), [&context, problem, usesDouble](auto&... arguments) {
    return (usesDouble ? solveAxes<double> : solveAxes<float>)(context, problem, arguments...);
  });
}
