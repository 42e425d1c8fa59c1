#include "vtkKinemaRemoveDivergence.h"

#include "filters/arrays/attributes.h"
#include "filters/arrays/settings.h"
#include "filters/grid/grid_velocity.h"
#include "filters/steady/projection_run.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaRemoveDivergence);

namespace kinema {
namespace {

/// For XMin to ZMax, and then for the reader's `patches`, which win where a name is both.
std::vector<PatchKind> kindsOf(const std::vector<std::string>& patches, const std::vector<std::string>& walls,
                               const std::vector<std::string>& openings) {
  constexpr std::size_t mostListed = 20;
  std::vector<std::string> names(sideNames.begin(), sideNames.end());
  names.insert(names.end(), patches.begin(), patches.end());
  std::vector<PatchKind> kinds(names.size());
  for (const bool isWall : {true, false}) {
    for (const std::string& name : isWall ? walls : openings) {
      const auto patch = names.rend() - std::find(names.rbegin(), names.rend(), name) - 1;
      if (patch < 0) {
        std::string listed;
        for (std::size_t n = 0; n < std::min(patches.size(), mostListed); ++n)
          listed += "'" + patches[n] + "', ";
        throw Error(isWall ? "Walls" : "Openings", " names '", name, "', but the input has no such patch. ",
                    "Choose from ", listed, patches.size() > mostListed ? "its other patches, " : "",
                    "XMin, XMax, YMin, YMax, ZMin and ZMax.");
      }
      if (!isWall && kinds[patch] == PatchKind::Wall)
        throw Error("The ", patch < 6 ? "face" : "patch", " '", name,
                    "' is in both Walls and Openings. Take it out of one of them.");
      kinds[patch] = isWall ? PatchKind::Wall : PatchKind::Opening;
    }
  }
  return kinds;
}

VectorSource velocityOf(const GridFields& input) {
  return findGridVelocity(input.arrays(), input.shape(), input.series().selection().velocity.value());
}

VectorSource velocityOf(const MeshFields& input) {
  return findVelocity(input.arrays(), input.series().selection().velocity);
}

std::vector<FoundArray> arraysOf(const VectorSource& velocity) {
  std::vector<FoundArray> arrays = velocity.arrays();
  for (const FoundArray& found : arrays) {
    if (found.onCells != velocity.isOnCells())
      throw Error("The velocity ", velocity.label,
                  " is partly on points and partly on cells. Apply Cell Data To Point Data first.");
  }
  return arrays;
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
  const auto start = [&](auto source) -> std::unique_ptr<Run> {
    const GridOptions options = this->GetGridOptions();
    source->open(this->GetMediumSelection(), options, settings);
    source->requireRightAngles("removing divergence");
    const VectorSource velocity = velocityOf(*source);
    checkNotNegative("WallSpeed", this->WallSpeed);
    if (source->isMesh() && this->GetVelocityFrame() == VELOCITY_FRAME_GRID) {
      this->Warn(
          "The new velocity's components are not along the grid. In the filters that follow, leave "
          "VelocityFrame at World.");
    }
    const OpeningRules openings{kindsOf(source->patchNames(), this->Walls, this->Openings),
                                this->WallSpeed * options.velocityScale()};
    const std::vector<FoundArray> arrays = arraysOf(velocity);
    const ProjectionPlan plan = planProjection(*source, {velocity, openings, options, this->GetTolerance(),
                                                         settings.usesDouble(anyIsDouble(arrays))});
    source->review({}, false);
    this->EvolvedNames.clear();
    for (const FoundArray& found : arrays) this->EvolvedNames.push_back(found.name());

    Context& context = this->StartOnDevice([&](const kinema::Device&) { return plan.need; });
    return std::make_unique<SteadyRun>(std::move(source),
                                       [&context, plan](FieldInput&, Frame& frame, const ShownInput& output) {
                                         return plan.solve(context, frame, output);
                                       });
  };
  return this->IsMeshAt(settings.startTime) ? start(this->InspectMesh(input, &settings))
                                            : start(this->InspectGrid(input));
}
