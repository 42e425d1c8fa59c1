#include "equations/model.h"

#include <algorithm>
#include <set>
#include <utility>

#include "equations/advice.h"
#include "equations/resolver.h"

namespace kinema::equations {
namespace {

class ModelResolver final : Resolver {
public:
  ModelResolver(std::vector<Statement> statements, const Surroundings& surroundings)
      : Resolver(std::move(statements), surroundings) {}

  Model resolve() {
    declare();
    for (const std::string& field : model_.fields) {
      model_.rates.push_back(valueOf(rates_.at(field), Use::Rate).id);
    }
    for (const std::string& field : model_.fields) {
      const auto given = initialValues_.find(field);
      model_.initialValues.push_back(given != initialValues_.end() && !isStartedElsewhere(field)
                                         ? valueOf(given->second, Use::InitialValue).id
                                         : startingArray(rates_.at(field)->name));
    }
    for (const Statement& statement : statements_) {
      const bool isUsed =
          values_.count({&statement, Use::Rate}) + values_.count({&statement, Use::InitialValue}) > 0;
      if (!isUsed) valueOf(&statement, Use::CheckOnly);
    }
    markUses();
    return std::move(model_);
  }

private:
  void declare() {
    for (const Statement& statement : statements_) {
      const Token& name = statement.name;
      const bool isInitial = statement.kind == Statement::Kind::InitialValue;
      const bool isRate = statement.kind == Statement::Kind::Rate;
      const Statement* earlier = find(isInitial ? initialValues_ : rates_, name.text);
      if (earlier == nullptr && !isInitial) earlier = find(definitions_, name.text);
      if (earlier != nullptr) {
        throw errorAt(name.where, "'", name.text, "' is already given on line ", earlier->name.where.line,
                      ". Remove one of the two",
                      earlier->kind == statement.kind
                          ? "."
                          : "; an initial value is written " + spelled(name.text) + "(0) = 1.");
      }
      (isInitial ? initialValues_ : isRate ? rates_ : definitions_)[name.text] = &statement;
      if (isRate) model_.fields.push_back(name.text);
      if (model_.fields.size() > mostFields) {
        throw errorAt(name.where, "a model may have ", mostFields,
                      " fields, and this is one more. Remove one, or write one that needs no memory as a "
                      "definition, without the prime.");
      }
    }
    for (const auto& [name, statement] : initialValues_) {
      if (find(rates_, name) != nullptr) continue;
      const std::string nearest = nearestName(name, model_.fields);
      const Statement* definition = find(definitions_, name);
      throw errorAt(statement->name.where, "'", name, "' has an initial value but no equation. ",
                    definition != nullptr
                        ? concat("If line ", definition->name.where.line, " gives its rate of change, write ")
                        : "Add ",
                    spelled(name), "' = ...",
                    nearest.empty() ? "" : "; the nearest field is '" + nearest + "'.");
    }
    if (model_.fields.empty()) {
      throw Error("Equations has no line such as u' = laplacian(u), so there is nothing to evolve. ",
                  "Type one, or choose a Preset.");
    }
  }

  void markUses() {
    const std::vector<bool> inRates = model_.graph.neededBy(model_.rates);
    const std::vector<bool> inInitialValues = model_.graph.neededBy(model_.initialValues);
    for (Id id = 0; id < model_.graph.size(); ++id) {
      const Node& node = model_.graph[id];
      if (node.op == Op::Time) model_.ratesUseTime = inRates[id];
      if (node.op != Op::Input) continue;
      model_.inputs[node.index].inRates = inRates[id];
      model_.inputs[node.index].inInitialValues = inInitialValues[id];
    }
  }
};

}  // namespace

Model parseModel(std::string_view text, const Surroundings& surroundings) {
  Syntax syntax = parseSyntax(text, surroundings.arrays);
  Model model = ModelResolver(std::move(syntax.statements), surroundings).resolve();
  model.warning = syntax.warning;
  return model;
}

}  // namespace kinema::equations
