#include "filters/bodies/body_guess.h"

#include <algorithm>

#include "core/error.h"
#include "filters/arrays/array_names.h"
#include "filters/arrays/attributes.h"
#include "vtkAbstractArray.h"
#include "vtkDataSetAttributes.h"

namespace kinema {
namespace {

/// The names of the arrays with between `fewest` and `most` components.
Names namesIn(vtkDataSet* data, bool onCells, int fewest, int most) {
  Names names;
  vtkDataSetAttributes* arrays = attributesOf(data, onCells);
  for (int index = 0; index < arrays->GetNumberOfArrays(); ++index) {
    vtkAbstractArray* array = arrays->GetAbstractArray(index);
    const int components = array->GetNumberOfComponents();
    if (components >= fewest && components <= most) names.push_back(textOf(array->GetName()));
  }
  return names;
}

/// The first name that mentions the earliest of the words; empty if none does.
std::string firstMentioning(const Names& names, const Names& words) {
  for (const std::string& word : words) {
    for (const std::string& name : names) {
      if (mentions(name, word)) return name;
    }
  }
  return "";
}

std::string quoted(const ComponentNames& names) {
  std::string list;
  for (const std::string& name : names) {
    if (!name.empty()) list += concat(list.empty() ? "'" : ", '", name, "'");
  }
  return list;
}

/// Puts the name first, if it is there.
bool prefer(Names& names, const char* name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return false;
  std::rotate(names.begin(), found, found + 1);
  return true;
}

std::string ambiguityWarning(const char* quantity, const ComponentNames& taken, const ComponentNames& other,
                             const char* properties) {
  return concat("The ", quantity, " are taken from ", quoted(taken), ", but ", quoted(other),
                " may hold them too. Set ", properties, " to choose.");
}

/// A warning for a quantity that has no array chosen, if some array's name suggests it. Otherwise empty.
std::string unusedArray(vtkDataSet* data, int mostComponents, const Names& words, const char* outcome,
                        const char* property, const char* remedy) {
  for (const bool onCells : {false, true}) {
    const std::string name = firstMentioning(namesIn(data, onCells, 1, mostComponents), words);
    if (name.empty()) continue;
    return concat(outcome, ", though the input has the ", onCells ? "cell " : "", "array '", name, "'. ",
                  onCells ? "Apply Cell Data To Point Data, then set " : "Set ", property, remedy, ". If ",
                  "it is something else, set ", property, " to None.");
  }
  return "";
}

}  // namespace

Guess<ArraySelection> guessMass(vtkDataSet* data) {
  const Names scalars = namesIn(data, false, 1, 1);
  Names found = namesMeaning(namesIn(data, false, 1, VTK_INT_MAX), {"mass", "masses"});
  prefer(found, "Mass");
  if (found.empty()) {
    found = namesMeaning(scalars, {"m"});
    // In a catalogue, m may be a magnitude.
    const std::string rival = firstMentioning(scalars, {"mass"});
    if (!found.empty() && !rival.empty()) found.push_back(rival);
  }
  if (found.empty()) {
    return {
        {},
        unusedArray(data, 1, {"mass", "m", "gm", "weight"}, "Each body has a mass of 1", "Mass", " to it")};
  }
  return {{found[0]}, found.size() > 1 ? ambiguityWarning("masses", {found[0]}, {found[1]}, "Mass") : ""};
}

Guess<VectorSelection> guessVelocity(vtkDataSet* data) {
  const Names vectors = namesIn(data, false, 2, 3);
  Names whole = namesMeaning(vectors, {"velocity", "velocities"});
  // A Kinema filter upstream writes "Velocity", which must win over the initial velocities that it passes on.
  if (prefer(whole, "Velocity")) whole.resize(1);
  if (whole.empty()) whole = namesMeaning(vectors, {"vel", "v", "u"});
  Guess<VectorSelection> guess;
  if (!whole.empty()) {
    guess.selection.whole.name = whole[0];
    if (whole.size() > 1) guess.doubt = ambiguityWarning("velocities", {whole[0]}, {whole[1]}, "Velocity");
    return guess;
  }
  const std::vector<ComponentNames> separate = namesOfComponents(namesIn(data, false, 1, 1), velocityStems());
  if (separate.empty()) {
    guess.doubt = unusedArray(data, 3, {"velocit", "vel", "vx", "vy", "vz"}, "The bodies start at rest",
                              "Velocity", " to a vector, or VelocityX, VelocityY and VelocityZ to its parts");
    return guess;
  }
  for (int axis = 0; axis < 3; ++axis) guess.selection.components[axis].name = separate[0][axis];
  if (separate.size() > 1)
    guess.doubt =
        ambiguityWarning("velocities", separate[0], separate[1], "VelocityX, VelocityY and VelocityZ");
  return guess;
}

Guess<ArraySelection> guessRadius(vtkDataSet* data) {
  Names found = namesMeaning(namesIn(data, false, 1, 1), {"radius", "radii"});
  // NBody upstream writes "Radius", beside the array that it read.
  if (prefer(found, "Radius")) found.resize(1);
  if (found.empty()) return {};
  return {{found[0]}, found.size() > 1 ? ambiguityWarning("radii", {found[0]}, {found[1]}, "Radius") : ""};
}

}  // namespace kinema
