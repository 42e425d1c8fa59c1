#include "filters/particles/mesh_input.h"

#include <cfloat>

#include "filters/mesh/mesh_prototype.h"
#include "vtksys/SystemTools.hxx"

namespace kinema {

MeshInput::MeshInput(std::unique_ptr<MeshSeries> series, const MeshBlocks& blocks, const BoundaryNames& names)
    : series_(std::move(series)), choices_(sideNames.size() + blocks.patchNames.size()) {
  const CellSurvey& survey = series_->mesh()->survey();
  bounds_ = survey.inputBounds;
  isInDegrees_ = survey.chart.isSpherical;
  patchNames_ = blocks.patchNames;
  forEachNamed(names, [&](const BoundaryPart& part, bool isWall) {
    choices_[part.patch >= 0 ? sideNames.size() + part.patch : part.side] =
        isWall ? FaceChoice::Wall : FaceChoice::Opening;
  });
}

int MeshInput::axisOfOneLayer() const {
  const CellSurvey& survey = series_->mesh()->survey();
  if (survey.dimension < 3 || isInDegrees_) return -1;
  const CellList& cells = series_->mesh()->cells();
  const Vec3d* points = cells.points.as<Vec3d>();
  std::vector<int> thin;
  for (int a = 0; a < 3; ++a) {
    const auto isWithin = [&](const Vec3d& point) {
      return std::abs(point[a] - survey.bounds.middle()[a]) < 0.499 * survey.bounds.extent()[a];
    };
    if (!series_->ranks().any(std::any_of(points, points + cells.pointCount, isWithin))) thin.push_back(a);
  }
  return thin.size() == 1 ? thin.front() : -1;
}

bool MeshInput::needsDouble(bool seedsAreImplicit) const {
  const CellSurvey& survey = series_->mesh()->survey();
  const double reach = std::max(largestMagnitude(bounds_.low), largestMagnitude(bounds_.high));
  const bool outputIsCoarse =
      !isInDegrees_ && reach * FLT_EPSILON > 1e-3 * survey.typicalSize / survey.chart.scale;
  return survey.isTooFineForSingle() || (outputIsCoarse && (seedsAreImplicit || !survey.hasFloatPoints));
}

SeedStar MeshInput::star() const {
  const CellSurvey& survey = series_->mesh()->survey();
  // On a curved surface the velocity jumps a little at each edge, which a small star would take for strain.
  const double inCells = survey.dimension == 2 && survey.flatAxis < 0 ? 0.25 : 0.1;
  const double cell = survey.typicalSize / survey.chart.scale / (isInDegrees_ ? radiansPerDegree : 1);
  SeedStar star{{}, survey.dimension, isInDegrees_};
  for (int a = 0; a < 3; ++a) {
    const bool isDepth = isInDegrees_ && a == 2;
    if (a == survey.flatAxis || (isDepth && survey.dimension == 2)) continue;
    double length = isDepth ? bounds_.extent().z / 100 : cell;
    if (survey.dimension == 3) length = std::min(length, bounds_.extent()[a]);
    star.arms.emplace_back()[a] = inCells * length;
  }
  return star;
}

double MeshInput::bytesOn(const Device& device, bool usesDouble, const ParticleMethod&) const {
  return series_->bytesToTraceOn(device, usesDouble);
}

bool MeshInput::mayLeak(int patch) const {
  return choices_[sideNames.size() + patch] == FaceChoice::ByFlow &&
         vtksys::SystemTools::LowerCase(patchNames_[patch]).find("wall") != std::string::npos;
}

void MeshInput::reviewBoundary(const std::vector<BoundaryFace>& faces) {
  std::vector<double> isFound(choices_.size());
  for (const BoundaryFace& face : faces) {
    if (face.side >= 0) isFound[face.side] = 1;
    if (face.patch >= 0) isFound[sideNames.size() + face.patch] = 1;
  }
  series_->ranks().keepLargest(isFound.data(), int(isFound.size()));
  for (std::size_t n = 0; n < choices_.size(); ++n) {
    if (isFound[n] > 0) continue;
    const bool isSide = n < sideNames.size();
    if (isSide && series_->mesh()->periods()[int(n / 2)] > 0) {
      throw Error(sideNames[n],
                  "Boundary is Periodic, but no face of the mesh lies in that plane of its bounds. ",
                  "Set both faces of that axis to Zero Gradient.");
    }
    if (choices_[n] == FaceChoice::ByFlow) continue;
    series_->addWarnings(
        {concat(choices_[n] == FaceChoice::Wall ? "Walls" : "Openings", " names '",
                isSide ? sideNames[n] : patchNames_[n - sideNames.size()],
                "', which lies on no face of the mesh's boundary, and so has no effect. A surface ",
                "with cells on both sides is not on the boundary.")});
  }
}

template <class Real>
std::unique_ptr<ParticleDomain> MeshInput::openIn(Context& context, const ParticleMethod& method) {
  const std::shared_ptr<Mesh<Real>> mesh = series_->mesh()->on<Real>(context);
  reviewBoundary(mesh->facesOnHost(context.device()));
  const bool isCoarse = std::is_same_v<Real, float> && mesh->survey().isTooFineForSingle();
  if (isCoarse) {
    series_->addWarnings(
        {"The mesh's shortest edges are too fine for Single, which moves their points. Set Precision "
         "to Auto or Double."});
  }
  if (const auto flat = std::int64_t(context.ranks().sum(double(mesh->flatCells()))); flat > 0) {
    series_->addWarnings({concat(flat, " of the mesh's cells ", flat == 1 ? "has" : "have", " no ",
                                 mesh->view().isSurface() ? "area" : "volume",
                                 ". Particles pass over them. To find them, apply Mesh Quality.")});
  }
  MeshProblem problem = series_->problem<Real>(context);
  problem.choices = choices_;
  return makeMeshDomain(context, mesh, std::move(problem), method);
}

std::unique_ptr<ParticleDomain> MeshInput::open(Context& context, bool usesDouble,
                                                const ParticleMethod& method) {
  return usesDouble ? openIn<double>(context, method) : openIn<float>(context, method);
}

MeshBlocks MeshInput::blocksAtStart() const {
  return series_->checkedStep(series_->input(), series_->inputClock().stepShownAt(0));
}

int MeshInput::componentsOf(const NamedArray& array) {
  return componentsOnMesh(series_->ranks(), blocksAtStart(), array);
}

vtkSmartPointer<vtkDataSet> MeshInput::arrays() {
  return prototypeOf(series_->ranks(), blocksAtStart());
}

double MeshInput::samples() const {
  const MeshSize& size = series_->mesh()->size();
  return std::max(size.cells, 2 * size.points + size.centres);
}

SampledArray MeshInput::upload(Context& context, bool usesDouble, const NamedArray& array,
                               InputSeries& origin, int step) {
  const auto uploadIn = usesDouble ? uploadMeshArray<double> : uploadMeshArray<float>;
  return uploadIn(context, series_->checkedStep(origin, step), *series_->mesh(), array,
                  series_->selection().options.fillValues);
}

}  // namespace kinema
