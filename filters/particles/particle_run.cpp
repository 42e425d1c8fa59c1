#include "filters/particles/particle_run.h"

#include <algorithm>

#include "filters/arrays/arrays.h"
#include "filters/arrays/field_data.h"
#include "filters/arrays/settings.h"
#include "vtkShortArray.h"

namespace kinema {
namespace {

/// Three numbers a point. With `middleLongitude`, each X is moved by whole turns to lie nearest to it.
template <class Real>
Buffer uploadSeeds(Device& device, vtkDataArray* points, std::optional<double> middleLongitude) {
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    std::vector<double> values(count);
    for (int w = 0; w < 3; ++w) {
      readComponent(points, w, first, count, values.data());
      for (std::int64_t n = 0; n < count; ++n) {
        if (w == 0 && middleLongitude && std::abs(values[n] - *middleLongitude) <= 900)
          values[n] -= 360 * std::round((values[n] - *middleLongitude) / 360);
        if (std::isfinite(values[n]) && std::abs(values[n]) > std::numeric_limits<Real>::max()) {
          throw Error("A seed lies at ", values[n],
                      ", which is too far for Single. Set Precision to Double.");
        }
        static_cast<Real*>(planes[0])[3 * n + w] = Real(values[n]);
      }
    }
  };
  return device.upload(1, points->GetNumberOfTuples(), 3 * sizeof(Real), fill).front();
}

ParticleProblem problemOf(const ParticleRequest& request) {
  return {request.flow->series().mediumClock(),
          request.method,
          request.seedCount,
          {},
          request.seedShape,
          request.star,
          request.physics};
}

ParticleProblem withSeeds(Device& device, const ParticleRequest& request) {
  ParticleProblem problem = problemOf(request);
  const auto upload = request.usesDouble ? uploadSeeds<double> : uploadSeeds<float>;
  if (request.seeds)
    problem.seedPoints = upload(device, request.seeds->coordinates, request.flow->middleLongitude());
  return problem;
}

}  // namespace

std::int64_t ParticleRequest::ownSeeds() const {
  return seeds ? seeds->coordinates->GetNumberOfTuples() : evenPart(seedCount, flow->series().ranks()).count;
}

double ParticleRequest::sampledComponents() const {
  double components = 0;
  for (const std::string& name : sampledArrays) components += flow->componentsOf({{name}, "SampledArrays"});
  return components;
}

Context& ParticleRequest::start(double extraValues, double extraHostBytes) const {
  const ParticleProblem problem = problemOf(*this);
  return startOnDevice([&](const Device& device) {
    MemoryNeed need = particleMemoryNeed(problem, ownSeeds(), flow->parts(), usesDouble, device.isGpu());
    need.working += flow->bytesOn(device, usesDouble, method) +
                    extraValues * double(usesDouble ? sizeof(double) : sizeof(float));
    if (wind) need.working += wind->bytesOn(device, usesDouble, {});
    need.usesDouble = usesDouble;
    need.frame += extraHostBytes;
    if (!device.isGpu()) need.working += extraHostBytes;
    return need;
  });
}

ParticleRun::ParticleRun(Context& context, ParticleRequest request)
    : context_(context), request_(std::move(request)), solver_([&] {
        ParticleProblem problem = withSeeds(context.device(), request_);
        return ParticleSolver(context, std::move(problem),
                              request_.flow->open(context, request_.usesDouble, request_.method));
      }()) {
  if (request_.seeds) request_.flow->series().addWarnings({request_.seeds->warning});
}

vtkSmartPointer<vtkDataArray> ParticleRun::wrap(const Buffer& tuples, int components,
                                                const char* name) const {
  return request_.usesDouble ? wrapBuffer<double>(tuples, components, name)
                             : wrapBuffer<float>(tuples, components, name);
}

