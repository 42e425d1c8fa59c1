#include "filters/tracking/tracer_run.h"

#include <algorithm>
#include <numeric>

#include "core/algorithms/for_each.h"
#include "core/algorithms/sums.h"
#include "core/error.h"
#include "core/transfers.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/downloads.h"
#include "filters/arrays/field_data.h"
#include "filters/arrays/points.h"
#include "filters/particles/grid_input.h"
#include "filters/tracking/crossing_points.h"
#include "filters/tracking/particle_trails.h"
#include "filters/tracking/path_arrays.h"
#include "filters/tracking/wind_input.h"
#include "vtkIdTypeArray.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

double carriedBytes(const ParticleRequest& request) {
  return request.seeds ? tupleBytesOf(request.seeds->arrays) : 0;
}

std::string integralNameOf(const std::string& name) {
  return name + "_Integral";
}

template <class Real>
bool isAllFinite(vtkDataArray* array) {
  constexpr std::int64_t run = 1024;
  const auto* values = static_cast<const Real*>(array->GetVoidPointer(0));
  const std::int64_t count = array->GetNumberOfValues();
  const auto countInRun = [&](std::int64_t n) {
    int found = 0;
    for (std::int64_t at = n * run; at < std::min(count, (n + 1) * run); ++at)
      found += isFinite(values[at]) ? 0 : 1;
    return Total{double(found)};
  };
  return host::reduceItems(divideRoundingUp(count, run), countInRun, {run}).value == 0;
}

/// See PhysicsProblem::layers.
template <bool Inverts>
void toLayers(double* values, int count) {
  for (int n = 0; n < count; ++n) {
    const double factor = values[n] >= 0 && std::isfinite(values[n]) ? values[n] : notANumber<double>;
    values[n] = Inverts ? 1 / std::max(factor, 1 / insulating) : factor;
  }
}

template <class Real>
class TracerRun final : public ParticleRun {
public:
  TracerRun(Context& context, ParticleRequest request, TrackingRequest tracking,
            std::vector<int> integralComponents)
      : ParticleRun(context, std::move(request)),
        tracking_(std::move(tracking)),
        integralComponents_(std::move(integralComponents)),
        trails_(solver_, context, request_.spareBytes(), request_.flow->isInDegrees()) {}

  // The seeds' arrays are upstream's, which may change them at any time between updates.
  bool writesFramesAhead() const override {
    const bool copiesSeeds = tracking_.trailLength() > 0 || request_.method.injectionInterval > 0;
    return request_.sampledArrays.empty() && !(copiesSeeds && carriedBytes(request_) > 0);
  }

