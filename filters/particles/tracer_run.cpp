#include "filters/particles/tracer_run.h"

#include <algorithm>
#include <numeric>

#include "core/error.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/field_data.h"
#include "filters/arrays/points.h"
#include "filters/grid/sample_reader.h"
#include "filters/particles/particle_input.h"
#include "filters/particles/particle_trails.h"
#include "vtkIdTypeArray.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

double carriedBytes(const TracerRequest& tracers) {
  return tracers.seeds ? tupleBytesOf(tracers.seeds->arrays) : 0;
}

template <class Real>
class TracerRun final : public ParticleRun<Real> {
public:
  TracerRun(Context& context, ParticleRequest request, ParticleProblem problem, const TracerRequest& tracers)
      : ParticleRun<Real>(context, std::move(request),
                          withSeeds(context.device(), std::move(problem), tracers)),
        tracers_(tracers),
        trails_(this->solver_, context.ranks(), trailBudget(context, tracers.spareBytes())) {}

  State writeFrame(Frame& frame) override {
    ParticleSolver<Real>& solver = this->solver_;
    if (tracers_.seeds && !tracers_.seeds->warning.empty()) frame.warnings.push_back(tracers_.seeds->warning);
    const int trailLength = tracers_.trailLength();
    const double releases = this->request_.method.releasesBy(std::abs(frame.schedule.duration));
    trails_.catchUp(frame, trailLength, releases * solver.ownSeeds().count, carriedBytes(tracers_));
    State state = frame.timeline.stateAt(frame.elapsed());
    const ParticleSnapshot<Real> now = solver.snapshot(state);
    const ParticlePositions positions = positionsOf(now, trailLength > 0);
    const ParticleMotion motion = motionOf(now);
    resize(now.shownCount);

    auto* output = vtkPolyData::SafeDownCast(frame.outputs[0]);
    auto* lines = vtkPolyData::SafeDownCast(frame.outputs[1]);
    output->Initialize();
    lines->Initialize();
    setCoordinates(output, wrapBuffer<Real>(positions.points, 3, "Points"));
    output->SetVerts(vertices_);
    vtkPointData* arrays = output->GetPointData();
    arrays->ShallowCopy(carried_);
    for (const std::string& name : tracers_.sampledArrays) arrays->AddArray(sample(name, now, frame));
    arrays->AddArray(ids_);
    arrays->AddArray(wrapBuffer<Real>(motion.velocities, 3, "Velocity"));
    arrays->AddArray(wrapBuffer<Real>(motion.ages, 1, "Age"));
    arrays->AddArray(byteArray(motion.statuses, VTK_UNSIGNED_CHAR, "Status"));
    arrays->SetActiveVectors("Velocity");
    setFieldText(output, "KinemaInterpolation", solver.interpolation());
    if (trailLength > 0) trails_.write(frame, positions, arrays, lines);

    reportStuckSeeds(motion, frame);
    reportNameClashes(frame);
    this->request_.series->reportWarnings(frame);
    return state;
  }

private:
  static ParticleProblem withSeeds(Device& device, ParticleProblem problem, const TracerRequest& tracers) {
    if (tracers.seeds)
      problem.seedPoints = uploadSeeds<Real>(device, tracers.seeds->coordinates, tracers.middleLongitude);
    return problem;
  }

  /// Remakes what depends on the number of particles alone.
  void resize(std::int64_t count) {
    if (ids_ != nullptr && ids_->GetNumberOfTuples() == count) return;
    ids_ = nullptr;
    vertices_ = makeStridedCells(count, 1);
    carried_ = vtkSmartPointer<vtkPointData>::New();
    const SeedRange own = this->solver_.ownSeeds();
    vtkPointData* ofSeeds = tracers_.seeds ? tracers_.seeds->arrays.Get() : nullptr;
    if (ofSeeds != nullptr && count == own.count) {
      carried_->ShallowCopy(ofSeeds);
    } else if (ofSeeds != nullptr) {
      carried_->CopyAllOn();
      carried_->CopyAllocate(ofSeeds, count);
      for (std::int64_t first = 0; first < count; first += own.count)
        carried_->CopyData(ofSeeds, first, own.count, 0);
    }
    // Each release repeats the seeds' ids, so the ids are not unique.
    if (this->request_.method.injectionInterval > 0)
      carried_->SetActiveAttribute(-1, vtkDataSetAttributes::GLOBALIDS);
    ids_ = vtkSmartPointer<vtkIdTypeArray>::New();
    ids_->SetName("ParticleId");
    vtkIdType* ids = ids_->WritePointer(0, count);
    for (std::int64_t first = 0; first < count; first += own.count)
      std::iota(ids + first, ids + first + own.count, own.idAt(first));
  }

