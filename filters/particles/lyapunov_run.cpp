#include "filters/particles/lyapunov_run.h"

#include <algorithm>

#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/composite.h"
#include "filters/arrays/points.h"
#include "filters/arrays/settings.h"
#include "filters/particles/grid_input.h"
#include "filters/particles/seed_lattice.h"
#include "particles/output/lattice_ftle.h"
#include "vtkDoubleArray.h"
#include "vtkImageData.h"
#include "vtkPointData.h"

namespace kinema {
namespace {

/// Shows a dataset with the exponents at its points, which `fieldOf` finds.
class LyapunovRun final : public ParticleRun {
public:
  using FieldOf = std::function<LyapunovField(const ParticleSnapshot& now, const Buffer& starts)>;

  LyapunovRun(Context& context, ParticleRequest request, vtkDataObject* shown, FieldOf fieldOf)
      : ParticleRun(context, std::move(request)), shown_(shown), fieldOf_(std::move(fieldOf)) {}

  State writeFrame(Frame& frame) override {
    // A seed may have been rounded, or moved onto a surface.
    const Buffer starts =
        request_.seeds ? solver_.snapshot(frame.timeline.stateAt(0)).positions(PositionKind::Unwrapped).points
                       : Buffer();
    State state = frame.timeline.stateAt(frame.elapsed());
    const LyapunovField field = fieldOf_(solver_.snapshot(state), starts);
    vtkDataObject* output = frame.outputs[0];
    if (output->IsA(shown_->GetClassName()) == 0) {
      throw Error("The input has changed from a grid to a mesh, or back. Make a new FTLE filter for it.");
    }
    output->Initialize();
    std::vector<vtkDataSet*> blocks = passBlocks(shown_, output);
    // An empty piece has the arrays too.
    if (auto* only = vtkDataSet::SafeDownCast(output)) blocks.assign(1, only);
    std::int64_t first = 0;
    for (vtkDataSet* block : blocks) {
      const std::int64_t count = block->GetNumberOfPoints();
      const auto part = [&](const Buffer& all, std::size_t bytes) {
        return all.part(first * bytes, count * bytes);
      };
      const std::size_t value = solver_.domain().valueBytes();
      vtkPointData* arrays = block->GetPointData();
      arrays->AddArray(wrap(part(field.exponents, value), 1, "FTLE"));
      arrays->SetActiveScalars("FTLE");
      arrays->AddArray(wrap(part(field.flowMap, 3 * value), 3, "FlowMap"));
      arrays->AddArray(byteArray(part(field.statuses, 1), VTK_UNSIGNED_CHAR, "Status"));
      arrays->AddArray(byteArray(part(field.valid, 1), VTK_CHAR, validMaskName));
      first += count;
    }
    const auto* valid = field.valid.as<std::uint8_t>();
    const auto* end = valid + field.valid.bytes();
    if (!context_.ranks().any(std::find(valid, end, 1) != end)) {
      frame.warnings.push_back(concat(
          "No sample has an FTLE: its particle or those beside it left the domain or met a solid. Shorten "
          "Duration, or make the faces Periodic if the flow is.",
          request_.seeds ? " Check that the points are in the fluid." : ""));
    }
    request_.flow->series().reportWarnings(frame);
    return state;
  }

private:
  const vtkSmartPointer<vtkDataObject> shown_;
  const FieldOf fieldOf_;
};

vtkSmartPointer<vtkDataArray> starsAt(vtkDataObject* shown, const SeedStar& star) {
  const vtkNew<vtkDoubleArray> seeds;
  seeds->SetNumberOfComponents(3);
  if (isEmpty(shown)) return seeds.Get();
  if (blocksOf(shown).empty()) onlyDataSet(shown);  // throws, with advice
  double count = 0;
  for (vtkDataSet* block : blocksOf(shown)) count += double(block->GetNumberOfPoints()) * star.size();
  if (count > double(Particle<float>::mostIds))
    throw Error("The run would have ", count,
                " particles, and the limit is 1,073,741,824. Use a SeedSource with fewer points.");
  double* next = seeds->WritePointer(0, 3 * vtkIdType(count));
  for (vtkDataSet* block : blocksOf(shown)) {
    const vtkSmartPointer<vtkDataArray> points = coordinatesOf(block);
    for (vtkIdType point = 0; point < block->GetNumberOfPoints(); ++point) {
      const double* place = points->GetTuple(point);
      for (int n = 0; n < star.size(); ++n) {
        const Vec3d seed = star.seed({place[0], place[1], place[2]}, n);
        for (int a = 0; a < 3; ++a) *next++ = seed[a];
      }
    }
  }
  return seeds.Get();
}

}  // namespace

std::unique_ptr<Run> startLatticeLyapunovRun(ParticleRequest request, vtkImageData* lattice,
                                             int ghostLevels) {
  auto& grid = dynamic_cast<GridInput&>(*request.flow);
  grid.seedOn(latticeOf(lattice, grid.grid(), grid.placement()));
  request.seedCount = lattice->GetNumberOfPoints();
  const vtkNew<vtkImageData> piece;
  const IndexBox points = cutPiece(lattice, grid.series().ranks(), ghostLevels, piece);
  constexpr double valuesPerParticle = 8;  // the copy in the order of ids
  Context& context = request.start(valuesPerParticle * double(points.count()), 0);
  const auto find = request.usesDouble ? lyapunovField<double> : lyapunovField<float>;
  return std::make_unique<LyapunovRun>(
      context, std::move(request), piece,
      [=](const ParticleSnapshot& now, const Buffer&) { return find(now, points); });
}

std::unique_ptr<Run> startPointLyapunovRun(ParticleRequest request, vtkDataObject* shown) {
  const SeedStar star = request.star = request.flow->star();
  request.seeds = SeedPoints{starsAt(shown, star), nullptr};
  request.seedCount = std::int64_t(request.flow->series().ranks().sum(double(request.ownSeeds())));
  // The positions at both ends, in doubles.
  Context& context =
      request.start(6 * double(request.ownSeeds()), 2 * sizeof(Vec3d) * double(request.ownSeeds()));
  const auto find = request.usesDouble ? lyapunovAtPoints<double> : lyapunovAtPoints<float>;
  return std::make_unique<LyapunovRun>(
      context, std::move(request), shown,
      [=](const ParticleSnapshot& now, const Buffer& starts) { return find(now, starts, star); });
}

void checkLyapunovSchedule(const Schedule& schedule) {
  checkFinite("The requested time", schedule.start);
  schedule.check();
  constexpr double shortestDuration = 1e-30;  // dividing by less can overflow Single
  if (schedule.end() == schedule.start || std::abs(schedule.duration) < shortestDuration) {
    throw Error("Duration is ", schedule.duration, ", and an exponent needs time to pass. Lengthen it.");
  }
}

}  // namespace kinema