  State writeFrame(Frame& frame) override {
    const int trailLength = tracking_.trailLength();
    const double releases = request_.method.releasesBy(std::abs(frame.schedule.duration));
    trails_.catchUp(frame, trailLength, releases * solver_.ownSeeds().count, carriedBytes(request_));
    State state = frame.timeline.stateAt(frame.elapsed());
    const ParticleSnapshot now = solver_.snapshot(state);
    resize(now.shownCount);
    Downloads downloads(context_);
    const auto fetch = [&](const Buffer& tuples, int components, const std::string& name) {
      return downloads.fetchArray<Real>(tuples, components, name.c_str());
    };

    auto* output = vtkPolyData::SafeDownCast(frame.outputs[0]);
    auto* lines = vtkPolyData::SafeDownCast(frame.outputs[1]);
    for (vtkDataObject* each : frame.outputs) each->Initialize();
    const ParticlePositions positions =
        now.positionsOnDevice(trailLength > 0 ? PositionKind::WrappedWithLaps : PositionKind::Wrapped);
    setCoordinates(output, fetch(positions.points, 3, "Points"));
    output->SetVerts(vertices_);
    vtkPointData* arrays = output->GetPointData();
    arrays->ShallowCopy(carried_);
    for (const std::string& name : request_.sampledArrays) {
      const SampledArray array = request_.flow->sampled(context_, request_.usesDouble, name, frame.elapsed());
      arrays->AddArray(fetch(now.sampleOnDevice(array), int(array.planes.size()), name));
    }
    std::vector<std::string> ownNames{"ParticleId", "Velocity", "Age", "Status", "ExitPatch"};
    for (int n = 0, first = 0; n < int(integralComponents_.size()); first += integralComponents_[n++]) {
      ownNames.push_back(integralNameOf(tracking_.integrands[n].selection.name));
      arrays->AddArray(fetch(now.integralsOnDevice(first, integralComponents_[n]), integralComponents_[n],
                             ownNames.back()));
    }
    const ParticleMotion motion = now.motionOnDevice();
    const auto velocities = fetch(motion.velocities, 3, "Velocity");
    const auto ages = fetch(motion.ages, 1, "Age");
    const auto statuses = downloads.fetchArray<std::uint8_t>(motion.statuses, 1, "Status");
    const auto exitPatches = downloads.fetchArray<std::int16_t>(motion.exitPatches, 1, "ExitPatch");
    const CountFates<Real> count{motion.statuses.as<ParticleStatus>(), motion.ages.as<Real>(), now.shownCount,
                                 solver_.ownSeeds().count};
    const Fates fates = reduceItems(context_, count.items(), count, {count.length});
    downloads.finish();

    if (!tracking_.weights.areAllOne())
      arrays->AddArray(weightsAt(bufferOf(ages).template as<Real>(), ownNames.emplace_back("Weight")));
    arrays->AddArray(ids_);
    for (const auto& array : {velocities, ages, statuses, exitPatches}) arrays->AddArray(array);
    arrays->SetActiveVectors("Velocity");
    setFieldText(output, "KinemaInterpolation",
                 tracking_.asksForHardware && !request_.method.wantsHardware
                     ? "Exact, because the particles have a size, a wind, integrals or crossings"
                     : solver_.domain().interpolation());
    describeFates(output, fates);
    reportLeaks(bufferOf(exitPatches).template as<std::int16_t>(),
                fates[ParticleStatus::LeftDomain] > 0 ? now.shownCount : 0, frame);
    if (trailLength > 0) trails_.write(frame, positions, arrays, lines);
    setFieldTexts(lines, "PatchNames", request_.flow->patchNames());

    if (!request_.physics.facets.empty())
      writeCrossings(context_.ranks(), request_, now, tracking_.weights, frame.schedule,
                     vtkPolyData::SafeDownCast(frame.outputs[2]));

    reportStuckSeeds(fates.seedsOutside, fates.seedsInSolids, frame);
    reportNameClashes(ownNames, carried_, frame);
    reportUnknownIntegrals(arrays, frame);
    reportPhysics(now, fates, frame);
    request_.flow->series().reportWarnings(frame);
    return state;
  }

private:
  /// Remakes what depends on the number of particles alone.
  void resize(std::int64_t count) {
    if (ids_ != nullptr && ids_->GetNumberOfTuples() == count) return;
    const SeedRange own = solver_.ownSeeds();
    vtkPointData* ofSeeds = request_.seeds ? request_.seeds->arrays.Get() : nullptr;
    ids_ = nullptr;
    vertices_ = makeStridedCells(count, 1);
    carried_ = vtkSmartPointer<vtkPointData>::New();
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
    ids_ = newIdArray(count, "ParticleId");
    vtkIdType* ids = ids_->GetPointer(0);
    for (std::int64_t first = 0; first < count; first += own.count)
      std::iota(ids + first, ids + first + own.count, own.idAt(first));
  }

  vtkSmartPointer<vtkDataArray> weightsAt(const Real* ages, const std::string& name) const {
    const SeedRange own = solver_.ownSeeds();
    const Buffer weights = uploadEach<double>(cpuDevice(), ids_->GetNumberOfTuples(), [&](std::int64_t n) {
      return tracking_.weights.at(own.first + n % own.count, ages[n]);
    });
    return wrapBuffer<double>(weights, 1, name.c_str());
  }

  void reportUnknownIntegrals(vtkPointData* arrays, Frame& frame) const {
    for (const NamedArray& integrand : tracking_.integrands) {
      const std::string& name = integrand.selection.name;
      vtkDataArray* integrals = arrays->GetArray(integralNameOf(name).c_str());
      if (!context_.ranks().any(!isAllFinite<Real>(integrals))) continue;
      frame.warnings.push_back(concat("Some particles have passed where '", name,
                                      "' is NaN, infinite or a fill value, so their ", integralNameOf(name),
                                      " is not known. Fill the array's gaps first."));
    }
  }

