#include "bridge/body_input.h"

#include <cmath>

#include "bridge/arrays.h"
#include "bridge/points.h"
#include "runtime/error.h"
#include "runtime/rank_lists.h"
#include "runtime/thread_pool.h"
#include "vtkDataSet.h"
#include "vtkPointData.h"

namespace kinema {
namespace {

constexpr std::int64_t bodiesInATask = 16384;

void resolveAutomatic(vtkDataSet* data, ArraySelection& selection, const std::string& lowerCaseName) {
  if (!selection.isAutomatic()) return;
  const FoundArray found = findPointArrayNamed(data, lowerCaseName);
  selection = {found ? found.name() : ""};
}

void checkOnPoints(const char* property, const FoundArray& found) {
  if (!found.onCells) return;
  throw Error(property, " names '", found.name(), "', which is a cell array, and bodies are points. ",
              "Apply Cell Data To Point Data or Cell Centers first.");
}

void checkValues(const Bodies& bodies, const BodyArrays& arrays, std::int64_t first) {
  const auto isFiniteVector = [](const Vec3d& v) { return isFinite(v.x) && isFinite(v.y) && isFinite(v.z); };
  const char* remedy = ". Correct it, or remove the body with Threshold.";
  for (std::int64_t body = 0; body < bodies.count(); ++body) {
    if (!isFiniteVector(bodies.motions[body].position)) {
      throw Error("The position of body ", first + body, " is not finite", remedy);
    }
    if (!isFiniteVector(bodies.motions[body].velocity)) {
      throw Error("The velocity of body ", first + body, " in ", arrays.velocity.label, " is not finite",
                  remedy);
    }
    const double mass = bodies.masses[body];
    if (!isFinite(mass) || mass < 0) {
      throw Error("The mass of body ", first + body, " in '", arrays.mass.name(), "' is ",
                  isFinite(mass) ? concat("negative (", mass, ")") : "not finite", remedy);
    }
  }
}

}  // namespace

FoundArray findPointArrayNamed(vtkDataSet* data, const std::string& lowerCaseName) {
  // A Kinema filter upstream writes the capitalised name, and passes any other spelling on unchanged.
  std::string capitalised = lowerCaseName;
  capitalised[0] = char(std::toupper(capitalised[0]));
  if (vtkDataArray* exact = data->GetPointData()->GetArray(capitalised.c_str())) return {exact, false};
  return firstArray(data,
                    [&](const FoundArray& found) { return !found.onCells && hasName(found, lowerCaseName); });
}

BodyArrays findBodyArrays(vtkDataSet* data, vtkDataSet* outline, ArraySelection mass,
                          VectorSelection velocity) {
  resolveAutomatic(outline, mass, "mass");
  resolveAutomatic(outline, velocity.whole, "velocity");
  BodyArrays arrays{mass.isSet() ? findArray(data, mass, "Mass", 1, 1) : FoundArray{},
                    findVelocity(data, velocity)};
  checkOnPoints("Mass", arrays.mass);
  for (const auto& component : arrays.velocity.components) checkOnPoints("Velocity", component.found);
  return arrays;
}

Bodies readBodies(Ranks& ranks, vtkDataSet* data, const BodyArrays& arrays) {
  const vtkSmartPointer<vtkDataArray> coordinates = coordinatesOf(data);
  const std::int64_t count = data->GetNumberOfPoints();
  Bodies bodies{std::vector<Motion>(count), std::vector<double>(count, 1.0)};
  parallelForRanges(count, bodiesInATask, [&](std::int64_t begin, std::int64_t end) {
    std::vector<double> values(end - begin);
    const auto read = [&](vtkDataArray* array, int component, Vec3d Motion::*vector, int axis) {
      readComponent(array, component, begin, end - begin, values.data());
      for (std::int64_t body = begin; body < end; ++body)
        (bodies.motions[body].*vector)[axis] = values[body - begin];
    };
    for (int axis = 0; axis < 3; ++axis) {
      read(coordinates, axis, &Motion::position, axis);
      const VectorSource::Component& velocity = arrays.velocity.components[axis];
      if (velocity.found) read(velocity.found.array, velocity.index, &Motion::velocity, axis);
    }
    if (arrays.mass) readComponent(arrays.mass.array, 0, begin, end - begin, &bodies.masses[begin]);
  });
  const std::vector<std::int64_t> starts = startsOfLists(ranks, count);
  if (starts.back() == 0) throw Error("The input has only ghost points. Remove its ghost array.");
  checkValues(bodies, arrays, starts[ranks.rank()]);
  return bodies;
}

}  // namespace kinema
