// Any text must give a well-formed result or an Error, both as Equations and as Conditions.
// docs/developers/equations.md says how to run it.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "core/error.h"
#include "equations/conditions.h"

namespace {

using namespace kinema::equations;

void require(bool condition) {
  if (!condition) std::abort();
}

void checkModel(const Model& model) {
  require(!model.fields.empty() && model.fields.size() <= mostFields && model.inputs.size() <= mostInputs);
  require(model.rates.size() == model.fields.size() && model.initialValues.size() == model.fields.size());
  const std::vector<bool> atStart = model.graph.neededBy(model.initialValues);
  for (Id id = 0; id < model.graph.size(); ++id) {
    const Node& node = model.graph[id];
    for (const Id operand : node.operands) require(operand < id);
    if (node.op == Op::Field) require(!atStart[id] && node.index < int(model.fields.size()));
    if (node.op == Op::Input) require(node.index < int(model.inputs.size()));
  }
  for (const Input& input : model.inputs) require(input.kind != Input::Kind::Random || !input.inRates);
}

/// The solvers evaluate these with no field at hand, and with only the inputs that `use` marks.
void checkExpressions(const Conditions& conditions, std::vector<Id> roots, bool Input::*use,
                      int placesAllowed) {
  roots.erase(std::remove(roots.begin(), roots.end(), none), roots.end());
  const std::vector<bool> needed = conditions.graph.neededBy(roots);
  for (Id id = 0; id < conditions.graph.size(); ++id) {
    const Node& node = conditions.graph[id];
    for (const Id operand : node.operands) require(operand < id);
    if (!needed[id] || isFormula(node.op) || node.op == Op::Number || node.op == Op::Time) continue;
    require(node.op == Op::Input);
    const Input& input = conditions.inputs.at(node.index);
    require(input.*use);
    require(input.kind == Input::Kind::Array || input.kind == Input::Kind::Coordinate ||
            (input.kind == Input::Kind::Place && input.index < placesAllowed));
  }
}

void checkConditions(std::string_view text, const Surroundings& surroundings) {
  const Conditions conditions = parseConditions(text, surroundings);
  const std::size_t fields = conditions.fields.size();
  require(fields <= mostFields && conditions.inputs.size() <= mostInputs);
  require(conditions.initialValues.size() == fields && conditions.firstMentions.size() == fields);
  checkExpressions(conditions, conditions.initialValues, &Input::inInitialValues, 0);
  for (const Condition& line : conditions.lines) {
    const bool isOnBoundary = line.extent == Extent::On;
    require(line.field >= 0 && line.field < int(fields) && line.constant != none);
    require((line.place != none) == (isOnBoundary || line.extent == Extent::In));
    if (line.kind == Statement::Kind::HeldValue) require(line.slope == none && line.place != none);
    if (line.kind == Statement::Kind::Flux) require(isOnBoundary);
    if (line.kind == Statement::Kind::Source) require(!isOnBoundary);
    checkExpressions(conditions, {line.constant, line.slope, line.place}, &Input::inRates,
                     isOnBoundary ? firstPatch + int(surroundings.patches.size()) : 0);
  }
  const std::vector<std::string> started = fieldsStartedBy(text, surroundings);
  for (std::size_t n = 0; n < fields; ++n) {
    require(std::count(started.begin(), started.end(), conditions.fields[n]) ==
            (conditions.initialValues[n] != none ? 1 : 0));
  }
}

/// An error must name the property that it is about.
template <class Check>
void allowErrorAbout(std::string_view property, const Check& check) {
  try {
    check();
  } catch (const kinema::Error& error) {
    require(std::string_view(error.what()).substr(0, property.size()) == property);
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  Surroundings ofEquations{{"u", "rain", "soil depth"}, 0.5};
  Surroundings ofConditions = ofEquations;
  ofEquations.started = {"T"};
  ofConditions.evolved = {"u", "v"};
  ofConditions.patches = {"XMin", "XMax", "heater", "cold wall"};
  allowErrorAbout("Equations", [&] { checkModel(parseModel(text, ofEquations)); });
  allowErrorAbout("Conditions", [&] { checkConditions(text, ofConditions); });
  return 0;
}
