#include "vtkKinemaRemoveDivergence.h"

#include "filters/arrays/attributes.h"
#include "filters/arrays/field_data.h"
#include "filters/arrays/settings.h"
#include "filters/grid/grid_velocity.h"
#include "filters/steady/steady_run.h"
#include "linear/vectors.h"
#include "steady/projection.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaRemoveDivergence);

namespace kinema {
namespace {

constexpr double tolerableSeeping = 0.1;
constexpr double leastSpeedKept = 0.5;

using PatchKinds = std::array<PatchKind, gridPatchCount>;

struct ProjectionProblem {
  GridLayout layout;
  VectorSource velocity;
  OpeningRules openings;
  double tolerance;
};

PatchKinds kindsOf(const std::vector<std::string>& walls, const std::vector<std::string>& openings) {
  PatchKinds kinds{};
  for (const bool isWall : {true, false}) {
    for (const std::string& name : isWall ? walls : openings) {
      const auto patch = std::find(sideNames.begin(), sideNames.end(), name) - sideNames.begin();
      if (patch == gridPatchCount) {
        throw Error(isWall ? "Walls" : "Openings", " names '", name, "', but the input has no such patch. ",
                    "Choose from XMin, XMax, YMin, YMax, ZMin and ZMax.");
      }
      if (!isWall && kinds[patch] == PatchKind::Wall)
        throw Error("The face '", name, "' is in both Walls and Openings. Take it out of one of them.");
      kinds[patch] = isWall ? PatchKind::Wall : PatchKind::Opening;
    }
  }
  return kinds;
}

/// The correction needs somewhere to go along each of the grid's axes.
void requireEveryComponent(const VectorSource& velocity, const GridLayout& layout) {
  for (int w = 0; w < 3; ++w) {
    const FoundArray& found = velocity.components[w].found;
    if (found && found.onCells != layout.onCells)
      throw Error("The velocity ", velocity.label,
                  " is partly on points and partly on cells. Apply Cell Data To Point Data first.");
    const auto isAlong = [&](const std::array<double, 3>& toAxis) { return toAxis[w] != 0; };
    if (found || std::none_of(layout.toGrid.begin(), layout.toGrid.end(), isAlong)) continue;
    throw Error("The velocity ", velocity.label, " has no ", "xyz"[w],
                " component, which removing its divergence ",
                "would need. Give it one with Calculator, or take one layer with Extract Subset.");
  }
}

template <class Real>
SolveReport project(Context& context, const ProjectionProblem& problem, GridSeries& series, Frame& frame,
                    const ShownGrid& output) {
  const GridLayout& layout = problem.layout;
  const auto& components = problem.velocity.components;
  Medium<Real> medium(context, layout.grid, series.mediumSource<Real>(context, layout), false);
  GridGeometry geometry(context, layout.grid, placementIn(series.shape(), layout), 1, problem.openings);
  geometry.setMedium(enterStart(medium, series, layout.grid, {}));
  const double seepingSpeed = seepingFraction * geometry.medium().fastestSpeed / layout.velocityScale;
  std::array<Buffer, 3> world;
  for (int w = 0; w < 3; ++w) {
    world[w] =
        components[w].found
            ? uploadSamples<Real>(context, layout,
                                  {{series.shape(), layout, components[w].found, components[w].index}})[0]
            : zeroedVector<Real>(context, layout.grid.count());
  }
  const Projection found = removeDivergence<Real>(geometry, world, layout.velocityScale, problem.tolerance);

  for (const VectorSource::Component& first : components) {
    if (!first.found || first.index != 0) continue;
    std::array<Buffer, 3> planes;
    for (int w = 0; w < 3; ++w) {
      if (components[w].found.array == first.found.array) planes[components[w].index] = world[w];
    }
    EvolvedArray(first.found).writeToOutput<Real>(context, layout, planes.data(), output);
  }
  writeValidMask(context, layout, geometry.medium().links, output);
  setFieldNumbers(frame.outputs[0], "DivergenceBefore", {found.before.divergence});
  setFieldNumbers(frame.outputs[0], "DivergenceAfter", {found.after.divergence});
  setFieldNumbers(frame.outputs[0], "InflowBefore", {found.before.inflow});
  setFieldNumbers(frame.outputs[0], "InflowAfter", {found.after.inflow});
  // However little the input seeps through a face, that opens it, and much more may pass it in the result.
  const double seeping = std::max(found.before.seepingShare, found.after.seepingShare);
  if (seeping > tolerableSeeping && problem.openings.wallSpeed == 0) {
    const double speed = roundedEstimate(seepingSpeed);
    frame.warnings.push_back(concat(std::lround(100 * seeping),
                                    "% of the flow through the grid's faces passes ",
                                    "where the input crosses them at under ", speed,
                                    ", and may be leaking through walls. If so, set WallSpeed to ", speed,
                                    ", or name those faces in Walls. If not, name them in Openings."));
  }
  const auto& kinds = problem.openings.kinds;
  if (found.after.speed < leastSpeedKept * found.before.speed &&
      std::count(kinds.begin(), kinds.end(), PatchKind::Wall) == 0) {
    frame.warnings.push_back(
        concat("Only ", std::lround(100 * found.after.speed / found.before.speed),
               "% of the mean speed is left. The flow may be compressible, or may enter and leave ",
               "inside the grid, where solids count as walls. Crop the grid with Extract Subset, so that ",
               "its faces cut the inlets and outlets."));
  }
  return found.report;
}

}  // namespace
}  // namespace kinema

