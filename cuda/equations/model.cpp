#include "equations/model.h"

#include <algorithm>
#include <utility>

#include "equations/syntax.h"

namespace kinema::equations {
namespace {

/// A definition is resolved once for each use, since in an initial value a field means its own start.
enum class Use { Rate, InitialValue, CheckOnly };

struct Value {
  Id id = none;
  bool hasDerivative = false;
};

class Resolver {
public:
  Resolver(std::string_view text, const Surroundings& surroundings)
      : statements_(parseStatements(text)), surroundings_(surroundings) {}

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
                      ". Remove one of the two; an initial value is written ", name.text, "(0) = 1.");
      }
      (isInitial ? initialValues_ : isRate ? rates_ : definitions_)[name.text] = &statement;
      if (isRate) model_.fields.push_back(name.text);
      if (model_.fields.size() > mostFields) {
        throw errorAt(name.where, "a model may have ", mostFields, " fields, and this is one more.");
      }
    }
    if (model_.fields.empty()) {
      throw Error("Equations has no line such as u' = laplacian(u), so there is nothing to evolve. ",
                  "Type one, or choose a Preset.");
    }
    for (const auto& [name, statement] : initialValues_) {
      if (find(rates_, name) != nullptr) continue;
      throw errorAt(statement->name.where, "'", name, "' has an initial value but no equation. Add ", name,
                    "' = ...; the nearest field is '", nearestName(name, model_.fields), "'.");
    }
  }

  // With a stack of its own: a chain of definitions may be thousands long.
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

  /// A field or definition that is itself declared in quotes has no other spelling, and so keeps its name.
  bool quotesArray(const Token& token) const {
    if (token.kind == Token::Kind::Name || !hasArray(token.text)) return false;
    const Statement* declared = find(rates_, token.text);
    if (declared == nullptr) declared = find(definitions_, token.text);
    return declared == nullptr || declared->name.kind == Token::Kind::Name;
  }

  [[noreturn]] static void refuseCircle(const Token& name, const Statement* start,
                                        const std::vector<Pending>& path) {
    constexpr std::size_t longestShown = 200;
    std::string circle;
    for (const Pending& step : path) {
      if (circle.empty() && step.statement != start) continue;
      if (circle.size() < longestShown) circle += step.statement->name.text + " -> ";
    }
    throw errorAt(name.where, "'", name.text, "' is circular: ", circle, name.text,
                  ". Define one of them without the others.");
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
                    "nest. For div(c grad a), write diffuse(c, a).");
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

    std::vector<std::string> known = model_.fields;
    for (const auto& definition : definitions_) known.push_back(definition.first);
    known.insert(known.end(), surroundings_.arrays.begin(), surroundings_.arrays.end());
    if (token.kind == Token::Kind::Name) known.insert(known.end(), {"x", "y", "z", "t", "pi", "spacing"});
    throw errorAt(token.where, "'", name, "' is not a field, a definition or an input array. ",
                  "The nearest name is '", nearestName(name, known), "'.");
  }

  bool hasArray(const std::string& name) const {
    return std::count(surroundings_.arrays.begin(), surroundings_.arrays.end(), name) > 0;
  }

  Id startingArray(const Token& field) {
    if (!hasArray(field.text)) {
      const std::string nearest = nearestName(field.text, surroundings_.arrays);
      throw errorAt(field.where, "the field '", field.text, "' has no initial value. Add a line such as ",
                    field.text, "(0) = 1, or an input array of that name",
                    nearest.empty() ? "." : "; the nearest is '" + nearest + "'.");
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
                    " arrays, coordinates and random() calls, and this is one more.");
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
  return Resolver(text, surroundings).resolve();
}

}  // namespace kinema::equations
