#include "equations/model.h"

#include <algorithm>
#include <set>
#include <utility>

#include "equations/advice.h"
#include "equations/analysis/linear_form.h"
#include "equations/parameters.h"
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
    for (const std::string& name : model_.outputNames)
      model_.outputs.push_back(valueOf(outputs_.at(name), Use::Output).id);
    for (const Statement& statement : statements_) {
      const auto isUsedFor = [&](Use use) { return values_.count({&statement, use}) > 0; };
      if (!isUsedFor(Use::Rate) && !isUsedFor(Use::InitialValue) && !isUsedFor(Use::Output))
        valueOf(&statement, Use::CheckOnly);
    }
    separateNoise();
    model_.spacing = surroundings_.spacing;
    markUses();
    return std::move(model_);
  }

private:
  void declare() {
    for (const Statement& statement : statements_) {
      const Token& name = statement.name;
      if (statement.kind == Statement::Kind::Output) continue;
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
    for (const Statement& statement : statements_) {
      if (statement.kind == Statement::Kind::Output) declareOutput(statement);
    }
  }

  void declareOutput(const Statement& statement) {
    const Token& name = statement.name;
    if (find(rates_, name.text) != nullptr) {
      throw errorAt(name.where, "'", name.text,
                    "' is a field, and so an output already. Give this output another name.");
    }
    if (const auto [earlier, isNew] = outputs_.try_emplace(name.text, &statement); !isNew) {
      throw errorAt(name.where, "the output '", name.text, "' is already given on line ",
                    earlier->second->name.where.line, ". Remove one of the two.");
    }
    if (outputs_.size() > mostOutputs)
      throw errorAt(name.where, "a model may have ", mostOutputs,
                    " outputs, and this is one more. Remove one.");
    model_.outputNames.push_back(name.text);
  }

  // Ito's rule takes the strength of the noise at a step's start, so those terms are computed apart.
  void separateNoise() {
    Graph& graph = model_.graph;
    LinearForms forms(graph, [&](Id id) {
      return graph[id].op == Op::Input && model_.inputs[graph[id].index].kind == Input::Kind::Noise ? id
                                                                                                    : none;
    });
    for (std::size_t f = 0; f < model_.rates.size(); ++f) {
      const Token& name = rates_.at(model_.fields[f])->name;
      const LinearForm form = forms.of(model_.rates[f]);
      if (!form.isLinear) {
        throw errorAt(name.where, "the rate of '", name.text,
                      "' is not linear in noise(), so it has no limit as the steps shorten. Write it as a + "
                      "b*noise(), or make the noise a field, as in w' = noise() - w, and use w here.");
      }
      model_.kicks.push_back(form.slope);
      if (form.slope == none) continue;
      const Id kick = input({Input::Kind::Kick, "", int(f)}, name);
      model_.rates[f] = form.constant == none ? kick : graph.apply(Op::Add, form.constant, kick);
    }
  }

  void markUses() {
    std::vector<Id> roots = model_.rates;
    roots.insert(roots.end(), model_.kicks.begin(), model_.kicks.end());
    const std::vector<bool> inRates = model_.graph.neededBy(roots);
    const std::vector<bool> inOutputs = model_.graph.neededBy(model_.outputs);
    const std::vector<bool> inInitialValues = model_.graph.neededBy(model_.initialValues);
    for (Id id = 0; id < model_.graph.size(); ++id) {
      const Node& node = model_.graph[id];
      if (node.op == Op::Time) model_.ratesUseTime = inRates[id];
      if (node.op != Op::Input) continue;
      model_.inputs[node.index].inRates = inRates[id] || inOutputs[id];
      model_.inputs[node.index].inInitialValues = inInitialValues[id];
    }
  }
};

}  // namespace

Model parseModel(std::string_view text, const Surroundings& surroundings) {
  Syntax syntax = parseSyntax(text, surroundings.arrays);
  applyParameters(syntax.statements, surroundings, Dialect::Equations);
  Model model = ModelResolver(std::move(syntax.statements), surroundings).resolve();
  model.warning = syntax.warning;
  return model;
}

}  // namespace kinema::equations
