#include "filters/bodies/body_input.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/error.h"
#include "core/rank_lists.h"
#include "core/thread_pool.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/points.h"
#include "filters/bodies/body_guess.h"
#include "vtkDataSet.h"
#include "vtkPointData.h"
#include "vtkVariant.h"

namespace kinema {
namespace {

constexpr std::int64_t bodiesPerTask = 16384;

constexpr std::array componentProperties{"VelocityX", "VelocityY", "VelocityZ"};

void resolveAutomatic(vtkDataSet* arraysOfAllRanks, ArraySelection& mass, VectorSelection& velocity,
                      BodyArrays& arrays) {
  const auto take = [&](const auto& guess) {
    if (!guess.doubt.empty()) arrays.warnings.push_back(guess.doubt);
    return guess.selection;
  };
  if (mass.isAutomatic()) mass = take(guessMass(arraysOfAllRanks));
  if (!velocity.whole.isAutomatic() || velocity.isSeparate()) return;
  velocity = take(guessVelocity(arraysOfAllRanks));
  for (int axis = 0; axis < 3 && velocity.isSeparate(); ++axis) {
    if (!velocity.components[axis].isSet()) arrays.axisAtRest = axis;
  }
}

BodyArrays::Text findText(vtkDataSet* data, const ArraySelection& mass, const VectorSelection& velocity) {
  const auto textIn = [&](const ArraySelection& selection, const char* property) {
    vtkAbstractArray* array = data->GetPointData()->GetAbstractArray(selection.name.c_str());
    const bool isText = selection.isSet() && array != nullptr && vtkDataArray::SafeDownCast(array) == nullptr;
    return BodyArrays::Text{isText ? array : nullptr, property};
  };
  BodyArrays::Text text = textIn(mass, "Mass");
  for (int axis = 0; axis < 3 && text.array == nullptr; ++axis)
    text = textIn(velocity.components[axis], componentProperties[axis]);
  return text;
}

/// Collective.
void refuseText(Ranks& ranks, const BodyArrays::Text& text, std::int64_t first) {
  const std::string subject =
      text.array != nullptr ? concat(text.property, " is read from '", text.array->GetName(), "', which ")
                            : "";
  for (vtkIdType body = 0; text.array != nullptr && body < text.array->GetNumberOfValues(); ++body) {
    const vtkVariant value = text.array->GetVariantValue(body);
    bool isNumber = false;
    value.ToDouble(&isNumber);
    if (isNumber) continue;
    throw Error("", subject, "has the text '", value.ToString(), "' for body ", first + body,
                ". Write a number there, as in 1.5e-3",
                text.property == std::string("Mass") ? ", or set Mass to another array or None." : ".");
  }
  ranks.checkIn();  // another rank may have the value to blame
  if (text.array == nullptr) return;
  throw Error("", subject, "holds its numbers as text. In the CSV reader, turn on Detect Numeric Columns.");
}

bool isValidMass(double mass) {
  return isFinite(mass) && mass >= 0;
}

void checkOnPoints(const char* property, const FoundArray& found) {
  if (!found.onCells) return;
  throw Error(property, " names '", found.name(), "', which is a cell array, and bodies are points. ",
              "Apply Cell Data To Point Data or Cell Centers first.");
}

void checkValues(const Bodies& bodies, const BodyArrays& arrays, std::int64_t first) {
  const auto isFiniteVector = [](const Vec3d& v) { return isFinite(v.x) && isFinite(v.y) && isFinite(v.z); };
  const char* remedy = ". Correct it, or leave that point out with Extract Selection.";
  for (std::int64_t body = 0; body < bodies.count(); ++body) {
    if (!isFiniteVector(bodies.motions[body].position)) {
      throw Error("The position of body ", first + body, " is not finite", remedy);
    }
    if (!isFiniteVector(bodies.motions[body].velocity)) {
      throw Error("The velocity of body ", first + body, " in ", arrays.velocity.label, " is not finite",
                  remedy);
    }
    const double mass = bodies.masses[body];
    if (!isValidMass(mass)) {
      throw Error("The mass of body ", first + body, " in '", arrays.mass.name(), "' is ",
                  isFinite(mass) ? concat("negative (", mass, ")") : "not finite", remedy);
    }
  }
}

}  // namespace

BodyArrays findBodyArrays(vtkDataSet* data, vtkDataSet* arraysOfAllRanks, ArraySelection mass,
                          VectorSelection velocity) {
  BodyArrays arrays;
  resolveAutomatic(arraysOfAllRanks, mass, velocity, arrays);
  arrays.text = findText(data, mass, velocity);
  if (arrays.text.array != nullptr) return arrays;
  if (mass.isSet()) arrays.mass = findArray(data, mass, "Mass", 1, 1);
  arrays.velocity = findVelocity(data, velocity);
  checkOnPoints("Mass", arrays.mass);
  for (const auto& component : arrays.velocity.components) checkOnPoints("Velocity", component.found);
  return arrays;
}

Bodies readBodies(Ranks& ranks, vtkDataSet* data, const BodyArrays& arrays) {
  const vtkSmartPointer<vtkDataArray> coordinates = coordinatesOf(data);
  const std::int64_t count = data->GetNumberOfPoints();
  Bodies bodies{std::vector<Motion>(count), std::vector<double>(count, 1.0)};
  parallelForRanges(count, bodiesPerTask, [&](std::int64_t begin, std::int64_t end) {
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
  refuseText(ranks, arrays.text, starts[ranks.rank()]);
  checkValues(bodies, arrays, starts[ranks.rank()]);
  return bodies;
}

std::vector<double> usableMasses(vtkDataSet* data, const BodyArrays& arrays) {
  std::vector<double> masses(data->GetNumberOfPoints(), 1.0);
  if (arrays.mass) readComponent(arrays.mass.array, 0, 0, std::int64_t(masses.size()), masses.data());
  std::replace_if(masses.begin(), masses.end(), std::not_fn(isValidMass), 1.0);
  return masses;
}

std::vector<std::string> arrayChoiceWarnings(Ranks& ranks, const Bodies& bodies, const BodyArrays& arrays) {
  std::vector<std::string> warnings = arrays.warnings;
  const int axis = arrays.axisAtRest;
  if (axis >= 0 && !isFlatAlong(ranks, bodies, axis)) {
    warnings.push_back(concat("The velocities are taken from ", arrays.velocity.label, " and are 0 along ",
                              "xyz"[axis], ", though the bodies are spread along it. ",
                              "Set VelocityX, VelocityY and VelocityZ to choose."));
  }
  return warnings;
}

}  // namespace kinema