  vtkSmartPointer<vtkDataArray> sample(const std::string& name, const ParticleSnapshot<Real>& now,
                                       const Frame& frame) {
    GridSeries& series = *this->request_.series;
    const GridLayout& layout = this->request_.layout;
    const FoundArray found =
        findArray(series.shownAt(frame.elapsed()), {name}, "SampledArrays", 1, VTK_INT_MAX);
    const int components = found.array->GetNumberOfComponents();
    const std::vector<Buffer> planes =
        uploadSamples<Real>(this->context_, series.shape(), layout, found,
                            fillValuesToNan({true, withoutZero(layout.fillValues)}));
    return wrapBuffer<Real>(sampleAt(now, planes), components, name.c_str());
  }

  void reportStuckSeeds(const ParticleMotion& motion, Frame& frame) const {
    const std::int64_t seeds = tracers_.seedCount;
    const auto* statuses = motion.statuses.as<ParticleStatus>();
    const Real* ages = motion.ages.as<Real>();
    std::int64_t outside = 0;
    std::int64_t inSolids = 0;
    for (std::int64_t id = 0; id < this->solver_.ownSeeds().count; ++id) {
      outside += int(statuses[id] == ParticleStatus::SeededOutside);
      inSolids += int(statuses[id] == ParticleStatus::StoppedAtSolid && ages[id] == 0);
    }
    outside = std::int64_t(this->context_.ranks().sum(double(outside)));
    inSolids = std::int64_t(this->context_.ranks().sum(double(inSolids)));
    if (outside + inSolids == 0) return;
    const auto describe = [&](std::int64_t count, const char* fate) {
      return count == 0 ? ""
                        : concat(count == seeds ? "All " : concat(count, " of "), seeds, " seeds are ", fate);
    };
    frame.warnings.push_back(
        concat(describe(outside, "outside the domain or not finite, and have Status 3. "),
               describe(inSolids, "in solids, and have Status 2. "),
               "They stay where they are. Move SeedSource into the fluid."));
  }

  void reportNameClashes(Frame& frame) const {
    for (const std::string& name : tracers_.sampledArrays) {
      if (name == "ParticleId" || name == "Velocity" || name == "Age" || name == "Status") {
        frame.warnings.push_back(concat(
            "The sampled array '", name,
            "' is left out, since the particles have their own of that name. Rename it in the input."));
      } else if (carried_->HasArray(name.c_str()) != 0) {
        frame.warnings.push_back(
            concat("The sampled array '", name,
                   "' replaces the seeds' array of that name. Rename one of them to keep both."));
      }
    }
  }

  const TracerRequest tracers_;
  ParticleTrails<Real> trails_;
  vtkSmartPointer<vtkCellArray> vertices_;
  vtkSmartPointer<vtkPointData> carried_;
  vtkSmartPointer<vtkIdTypeArray> ids_;
};

}  // namespace

std::unique_ptr<Run> startTracerRun(ParticleRequest request, const TracerRequest& tracers) {
  const ParticleProblem problem = problemOf(request, tracers.seedCount);
  double components = 0;
  for (const std::string& name : tracers.sampledArrays) {
    vtkDataSet* grid = request.series->shownAt(0);
    components += findArray(grid, {name}, "SampledArrays", 1, VTK_INT_MAX).array->GetNumberOfComponents();
  }
  const std::int64_t ownSeeds = tracers.seeds ? tracers.seeds->coordinates->GetNumberOfTuples()
                                              : evenPart(tracers.seedCount, request.series->ranks()).count;
  const double releases = request.method.releasesBy(std::abs(request.method.duration));
  if (releases > double(Particle<float>::mostIds)) {
    throw Error("InjectionInterval is ", request.method.injectionInterval,
                ", so the run would have over 1,073,741,824 particles. Lengthen it, or shorten Duration.");
  }
  const double particles = double(ownSeeds) * releases;
  const double sampled = components > 0 ? components * (particles + double(problem.grid.count())) : 0;
  // One release shares the seeds' arrays. Several need a copy, in this frame and in the one before.
  const double carried = particles > double(ownSeeds) ? 2 * particles * carriedBytes(tracers) : 0;
  return startParticleRun<TracerRun>(std::move(request), problem, ownSeeds, sampled, carried, tracers);
}

}  // namespace kinema
