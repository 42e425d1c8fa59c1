#include "filters/particles/lyapunov_run.h"

#include <algorithm>

#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/settings.h"
#include "filters/particles/seed_lattice.h"
#include "particles/output/ftle.h"
#include "vtkImageData.h"
#include "vtkPointData.h"

namespace kinema {
namespace {

/// The part of the lattice that one rank shows.
struct LatticePiece {
  vtkSmartPointer<vtkImageData> image;
  IndexBox points;
};

template <class Real>
class LyapunovRun final : public ParticleRun<Real> {
public:
  LyapunovRun(Context& context, ParticleRequest request, ParticleProblem problem, LatticePiece piece)
      : ParticleRun<Real>(context, std::move(request), std::move(problem)), piece_(std::move(piece)) {}

  State writeFrame(Frame& frame) override {
    State state = frame.timeline.stateAt(frame.elapsed());
    const LyapunovField field = lyapunovField(this->solver_.snapshot(state), piece_.points);
    auto* output = vtkImageData::SafeDownCast(frame.outputs[0]);
    output->Initialize();
    output->ShallowCopy(piece_.image);
    vtkPointData* arrays = output->GetPointData();
    arrays->SetScalars(wrapBuffer<Real>(field.exponents, 1, "FTLE"));
    arrays->AddArray(wrapBuffer<Real>(field.flowMap, 3, "FlowMap"));
    arrays->AddArray(byteArray(field.statuses, VTK_UNSIGNED_CHAR, "Status"));
    arrays->AddArray(byteArray(field.valid, VTK_CHAR, validMaskName));
    const auto* valid = field.valid.as<std::uint8_t>();
    const auto* end = valid + field.valid.bytes();
    if (!this->context_.ranks().any(std::find(valid, end, 1) != end)) {
      frame.warnings.emplace_back(
          "No sample has an FTLE: its particle or those beside it left the domain or met a solid. Shorten "
          "Duration, or make the faces Periodic if the flow is.");
    }
    this->request_.series->reportWarnings(frame);
    return state;
  }

private:
  const LatticePiece piece_;
};

}  // namespace

std::unique_ptr<Run> startLyapunovRun(ParticleRequest request, vtkImageData* lattice, int ghostLevels) {
  ParticleProblem problem = problemOf(request, lattice->GetNumberOfPoints());
  problem.seedLattice = latticeOf(lattice, problem.grid, problem.placement);
  LatticePiece piece{vtkSmartPointer<vtkImageData>::New(), {}};
  piece.points = cutPiece(lattice, request.series->ranks(), ghostLevels, piece.image);
  constexpr double valuesPerParticle = 8;  // the copy in the order of ids
  const std::int64_t shown = piece.points.count();
  return startParticleRun<LyapunovRun>(std::move(request), problem, shown, valuesPerParticle * double(shown),
                                       0, piece);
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