  void reportPhysics(const ParticleSnapshot& now, const Fates& fates, Frame& frame) const {
    if (now.physics == nullptr) return;
    Ranks& ranks = context_.ranks();
    if (request_.method.diffusivity > 0 || request_.physics.slips()) {
      const auto released =
          double(now.shownCount - fates[ParticleStatus::SeededOutside] - fates[ParticleStatus::Unreleased]);
      if (ranks.sum(2 * double(now.record.swallowed) - released) > 0) {
        frame.warnings.emplace_back(
            "Over half of the particles have stopped where their random walk met a wall. If walls do not "
            "absorb them, set WallBehavior to Reflect. If they do, and are sides of a grid, add them to "
            "Walls to get Status 2 there.");
      }
      if (ranks.sum(20 * double(now.record.leaked) - released) > 0) {
        frame.warnings.emplace_back(
            "Over 5% of the particles have walked or fallen out where a little flow crosses the boundary, so "
            "that it counts as an opening. Add the patches or sides (XMin to ZMax) that are closed to Walls, "
            "and the rest to Openings.");
      }
    }
    if (now.record.lacksAddedMass) {
      frame.warnings.emplace_back(
          "The particles are under ten times as dense as the fluid, and too large to follow it closely. "
          "Their paths lack added mass and the fluid's pressure gradient, which then matter. For grains or "
          "bubbles in a liquid, set Diameter to 0 and DriftVelocity to their terminal velocity.");
    }
    if (!request_.wind) return;
    for (const std::string& warning : request_.wind->series().addedWarnings())
      frame.warnings.push_back(aboutWind(warning));
    if (ranks.any(now.record.hasMissedWind) && tracking_.windSeemsWhole) {
      frame.warnings.emplace_back(
          "The wind covers only part of the run's places: some particles have been where it has no value, "
          "and had no wind there. Give a WindSource that has values wherever the particles go.");
    }
  }

  const TrackingRequest tracking_;
  const std::vector<int> integralComponents_;
  ParticleTrails<Real> trails_;
  vtkSmartPointer<vtkCellArray> vertices_;
  vtkSmartPointer<vtkPointData> carried_;
  vtkSmartPointer<vtkIdTypeArray> ids_;
};

}  // namespace

std::unique_ptr<Run> startTracerRun(ParticleRequest request, TrackingRequest tracking) {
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

  const PathArrays integrands(*request.flow, tracking.integrands, tracking.integrandOrigin);
  const bool isGrid = dynamic_cast<GridInput*>(request.flow.get()) != nullptr;
  std::vector<NamedArray> factors;
  if (tracking.diffusivity.isSet())
    factors.push_back(
        {tracking.diffusivity, "DiffusivityArray", 1, isGrid ? toLayers<true> : toLayers<false>});
  const PathArrays layers(*request.flow, factors, &request.flow->series().mediumInput());
  PhysicsProblem& physics = request.physics;
  physics.integrands.components = integrands.allComponents();
  physics.diffusivityName = tracking.diffusivity.name;
  const double arrays = integrands.componentsHeld() * request.flow->samples() +
                        layers.componentsHeld() * (request.flow->samples() + request.flow->layers());
  request.method.wantsHardware =
      tracking.asksForHardware && !physics.inertia && !physics.wind && !physics.isWatched();
  const double weights = tracking.weights.areAllOne() ? 0 : 2 * particles * sizeof(double);

  Context& context = request.start(sampled + arrays, carried + weights);
  const std::size_t spare = request.spareBytes();
  physics.crossingBytes = double(std::min(trailBudget(context, spare), spare));
  physics.integrands = integrands.series(context, request.usesDouble);
  physics.layers = layers.series(context, request.usesDouble);
  if (physics.wind) {
    ParticleMethod blowing;
    blowing.crossesPoles = true;
    physics.wind->domain = request.wind->open(context, request.usesDouble, blowing);
  }
  if (request.usesDouble)
    return std::make_unique<TracerRun<double>>(context, std::move(request), std::move(tracking),
                                               integrands.components());
  return std::make_unique<TracerRun<float>>(context, std::move(request), std::move(tracking),
                                            integrands.components());
}

}  // namespace kinema
