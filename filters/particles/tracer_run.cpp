#include "filters/particles/tracer_run.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/field_data.h"
#include "filters/arrays/points.h"
#include "filters/particles/particle_trails.h"
#include "vtkIdTypeArray.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

double carriedBytes(const ParticleRequest& request) {
  return request.seeds ? tupleBytesOf(request.seeds->arrays) : 0;
}

template <class Real>
class TracerRun final : public ParticleRun {
public:
  TracerRun(Context& context, ParticleRequest request, std::function<int()> trailLength)
      : ParticleRun(context, std::move(request)),
        trailLength_(std::move(trailLength)),
        trails_(solver_, context.ranks(), trailBudget(context, request_.spareBytes()),
                request_.flow->isInDegrees()) {}

  State writeFrame(Frame& frame) override {
    const int trailLength = trailLength_();
    const double releases = request_.method.releasesBy(std::abs(frame.schedule.duration));
    trails_.catchUp(frame, trailLength, releases * solver_.ownSeeds().count, carriedBytes(request_));
    State state = frame.timeline.stateAt(frame.elapsed());
    const ParticleSnapshot now = solver_.snapshot(state);
    const ParticlePositions positions =
        now.positions(trailLength > 0 ? PositionKind::WrappedWithLaps : PositionKind::Wrapped);
    const ParticleMotion motion = now.motion();
    resize(now.shownCount);

    auto* output = vtkPolyData::SafeDownCast(frame.outputs[0]);
    auto* lines = vtkPolyData::SafeDownCast(frame.outputs[1]);
    output->Initialize();
    lines->Initialize();
    setCoordinates(output, wrap(positions.points, 3, "Points"));
    output->SetVerts(vertices_);
    vtkPointData* arrays = output->GetPointData();
    arrays->ShallowCopy(carried_);
    for (const std::string& name : request_.sampledArrays) {
      const SampledArray array = request_.flow->sampled(context_, request_.usesDouble, name, frame.elapsed());
      arrays->AddArray(wrap(now.sample(array), int(array.planes.size()), name.c_str()));
    }
    arrays->AddArray(ids_);
    arrays->AddArray(wrap(motion.velocities, 3, "Velocity"));
    arrays->AddArray(wrap(motion.ages, 1, "Age"));
    arrays->AddArray(byteArray(motion.statuses, VTK_UNSIGNED_CHAR, "Status"));
    arrays->AddArray(exitPatchArray(motion.exitPatches.as<std::int16_t>(), now.shownCount));
    arrays->SetActiveVectors("Velocity");
    setFieldText(output, "KinemaInterpolation", solver_.domain().interpolation());
    describeFates(output, motion.statuses.as<ParticleStatus>(), now.shownCount);
    reportLeaks(motion.exitPatches.as<std::int16_t>(), now.shownCount, frame);
    if (trailLength > 0) trails_.write(frame, positions, arrays, lines);
    setFieldTexts(lines, "PatchNames", request_.flow->patchNames());

    reportSeeds(motion, frame);
    reportNameClashes({"ParticleId", "Velocity", "Age", "Status", "ExitPatch"}, carried_, frame);
    request_.flow->series().reportWarnings(frame);
    return state;
  }

private:
  /// Remakes what depends on the number of particles alone.
  void resize(std::int64_t count) {
    if (ids_ != nullptr && ids_->GetNumberOfTuples() == count) return;
    ids_ = nullptr;
    vertices_ = makeStridedCells(count, 1);
    carried_ = vtkSmartPointer<vtkPointData>::New();
    const SeedRange own = solver_.ownSeeds();
    vtkPointData* ofSeeds = request_.seeds ? request_.seeds->arrays.Get() : nullptr;
    if (ofSeeds != nullptr && count == own.count) {
      carried_->ShallowCopy(ofSeeds);
    } else if (ofSeeds != nullptr) {
      carried_->CopyAllOn();
      carried_->CopyAllocate(ofSeeds, count);
      for (std::int64_t first = 0; first < count; first += own.count)
        carried_->CopyData(ofSeeds, first, own.count, 0);
    }
    // Each release repeats the seeds' ids, so the ids are not unique.
    if (request_.method.injectionInterval > 0)
      carried_->SetActiveAttribute(-1, vtkDataSetAttributes::GLOBALIDS);
    ids_ = vtkSmartPointer<vtkIdTypeArray>::New();
    ids_->SetName("ParticleId");
    vtkIdType* ids = ids_->WritePointer(0, count);
    for (std::int64_t first = 0; first < count; first += own.count)
      std::iota(ids + first, ids + first + own.count, own.idAt(first));
  }

  void reportSeeds(const ParticleMotion& motion, Frame& frame) const {
    const auto* statuses = motion.statuses.as<ParticleStatus>();
    const Real* ages = motion.ages.as<Real>();
    std::int64_t outside = 0;
    std::int64_t inSolids = 0;
    for (std::int64_t id = 0; id < solver_.ownSeeds().count; ++id) {
      outside += int(statuses[id] == ParticleStatus::SeededOutside);
      inSolids += int(statuses[id] == ParticleStatus::StoppedAtSolid && ages[id] == 0);
    }
    reportStuckSeeds(outside, inSolids, frame);
  }

  const std::function<int()> trailLength_;
  ParticleTrails<Real> trails_;
  vtkSmartPointer<vtkCellArray> vertices_;
  vtkSmartPointer<vtkPointData> carried_;
  vtkSmartPointer<vtkIdTypeArray> ids_;
};

}  // namespace

std::unique_ptr<Run> startTracerRun(ParticleRequest request, std::function<int()> trailLength) {
  const double components = request.sampledComponents();
  const std::int64_t ownSeeds = request.ownSeeds();
  const double releases = request.method.releasesBy(std::abs(request.method.duration));
  if (releases > double(Particle<float>::mostIds)) {
    throw Error("InjectionInterval is ", request.method.injectionInterval,
                ", so the run would have over 1,073,741,824 particles. Lengthen it, or shorten Duration.");
  }
  const double particles = double(ownSeeds) * releases;
  const double sampled = components > 0 ? components * (particles + request.flow->samples()) : 0;
  // One release shares the seeds' arrays. Several need a copy, in this frame and in the one before.
  const double carried = particles > double(ownSeeds) ? 2 * particles * carriedBytes(request) : 0;
  Context& context = request.start(sampled, carried);
  if (request.usesDouble)
    return std::make_unique<TracerRun<double>>(context, std::move(request), std::move(trailLength));
  return std::make_unique<TracerRun<float>>(context, std::move(request), std::move(trailLength));
}

}  // namespace kinema
