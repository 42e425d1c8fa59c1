#include "vtkKinemaEffectiveDiffusivity.h"

#include <climits>

#include "filters/arrays/field_data.h"
#include "filters/arrays/settings.h"
#include "filters/steady/steady_run.h"
#include "filters/steady/voxel_image.h"
#include "steady/effective_diffusivity.h"
#include "vtkDataSetAttributes.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaEffectiveDiffusivity);

namespace kinema {
namespace {

struct VoxelProblem {
  GridLayout layout;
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
SolveReport solveAxes(Context& context, const VoxelProblem& problem, GridSeries& series, Frame& frame,
                      const ShownGrid& output) {
  const GridLayout& layout = problem.layout;
  MediumSource source = series.mediumSource<Real>(context, layout);
  source.whenAllIsSolid = problem.whenNoneConducts;
  Medium<Real> medium(context, layout.grid, source, false);
  const EffectiveDiffusivity found = findEffectiveDiffusivity<Real>(
      context, layout.grid, placementIn(series.shape(), layout), enterStart(medium, series, layout.grid, {}),
      problem.diffusivity, problem.worldAxes, problem.tolerance);
  writeField<Real>(context, layout, found.lastAxis, "Concentration", "Flux", output);
  writeValidMask(context, layout, found.lastAxis.links, output);
  makeActiveScalars(output, "Concentration", layout.onCells);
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
  vtkDataSet* grid = gridIn(input);
  const GridShape shape(grid);
  shape.requireRightAngles("diffusion");
  MediumSelection selection = this->GetMediumSelection();
  const bool isLabelled = !selection.diffusivity.isSet();
  const ArraySelection chosen =
      isLabelled ? chosenLabels(grid, this->GetSelection(LABELS)) : selection.diffusivity;
  const FoundArray voxels = findVoxels(grid, chosen, isLabelled ? "Labels" : "DiffusivityArray");

  VoxelProblem problem{voxelLayout(shape, voxels.onCells), {}, 1, this->GetTolerance()};
  problem.worldAxes = axesToSolve(problem.layout.grid, checkedChoice<int>("Axis", this->Axis, AXIS_Z) - 1);
  Ranks& ranks = this->Input().ranks();
  if (isLabelled) {
    const Phases phases(this->LabelValues, this->LabelDiffusivities);
    problem.diffusivity = phases.select(chosen, selection);
    const std::string warning = phases.review(ranks, grid, shape, voxels, problem.whenNoneConducts);
    if (!warning.empty()) this->Warn(warning);
  }
  auto series = this->OpenSeries(input, settings, selection);
  this->ReviewInput(*series, input, {}, false);
  problem.layout.distribute(ranks, 1);

  const bool usesDouble = settings.usesDouble(!isLabelled && anyIsDouble({voxels}));
  const bool varies = !isLabelled || selection.toDiffusivity;
  MemoryNeed need = steadyMemoryNeed(problem.layout.grid, usesDouble ? sizeof(double) : sizeof(float),
                                     varies ? 3 : 1, varies, false);
  Context& context = this->StartOnDevice([&](const kinema::Device&) { return need; });
  return std::make_unique<SteadyRun>(std::move(series), [&context, problem, usesDouble](auto&... arguments) {
    return (usesDouble ? solveAxes<double> : solveAxes<float>)(context, problem, arguments...);
  });
}
