#include "equations/model.h"

#include <algorithm>
#include <set>
#include <utility>

#include "equations/advice.h"
#include "equations/syntax.h"

namespace kinema::equations {
namespace {

/// A definition is resolved once for each use, since inside an initial value a field's name means that
/// field's initial value.
enum class Use { Rate, InitialValue, CheckOnly };

struct Value {
  Id id = none;
  bool hasDerivative = false;
};

/// Gives one spelling to unquoted names that look the same (micro sign and mu): the spelling of their first
/// statement, else that of an input array.
void joinLookAlikes(std::vector<Statement>& statements, const std::vector<std::string>& arrays) {
  std::map<std::string, std::string> declared;
  std::map<std::string, std::string> given;
  for (Statement& statement : statements) {
    std::string& name = statement.name.text;
    if (statement.name.kind == Token::Kind::Name)
      name = declared.try_emplace(withoutLookAlikes(name), name).first->second;
  }
  for (const std::string& array : arrays) given.try_emplace(withoutLookAlikes(array), array);
  std::set<std::string> exact(arrays.begin(), arrays.end());
  for (const Statement& statement : statements) exact.insert(statement.name.text);
  for (Statement& statement : statements) {
    for (Term& term : statement.terms) {
      if (term.kind != Term::Kind::Name || term.token.kind != Token::Kind::Name) continue;
      std::string& name = term.token.text;
      const std::string look = withoutLookAlikes(name);
      if (declared.count(look) > 0) {
        name = declared.at(look);
      } else if (exact.count(name) == 0 && given.count(look) > 0) {
        name = given.at(look);
      }
    }
  }
}

class Resolver {
public:
  Resolver(std::vector<Statement> statements, const Surroundings& surroundings)
      : statements_(std::move(statements)), surroundings_(surroundings) {}