void vtkKinemaRemoveDivergence::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "WallSpeed: " << this->WallSpeed << "\n";
  for (const std::string& name : this->Walls) os << indent << "Wall: " << name << "\n";
  for (const std::string& name : this->Openings) os << indent << "Opening: " << name << "\n";
}

void vtkKinemaRemoveDivergence::AddWall(const char* patch) {
  if (!kinema::textOf(patch).empty()) this->Walls.emplace_back(patch);
  this->Modified();
}

void vtkKinemaRemoveDivergence::ClearWalls() {
  this->Walls.clear();
  this->Modified();
}

void vtkKinemaRemoveDivergence::AddOpening(const char* patch) {
  if (!kinema::textOf(patch).empty()) this->Openings.emplace_back(patch);
  this->Modified();
}

void vtkKinemaRemoveDivergence::ClearOpenings() {
  this->Openings.clear();
  this->Modified();
}

std::unique_ptr<kinema::Run> vtkKinemaRemoveDivergence::StartRun(vtkDataObject* input,
                                                                 const kinema::RunSettings& settings) {
  using namespace kinema;
  auto series = this->OpenSeries(input, settings);
  series->shape().requireRightAngles("removing divergence");
  const VectorSource velocity =
      findGridVelocity(gridIn(input), series->shape(), this->GetVelocitySelection());
  checkNotNegative("WallSpeed", this->WallSpeed);
  const GridOptions options = this->GetGridOptions();
  ProjectionProblem problem{{series->shape(), velocity.isOnCells(), options},
                            velocity,
                            {kindsOf(this->Walls, this->Openings), this->WallSpeed * options.velocityScale()},
                            this->GetTolerance()};
  requireEveryComponent(velocity, problem.layout);
  problem.layout.distribute(series->ranks(), projectionHalo);
  this->ReviewInput(*series, input, {}, false);
  std::vector<FoundArray> arrays;
  this->EvolvedNames.clear();
  for (const VectorSource::Component& component : velocity.components) {
    if (component.found) this->EvolvedNames.push_back(arrays.emplace_back(component.found).name());
  }

  const bool usesDouble = settings.usesDouble(anyIsDouble(arrays));
  const auto count = double(problem.layout.grid.count());
  const double vectorBytes = 3.0 * double(usesDouble ? sizeof(double) : sizeof(float));
  MemoryNeed need{count * (projectionBytesPerSample(problem.layout.grid) + 2 * vectorBytes + solidBytes),
                  count * vectorBytes};
  Context& context = this->StartOnDevice([&](const kinema::Device&) { return need; });
  return std::make_unique<SteadyRun>(std::move(series), [&context, problem, usesDouble](auto&... arguments) {
    return (usesDouble ? project<double> : project<float>)(context, problem, arguments...);
  });
}
