// Any text must give a well-formed result or an Error, as Equations, as Conditions and as ExternalPotential.
// Lines such as
// `@k=0.06` after it are the rows of Parameters. docs/developers/equations.md says how to run it.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <set>

#include "core/error.h"
#include "equations/analysis/nested_derivatives.h"
#include "equations/analysis/posedness.h"
#include "equations/analysis/staging.h"
#include "equations/conditions.h"
#include "equations/parameters.h"
#include "equations/program_source.h"
#include "gravity/external/potential_pull.h"

namespace {

using namespace kinema::equations;

void require(bool condition) {
  if (!condition) std::abort();
}

bool isInput(const Model& model, const Node& node, Input::Kind kind) {
  return node.op == Op::Input && model.inputs.at(node.index).kind == kind;
}

void checkModel(const Model& model) {
  require(!model.fields.empty() && model.fields.size() <= mostFields && model.inputs.size() <= mostInputs);
  require(model.rates.size() == model.fields.size() && model.initialValues.size() == model.fields.size());
  require(model.kicks.size() == model.fields.size());
  require(model.outputs.size() == model.outputNames.size() && model.outputs.size() <= mostOutputs);
  for (const std::string& name : model.outputNames) {
    require(std::count(model.outputNames.begin(), model.outputNames.end(), name) == 1);
    require(std::count(model.fields.begin(), model.fields.end(), name) == 0);
  }
  const std::vector<bool> atStart = model.graph.neededBy(model.initialValues);
  const std::vector<bool> inRates = model.graph.neededBy(model.rates);
  const std::vector<bool> inOutputs = model.graph.neededBy(model.outputs);
  std::vector<int> depths(model.graph.size());
  for (Id id = 0; id < model.graph.size(); ++id) {
    const Node& node = model.graph[id];
    for (const Id operand : node.operands) require(operand < id);
    if (node.op == Op::Field) require(!atStart[id] && node.index < int(model.fields.size()));
    if (isInput(model, node, Input::Kind::Noise)) require(!atStart[id] && !inRates[id] && !inOutputs[id]);
    for (const Id operand : node.operands) {
      if (operand != none && node.op != Op::Mean && node.op != Op::Total)
        depths[id] = std::max(depths[id], depths[operand] + (isDerivative(node.op) ? 1 : 0));
    }
    require(depths[id] <= 2);
  }
  for (const Input& input : model.inputs) require(input.kind != Input::Kind::Random || !input.inRates);
}

std::string statementsOf(const Program& program) {
  const std::string opening = "// statements\n";
  const std::string code =
      evaluateFunction("evaluate", program, 64, opening, [](const Node&) { return "load"; });
  return code.substr(code.find(opening) + opening.size());
}

/// The statements of a kernel for all that the model computes. A derivative stands for its operand here.
std::string generatedCode(Model model) {
  useCompactStencils(model);
  useOneSidedDifferences(model);
  analyseRipples(model, {0, 1});
  std::vector<Id> roots;
  for (const auto* some :
       {&model.rates, &model.initialValues, &model.kicks, &model.outputs, &model.rigidities})
    std::copy_if(some->begin(), some->end(), std::back_inserter(roots), [](Id id) { return id != none; });
  for (const RippleGrowth& growth : model.rippleGrowths) roots.push_back(growth.rate);
  for (const StoredValue& stored : storeInnerValues(model.graph, roots)) roots.push_back(stored.value);

  Graph lowered;
  Translator copyOf(model.graph, lowered, [&](const Node& node) {
    return node.operands[0] != none ? node.operands[0] : lowered.leaf(Op::Load, node.index, centre);
  });
  for (Id& root : roots) root = copyOf(root);
  return statementsOf(Program(lowered, roots, {}, 1));
}

/// No name that was typed, and no number, may be in it.
void checkCode(const std::string& code) {
#define KINEMA_NAME(name, formula) std::string("op") + #name,
  static const std::set<std::string, std::less<>> vocabulary{KINEMA_FORMULAS(KINEMA_NAME) "const",
                                                             "Real",
                                                             "load",
                                                             "site.uniforms.at",
                                                             "site.step",
                                                             "site.allUniforms",
                                                             "__ldg",
                                                             "results"};
#undef KINEMA_NAME
  constexpr const char* punctuation = " \n=(),;[]+}";
  for (std::size_t start = code.find_first_not_of(punctuation); start != std::string::npos;) {
    const std::size_t end = code.find_first_of(punctuation, start);
    const std::string_view word = std::string_view(code).substr(start, end - start);
    const bool isIndex = word.find_first_not_of("0123456789", 1) == std::string::npos &&
                         (word[0] == 'v' || code[end] == ']' || code[start - 2] == '+');
    require(isIndex || vocabulary.count(word) > 0);
    start = code.find_first_not_of(punctuation, end);
  }
}

void checkEquations(std::string_view text, Surroundings surroundings) {
  const Model model = parseModel(text, surroundings);
  checkModel(model);
  const std::string code = generatedCode(model);
  checkCode(code);
  // New values compile nothing.
  if (surroundings.parameters.empty()) return;
  for (Parameter& parameter : surroundings.parameters) parameter.value = parameter.value == 2 ? 0 : 2;
  require(generatedCode(parseModel(text, surroundings)) == code);
}

/// Takes the rows off the end of `text`.
ParameterRows takeRows(std::string_view& text) {
  ParameterRows rows;
  for (std::size_t at = text.rfind("\n@"); at != std::string_view::npos; at = text.rfind("\n@")) {
    const std::string_view row = text.substr(at + 2);
    const std::size_t equals = std::min(row.find('='), row.size());
    rows.emplace_back(row.substr(0, equals), row.substr(std::min(equals + 1, row.size())));
    text = text.substr(0, at);
  }
  return rows;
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

void checkPotential(std::string_view text) {
  using namespace kinema::external;
  const auto formula = kinema::parsePotential(text);
  if (!formula) return;
  for (Id id = 0; id < formula->graph.size(); ++id) {
    const Node& node = formula->graph[id];
    require(node.op <= Op::Time || (node.op == Op::Input && node.index >= 0 && node.index < 3));
  }
  constexpr int quickToDerive = 500;
  if (formula->graph.size() > quickToDerive) return;
  ExpressionGraph graph;
  const auto load = [&](int n) { return Expression{&graph, graph.leaf(Op::Load, n)}; };
  const PullExpressions pull =
      PotentialPull(graph, *formula).at({load(0), load(1), load(2)}, {load(3), load(4), load(5)}, load(6));
  const std::vector<Id> roots{sumOf(pull.acceleration + pull.jerk).node(), pull.potential.node(),
                              pull.power.node(), pull.rate.node()};
  checkCode(statementsOf(Program(graph, roots, {}, 1, "ExternalPotential")));
}

/// An error must name the property that it is about.
template <class Check>
void allowErrorAbout(std::initializer_list<std::string_view> properties, const Check& check) {
  try {
    check();
  } catch (const kinema::Error& error) {
    require(std::any_of(properties.begin(), properties.end(), [&](std::string_view property) {
      return std::string_view(error.what()).substr(0, property.size()) == property;
    }));
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view text(reinterpret_cast<const char*>(data), size);
  const ParameterRows rows = takeRows(text);
  Surroundings ofEquations{{"u", "rain", "soil depth"}, 0.5};
  allowErrorAbout({"Parameters"}, [&] { ofEquations.parameters = parseParameters(rows); });
  for (const Parameter& parameter : ofEquations.parameters) require(std::isfinite(parameter.value));
  Surroundings ofConditions = ofEquations;
  ofEquations.started = {"T"};
  ofConditions.evolved = {"u", "v"};
  ofConditions.patches = {"XMin", "XMax", "heater", "cold wall"};
  allowErrorAbout({"Equations"}, [&] { checkEquations(text, ofEquations); });
  allowErrorAbout({"Conditions"}, [&] { checkConditions(text, ofConditions); });
  allowErrorAbout({"ExternalPotential"}, [&] { checkPotential(text); });
  allowErrorAbout({"Parameters", "Equations"}, [&] { requireKnownParameters(text, "", ofEquations); });
  allowErrorAbout({"Parameters", "Conditions"}, [&] { requireKnownParameters("", text, ofConditions); });
  return 0;
}
