#include "filters/tracking/crossing_points.h"

#include "core/rank_lists.h"
#include "filters/arrays/points.h"
#include "vtkDoubleArray.h"
#include "vtkIdTypeArray.h"
#include "vtkIntArray.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

template <class Array, class ValueOf>
vtkSmartPointer<Array> arrayOf(const std::vector<Crossing>& crossings, const char* name, int components,
                               const ValueOf& valueOf) {
  auto array = vtkSmartPointer<Array>::New();
  array->SetName(name);
  array->SetNumberOfComponents(components);
  auto* next = array->WritePointer(0, vtkIdType(crossings.size()) * components);
  for (const Crossing& crossing : crossings) {
    for (int c = 0; c < components; ++c) *next++ = valueOf(crossing, c);
  }
  return array;
}

}  // namespace

void writeCrossings(Ranks& ranks, const ParticleRequest& request, const ParticleSnapshot& now,
                    const ParticleWeights& weights, const Schedule& schedule, vtkPolyData* output) {
  const auto seeds = std::uint32_t(request.seedCount);
  std::vector<Crossing> found = now.record.crossings.all();
  if (!ranks.isAlone()) {
    std::vector<int> owners;
    owners.reserve(found.size());
    for (const Crossing& crossing : found) owners.push_back(now.owners.ownerOf(crossing.id % seeds));
    found = AllToAll(ranks, owners).carry(found.data());
  }
  found = distinctCrossings(std::move(found));

  const std::vector<double>& releaseTimes = request.physics.releaseTimes;
  const auto ageAt = [&](const Crossing& at, int) {
    return at.elapsed - Releases{seeds, request.method.injectionInterval}.birthOf(at.id) -
           (releaseTimes.empty() ? 0 : releaseTimes[at.id % seeds]);
  };
  setCoordinates(output, arrayOf<vtkDoubleArray>(found, "Points", 3,
                                                 [](const Crossing& at, int c) { return at.point[c]; }));
  output->SetVerts(makeStridedCells(std::int64_t(found.size()), 1));
  vtkPointData* arrays = output->GetPointData();
  arrays->AddArray(
      arrayOf<vtkIdTypeArray>(found, "ParticleId", 1, [](const Crossing& at, int) { return at.id; }));
  arrays->AddArray(arrayOf<vtkDoubleArray>(found, "Time", 1, [&](const Crossing& at, int) {
    return schedule.start + std::copysign(at.elapsed, schedule.duration);
  }));
  arrays->AddArray(arrayOf<vtkDoubleArray>(found, "Age", 1, ageAt));
  arrays->AddArray(arrayOf<vtkDoubleArray>(found, "Velocity", 3,
                                           [](const Crossing& at, int c) { return at.velocity[c]; }));
  arrays->AddArray(
      arrayOf<vtkIntArray>(found, "Direction", 1, [](const Crossing& at, int) { return at.direction; }));
  arrays->AddArray(
      arrayOf<vtkIntArray>(found, "SurfaceId", 1, [](const Crossing& at, int) { return at.surface; }));
  arrays->SetActiveVectors("Velocity");
  if (weights.areAllOne()) return;
  arrays->AddArray(arrayOf<vtkDoubleArray>(
      found, "Weight", 1, [&](const Crossing& at, int) { return weights.at(at.id % seeds, ageAt(at, 0)); }));
}

}  // namespace kinema