void ParticleRun::describeFates(vtkDataObject* output, const ParticleStatus* statuses,
                                std::int64_t count) const {
  Fates own{};
  for (std::int64_t n = 0; n < count; ++n) ++own.withStatus[int(statuses[n])];
  describeFates(output, own);
}

void ParticleRun::describeFates(vtkDataObject* output, const Fates& own) const {
  std::vector<std::int64_t> counts;
  const ParticleStatus last =
      request_.physics.hasLifetimes() ? ParticleStatus::Unreleased : ParticleStatus::SeededOutside;
  for (int status = 0; status <= int(last); ++status)
    counts.push_back(std::int64_t(context_.ranks().sum(own.withStatus[status])));
  setFieldCounts(output, "StatusCounts", counts);
  setFieldTexts(output, "PatchNames", request_.flow->patchNames());
}

void ParticleRun::reportLeaks(const std::int16_t* exitPatches, std::int64_t count, Frame& frame) const {
  const std::vector<std::string>& names = request_.flow->patchNames();
  std::vector<double> isLeaking(names.size());
  bool mayLeak = false;
  for (std::size_t n = 0; n < names.size(); ++n) mayLeak = mayLeak || request_.flow->mayLeak(int(n));
  if (!mayLeak) return;
  for (std::int64_t n = 0; n < count; ++n) {
    if (exitPatches[n] >= 0) isLeaking[exitPatches[n]] = 1;
  }
  context_.ranks().keepLargest(isLeaking.data(), int(isLeaking.size()));
  for (std::size_t n = 0; n < names.size(); ++n) {
    if (isLeaking[n] == 0 || !request_.flow->mayLeak(int(n))) continue;
    frame.warnings.push_back(concat("The velocity crosses part of '", names[n], "', so paths leave there. ",
                                    "If that patch is a wall, add it to Walls; if not, add it to Openings."));
  }
}

void ParticleRun::reportStuckSeeds(std::int64_t outside, std::int64_t inSolids, Frame& frame) const {
  const std::int64_t seeds = request_.seedCount;
  outside = std::int64_t(context_.ranks().sum(double(outside)));
  inSolids = std::int64_t(context_.ranks().sum(double(inSolids)));
  if (outside + inSolids == 0) return;
  const auto describe = [&](std::int64_t count, const char* fate) {
    return count == 0 ? ""
                      : concat(count == seeds ? "All " : concat(count, " of "), seeds, " seeds are ", fate);
  };
  frame.warnings.push_back(concat(describe(outside, "outside the domain or not finite, and have Status 3. "),
                                  describe(inSolids, "in solids, and have Status 2. "),
                                  "They stay where they are. Move ",
                                  request_.seeds ? "SeedSource" : "the seeds", " into the fluid."));
}

void ParticleRun::reportNameClashes(const std::vector<std::string>& ownNames, vtkFieldData* ofSeeds,
                                    Frame& frame) const {
  for (const std::string& name : request_.sampledArrays) {
    if (std::count(ownNames.begin(), ownNames.end(), name) > 0) {
      frame.warnings.push_back(
          concat("The sampled array '", name,
                 "' is left out, since the particles have their own of that name. Rename it in the input."));
    } else if (ofSeeds != nullptr && ofSeeds->HasArray(name.c_str()) != 0) {
      frame.warnings.push_back(
          concat("The sampled array '", name,
                 "' replaces the seeds' array of that name. Rename one of them to keep both."));
    }
  }
}

Vec3d checkedVector(const char* property, const double* values) {
  for (int a = 0; a < 3; ++a) checkFinite(property, values[a]);
  return {values[0], values[1], values[2]};
}

vtkSmartPointer<vtkDataArray> exitPatchArray(const std::int16_t* patches, std::int64_t count) {
  const vtkNew<vtkShortArray> array;
  array->SetName("ExitPatch");
  std::copy_n(patches, count, array->WritePointer(0, count));
  return array.Get();
}

}  // namespace kinema
