#include "filters/bodies/body_input.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/error.h"
#include "core/rank_lists.h"
#include "core/thread_pool.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/points.h"
#include "filters/arrays/settings.h"
#include "filters/bodies/body_guess.h"
#include "gravity/nbody.h"
#include "vtkDataSet.h"
#include "vtkPointData.h"
#include "vtkVariant.h"

namespace kinema {
namespace {

constexpr std::int64_t bodiesPerTask = 16384;

constexpr std::array componentProperties{"VelocityX", "VelocityY", "VelocityZ"};

void resolveAutomatic(vtkDataSet* arraysOfAllRanks, BodySelections& chosen, BodyArrays& arrays) {
  const auto take = [&](const auto& guess) {
    if (!guess.doubt.empty()) arrays.warnings.push_back(guess.doubt);
    return guess.selection;
  };
  if (chosen.mass.isAutomatic()) chosen.mass = take(guessMass(arraysOfAllRanks));
  if (chosen.radius.isAutomatic()) chosen.radius = take(guessRadius(arraysOfAllRanks));
  VectorSelection& velocity = chosen.velocity;
  if (!velocity.whole.isAutomatic() || velocity.isSeparate()) return;
  velocity = take(guessVelocity(arraysOfAllRanks));
  for (int axis = 0; axis < 3 && velocity.isSeparate(); ++axis) {
    if (!velocity.components[axis].isSet()) arrays.axisAtRest = axis;
  }
}

BodyArrays::Text findText(vtkDataSet* data, const BodySelections& chosen) {
  const auto textIn = [&](const ArraySelection& selection, const char* property) {
    vtkAbstractArray* array = data->GetPointData()->GetAbstractArray(selection.name.c_str());
    const bool isText = selection.isSet() && array != nullptr && vtkDataArray::SafeDownCast(array) == nullptr;
    return BodyArrays::Text{isText ? array : nullptr, property};
  };
  BodyArrays::Text text = textIn(chosen.mass, "Mass");
  for (int axis = 0; axis < 3 && text.array == nullptr; ++axis)
    text = textIn(chosen.velocity.components[axis], componentProperties[axis]);
  if (text.array == nullptr) text = textIn(chosen.softening, "SofteningArray");
  if (text.array == nullptr) text = textIn(chosen.radius, "Radius");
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

bool isValidSize(double size) {
  return isFinite(size) && size >= 0;
}

void checkOnPoints(const char* property, const FoundArray& found) {
  if (!found.onCells) return;
  throw Error(property, " names '", found.name(), "', which is a cell array, and bodies are points. ",
              "Apply Cell Data To Point Data or Cell Centers first.");
}

void checkValues(const Bodies& bodies, const BodyArrays& arrays, std::int64_t first) {
  const auto isFiniteVector = [](const Vec3d& v) { return isFinite(v.x) && isFinite(v.y) && isFinite(v.z); };
  const char* remedy = ". Correct it, or leave that point out with Extract Selection.";
  const auto checkSize = [&](const char* quantity, const FoundArray& array, const std::vector<double>& sizes,
                             std::int64_t body) {
    if (!array || isValidSize(sizes[body])) return;
    throw Error("The ", quantity, " of body ", first + body, " in '", array.name(), "' is ",
                isFinite(sizes[body]) ? concat("negative (", sizes[body], ")") : "not finite", remedy);
  };
  for (std::int64_t body = 0; body < bodies.count(); ++body) {
    if (!isFiniteVector(bodies.motions[body].position)) {
      throw Error("The position of body ", first + body, " is not finite", remedy);
    }
    if (!isFiniteVector(bodies.motions[body].velocity)) {
      throw Error("The velocity of body ", first + body, " in ", arrays.velocity.label, " is not finite",
                  remedy);
    }
    checkSize("mass", arrays.mass, bodies.masses, body);
    checkSize("softening", arrays.softening, bodies.softenings, body);
    checkSize("radius", arrays.radius, bodies.radii, body);
  }
}

}  // namespace

BodyArrays findBodyArrays(vtkDataSet* data, vtkDataSet* arraysOfAllRanks, BodySelections chosen) {
  BodyArrays arrays;
  resolveAutomatic(arraysOfAllRanks, chosen, arrays);
  arrays.text = findText(data, chosen);
  if (arrays.text.array != nullptr) return arrays;
  const auto findScalars = [&](const ArraySelection& selection, const char* property) {
    const FoundArray found = selection.isSet() ? findArray(data, selection, property, 1, 1) : FoundArray{};
    checkOnPoints(property, found);
    return found;
  };
  arrays.mass = findScalars(chosen.mass, "Mass");
  arrays.softening = findScalars(chosen.softening, "SofteningArray");
  arrays.radius = findScalars(chosen.radius, "Radius");
  arrays.velocity = findVelocity(data, chosen.velocity);
  for (const auto& component : arrays.velocity.components) checkOnPoints("Velocity", component.found);
  return arrays;
}

Bodies readBodies(Ranks& ranks, vtkDataSet* data, const BodyArrays& arrays) {
  const vtkSmartPointer<vtkDataArray> coordinates = coordinatesOf(data);
  const std::int64_t count = data->GetNumberOfPoints();
  Bodies bodies{std::vector<Motion>(count), std::vector<double>(count, 1.0)};
  if (arrays.softening) bodies.softenings.resize(count);
  if (arrays.radius) bodies.radii.resize(count);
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
    const auto readScalars = [&](const FoundArray& found, std::vector<double>& scalars) {
      if (found) readComponent(found.array, 0, begin, end - begin, &scalars[begin]);
    };
    readScalars(arrays.mass, bodies.masses);
    readScalars(arrays.softening, bodies.softenings);
    readScalars(arrays.radius, bodies.radii);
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
  std::replace_if(masses.begin(), masses.end(), std::not_fn(isValidSize), 1.0);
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

std::vector<std::string> settingWarnings(Ranks& ranks, const Bodies& bodies, const NBodySettings& settings) {
  std::vector<std::string> warnings;
  const bool passesAreSharp = settings.softening == 0 && !settings.hasSoftenings && !settings.merges &&
                              settings.gravity > 0 && settings.stepping == BodyStepping::Shared &&
                              settings.integrator != BodyIntegrator::WisdomHolman;
  if (passesAreSharp && arePointMasses(ranks, bodies) && hasMassiveDisc(ranks, bodies)) {
    warnings.push_back(concat(
        "Softening is 0, and a crowd of light bodies has over 10% of the mass. Their close passes will "
        "make the steps very short. If they stand for a smooth disc or cloud, set Softening to about ",
        roundedEstimate(suggestSoftening(ranks, bodies)), "."));
  }
  const auto isPositive = [](double radius) { return radius > 0; };
  if (settings.merges && !ranks.any(std::any_of(bodies.radii.begin(), bodies.radii.end(), isPositive))) {
    warnings.emplace_back(
        "Collisions is Merge, but every radius is 0, so no bodies will touch. Set Radius to an array of "
        "lengths, or set it to None and BodyRadius above 0.");
  }
  if (const std::string reason = NBody::whyOneRank(settings); !reason.empty() && !ranks.isAlone()) {
    warnings.push_back(concat("The bodies are computed on one of the ", ranks.size(), " ranks, because ",
                              reason, ". More ranks do not make this run quicker."));
  }
  return warnings;
}

}  // namespace kinema