  Model resolve() {
    declare();
    for (const std::string& field : model_.fields) {
      model_.rates.push_back(valueOf(rates_.at(field), Use::Rate).id);
    }
    for (const std::string& field : model_.fields) {
      const auto given = initialValues_.find(field);
      model_.initialValues.push_back(given != initialValues_.end()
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
  using Statements = std::map<std::string, const Statement*>;

  /// A statement that is part-way through its terms.
  struct Pending {
    const Statement* statement;
    std::size_t done = 0;
    std::vector<Value> stack{};
  };

  static const Statement* find(const Statements& statements, const std::string& name) {
    const auto found = statements.find(name);
    return found != statements.end() ? found->second : nullptr;
  }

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

  // Uses an explicit stack, not recursion: a chain of definitions may be thousands long.
  Value valueOf(const Statement* wanted, Use use) {
    std::vector<Pending> path;
    if (values_.try_emplace({wanted, use}).second) path.push_back({wanted});
    while (!path.empty()) {
      Pending& top = path.back();
      if (top.done == top.statement->terms.size()) {
        values_[{top.statement, use}] = top.stack.back();
        path.pop_back();
        continue;
      }
      const Term& term = top.statement->terms[top.done];
      const Statement* needed = statementFor(term, use, path);
      if (needed == nullptr) {
        top.stack.push_back(evaluate(term, use, top.stack));
      } else if (const auto [entry, isNew] = values_.try_emplace({needed, use}); isNew) {
        path.push_back({needed});
        continue;
      } else if (entry->second.id == none) {
        refuseCircle(term.token, needed, path);
      } else {
        top.stack.push_back(entry->second);
      }
      ++top.done;
    }
    return values_.at({wanted, use});
  }

  const Statement* statementFor(const Term& term, Use use, const std::vector<Pending>& path) const {
    if (term.kind != Term::Kind::Name || quotesArray(term.token)) return nullptr;
    const std::string& name = term.token.text;
    const Statement* found = find(definitions_, name);
    if (found == nullptr && use == Use::InitialValue) found = find(initialValues_, name);
    // u(0) = 2*u scales the input's array.
    const bool isOwnStart = found == path.back().statement && found->kind == Statement::Kind::InitialValue;
    const bool quotesItself = found == path.back().statement && term.token.kind != Token::Kind::Name;
    return (isOwnStart || quotesItself) && hasArray(name) ? nullptr : found;
  }

  /// Whether the token is a quoted name that means an input array. A field or definition that is itself
  /// declared in quotes has no other spelling, so it hides an array of the same name.
  bool quotesArray(const Token& token) const {
    if (token.kind == Token::Kind::Name || !hasArray(token.text)) return false;
    const Statement* declared = find(rates_, token.text);
    if (declared == nullptr) declared = find(definitions_, token.text);
    return declared == nullptr || declared->name.kind == Token::Kind::Name;
  }

  [[noreturn]] void refuseCircle(const Token& name, const Statement* start,
                                 const std::vector<Pending>& path) const {
    constexpr std::size_t longestShown = 200;
    std::string circle;
    for (const Pending& step : path) {
      if (circle.empty() && step.statement != start) continue;
      if (circle.size() < longestShown) circle += step.statement->name.text + " -> ";
    }
    throw errorAt(name.where, "'", name.text, "' is circular: ", circle, name.text,
                  ". Define one of them without the others",
                  hasArray(name.text) && name.kind == Token::Kind::Name
                      ? ", or write \"" + name.text + "\" for the input array."
                      : ".");
  }

  Value evaluate(const Term& term, Use use, std::vector<Value>& stack) {
    Graph& graph = model_.graph;
    if (term.kind == Term::Kind::Number) return {graph.number(term.token.number)};
    if (term.kind == Term::Kind::Name) return {leafNamed(term.token, use)};
    if (term.kind == Term::Kind::Random) return {random(term, use)};

    Node node{term.op, {none, none, none, none}, term.axis};
    bool hasDerivative = false;
    for (int n = term.kind == Term::Kind::WholePower ? 0 : term.count - 1; n >= 0; --n) {
      node.operands[n] = stack.back().id;
      hasDerivative |= stack.back().hasDerivative;
      stack.pop_back();
    }
    if (!isFormula(term.op) && std::exchange(hasDerivative, true)) {
      throw errorAt(term.token.where, "'", term.token.text,
                    "' is given a derivative, and derivatives do not ",
                    "nest. Write laplacian(a) for the sum of the second derivatives, and diffuse(c, a) for "
                    "div(c grad a).");
    }
    const auto [a, b, c, d] = node.operands;
    if (term.kind == Term::Kind::Reversed) node.operands = {b, a, none, none};
    if (term.kind == Term::Kind::Clamp) node.operands = {graph.apply(Op::Max, a, b), c, none, none};
    if (term.kind == Term::Kind::WholePower) {
      const Id first = term.count == 2 ? a : graph.apply(Op::Multiply, a, a);
      node.operands = {first, term.count == 4 ? first : a, none, none};
    }
    return {graph.add(node), hasDerivative};
  }

  Id random(const Term& term, Use use) {
    if (use == Use::Rate) {
      throw errorAt(term.token.where, "random() belongs in initial values. For a fixed random map, ",
                    "add a field with m' = 0 and m(0) = random().");
    }
    return input({Input::Kind::Random, "", randomCalls_++}, term.token);
  }

  Id leafNamed(const Token& token, Use use) {
    const std::string& name = token.text;
    const auto field = std::find(model_.fields.begin(), model_.fields.end(), name);
    if (field != model_.fields.end() && !quotesArray(token)) {
      if (use == Use::InitialValue) return startingArray(rates_.at(name)->name);
      return model_.graph.leaf(Op::Field, int(field - model_.fields.begin()));
    }
    if (token.kind == Token::Kind::Name) {
      if (name == "t") return model_.graph.leaf(Op::Time);
      if (name == "pi") return model_.graph.number(M_PI);
      if (name == "spacing") return model_.graph.number(surroundings_.spacing);
      if (name == "x" || name == "y" || name == "z") {
        return input({Input::Kind::Coordinate, "", name[0] - 'x'}, token);
      }
    }
    if (hasArray(name)) return input({Input::Kind::Array, name}, token);
    if (token.kind == Token::Kind::Name && name == "π") return model_.graph.number(M_PI);

    Vocabulary known{model_.fields, surroundings_.arrays, functionNames()};
    for (const auto& definition : definitions_) known.declared.push_back(definition.first);
    throw errorAt(token.where, "'", name, "' is not a field, a definition or an input array. ",
                  adviceOnName(token, known));
  }

  bool hasArray(const std::string& name) const {
    return std::count(surroundings_.arrays.begin(), surroundings_.arrays.end(), name) > 0;
  }

  Id startingArray(const Token& field) {
    if (!hasArray(field.text)) {
      const std::string nearest = nearestName(field.text, surroundings_.arrays);
      throw errorAt(field.where, "the field '", field.text, "' has no initial value. Add a line such as ",
                    spelled(field.text), "(0) = 1",
                    nearest.empty() ? ", or an input array of that name."
                                    : concat(", or start it from the array '", nearest, "' with ",
                                             spelled(field.text), "(0) = \"", nearest, "\"."));
    }
    return input({Input::Kind::Array, field.text}, field);
  }

  Id input(const Input& wanted, const Token& token) {
    std::vector<Input>& inputs = model_.inputs;
    const auto index = std::find_if(inputs.begin(), inputs.end(),
                                    [&](const Input& known) {
                                      return known.kind == wanted.kind && known.name == wanted.name &&
                                             known.index == wanted.index;
                                    }) -
                       inputs.begin();
    if (index == mostInputs) {
      throw errorAt(token.where, "a model may read ", mostInputs,
                    " arrays, coordinates and random() calls, and this is one more. Combine some arrays with "
                    "Calculator, or give one random() a name and use that.");
    }
    if (index == int(inputs.size())) inputs.push_back(wanted);
    inputs[index].startsAField = find(rates_, wanted.name) != nullptr;
    return model_.graph.leaf(Op::Input, int(index));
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

  const std::vector<Statement> statements_;
  const Surroundings& surroundings_;
  Statements definitions_;
  Statements rates_;
  Statements initialValues_;
  std::map<std::pair<const Statement*, Use>, Value> values_;  ///< without an id while it is pending
  int randomCalls_ = 0;
  Model model_;
};

}  // namespace

Model parseModel(std::string_view text, const Surroundings& surroundings) {
  Syntax syntax = parseSyntax(text, surroundings.arrays);
  joinLookAlikes(syntax.statements, surroundings.arrays);
  Model model = Resolver(std::move(syntax.statements), surroundings).resolve();
  model.warning = syntax.warning;
  return model;
}

}  // namespace kinema::equations
