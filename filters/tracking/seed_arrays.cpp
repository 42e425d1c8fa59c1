#include "filters/tracking/seed_arrays.h"

#include "core/rank_lists.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/points.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

vtkDataArray* findSeedArray(const ParticleRequest& request, const ArraySelection& selection,
                            const char* property, int fewest, int most) {
  if (!request.seeds) {
    throw Error(property, " names an array of the seeds, but there is no SeedSource. Give one, or set ",
                property, " to None.");
  }
  const vtkNew<vtkPolyData> seeds;
  borrowCoordinates(seeds, request.seeds->coordinates);
  seeds->GetPointData()->ShallowCopy(request.seeds->arrays);
  try {
    return findArray(seeds, selection, property, fewest, most).array;
  } catch (const Error& error) {
    throw Error("SeedSource: ", error.what(), " It must be on the seeds' points.");
  }
}

std::vector<double> checkedComponent(const ParticleRequest& request, vtkDataArray* array, int component,
                                     const char* property, bool mayBeNegative) {
  std::vector<double> values(array->GetNumberOfTuples());
  readComponent(array, component, 0, std::int64_t(values.size()), values.data());
  values = joinLists(request.flow->series().ranks(), values);
  for (std::size_t seed = 0; seed < values.size(); ++seed) {
    if (std::isfinite(values[seed]) && (mayBeNegative || values[seed] >= 0)) continue;
    throw Error(property, " '", FoundArray{array}.name(), "' is ", values[seed], " at seed ", seed,
                ". Make it finite", mayBeNegative ? "." : ", and 0 or more.");
  }
  return values;
}

}  // namespace

std::vector<double> seedNumbers(const ParticleRequest& request, const ArraySelection& selection,
                                const char* property, bool mayBeNegative) {
  if (!selection.isSet()) return {};
  return checkedComponent(request, findSeedArray(request, selection, property, 1, 1), 0, property,
                          mayBeNegative);
}

std::vector<Vec3d> seedVectors(const ParticleRequest& request, const ArraySelection& selection,
                               const char* property) {
  if (!selection.isSet()) return {};
  vtkDataArray* array = findSeedArray(request, selection, property, 2, 3);
  const int components = array->GetNumberOfComponents();
  // As for the flow's own velocity, two components lie in the plane of a flat input.
  const int skipped =
      components == 2 && request.flow->flatAxis() >= 0 ? request.flow->flatAxis() : components;
  std::vector<Vec3d> vectors(request.seedCount);
  for (int c = 0; c < components; ++c) {
    const std::vector<double> values = checkedComponent(request, array, c, property, true);
    for (std::size_t seed = 0; seed < values.size(); ++seed)
      vectors[seed][c < skipped ? c : c + 1] = values[seed];
  }
  return vectors;
}

}  // namespace kinema
