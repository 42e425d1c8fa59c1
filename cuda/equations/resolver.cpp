#include "equations/resolver.h"

#include <algorithm>
#include <set>
#include <utility>

#include "equations/advice.h"

namespace kinema::equations {
namespace {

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
    std::vector<Term*> terms;
    terms.reserve(statement.terms.size());
    for (Term& term : statement.terms) terms.push_back(&term);
    for (std::vector<Term>& part : statement.place) {
      for (Term& term : part) terms.push_back(&term);
    }
    for (Term* each : terms) {
      Term& term = *each;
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

bool isBuiltInName(const std::string& name) {
  return name == "t" || name == "x" || name == "y" || name == "z" || name == "pi" || name == "spacing";
}

}  // namespace

Resolver::Resolver(std::vector<Statement> statements, const Surroundings& surroundings)
    : statements_(std::move(statements)), surroundings_(surroundings) {
  joinLookAlikes(statements_, surroundings.arrays);
}

const Statement* Resolver::find(const Statements& statements, const std::string& name) {
  const auto found = statements.find(name);
  return found != statements.end() ? found->second : nullptr;
}

// Uses an explicit stack, not recursion: a chain of definitions may be thousands long.
Resolver::Value Resolver::valueOf(const Statement* wanted, Use use) {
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

const Statement* Resolver::statementFor(const Term& term, Use use, const std::vector<Pending>& path) const {
  if (term.kind != Term::Kind::Name || quotesArray(term.token)) return nullptr;
  const std::string& name = term.token.text;
  const Statement* found = find(definitions_, name);
  if (found == nullptr && use == Use::InitialValue && !isStartedElsewhere(name))
    found = find(initialValues_, name);
  const bool isBuiltIn = term.token.kind == Token::Kind::Name && isBuiltInName(name);
  if (found == nullptr && !isBuiltIn) found = find(outputs_, name);
  // u(0) = 2*u scales the input's array, and so does output(u) = 2*u.
  const bool isOwnStart = found == path.back().statement && (found->kind == Statement::Kind::InitialValue ||
                                                             found->kind == Statement::Kind::Output);
  const bool quotesItself = found == path.back().statement && term.token.kind != Token::Kind::Name;
  return (isOwnStart || quotesItself) && hasArray(name) ? nullptr : found;
}

/// Whether the token is a quoted name that means an input array. A field or definition that is itself
/// declared in quotes has no other spelling, so it hides an array of the same name.
bool Resolver::quotesArray(const Token& token) const {
  if (token.kind == Token::Kind::Name || !hasArray(token.text)) return false;
  const Statement* declared = find(rates_, token.text);
  if (declared == nullptr) declared = find(definitions_, token.text);
  return declared == nullptr || declared->name.kind == Token::Kind::Name;
}

void Resolver::refuseCircle(const Token& name, const Statement* start,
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

Resolver::Value Resolver::evaluate(const Term& term, Use use, std::vector<Value>& stack) {
  Graph& graph = model_.graph;
  if (term.kind == Term::Kind::Number) return {graph.number(term.token.number)};
  if (term.kind == Term::Kind::Name) return {leafNamed(term.token, use)};
  if (term.kind == Term::Kind::Random) return {random(term, use)};
  if (term.kind == Term::Kind::Noise) return {noise(term, use)};

  Node node{term.op, {none, none, none, none}, term.axis};
  Value result;
  for (int n = term.kind == Term::Kind::WholePower ? 0 : term.count - 1; n >= 0; --n) {
    node.operands[n] = stack.back().id;
    result.depth = std::max(result.depth, stack.back().depth);
    stack.pop_back();
  }
  if (term.op == Op::Mean || term.op == Op::Total) result.depth = 0;
  if (isDerivative(term.op) && ++result.depth > deepestDerivative) {
    throw errorAt(term.token.where, "'", term.token.text,
                  "' is given a derivative of a derivative, and they nest only two deep. Write laplacian(a) "
                  "for the sum of the second derivatives, and diffuse(c, a) for div(c grad a): each counts "
                  "as one. Along a line, ddx(laplacian(u)) is the third derivative.");
  }
  result.id = formula(term, node);
  return result;
}

Id Resolver::formula(const Term& term, Node node) {
  Graph& graph = model_.graph;
  const auto [a, b, c, d] = node.operands;
  const auto isTrue = [&](Id id) { return graph.apply(Op::NotEqual, id, graph.number(0)); };
  if (term.kind == Term::Kind::And || term.kind == Term::Kind::Or)
    node.operands = {isTrue(a), isTrue(b), none, none};
  if (term.kind == Term::Kind::Not) node.operands = {a, graph.number(0), none, none};
  if (term.kind == Term::Kind::Reversed) node.operands = {b, a, none, none};
  if (term.kind == Term::Kind::Clamp) node.operands = {graph.apply(Op::Max, a, b), c, none, none};
  if (term.kind == Term::Kind::Remainder) {
    const Id whole = graph.apply(Op::Multiply, b, graph.apply(Op::Floor, graph.apply(Op::Divide, a, b)));
    // Rounding must not take it out of its range.
    const Id zero = graph.number(0);
    const Id raised =
        graph.apply(Op::Max, graph.apply(Op::Subtract, a, whole), graph.apply(Op::Min, b, zero));
    return graph.apply(Op::Min, raised, graph.apply(Op::Max, b, zero));
  }
  if (term.kind == Term::Kind::Sign) {
    // Where neither test holds, a is 0 or NaN, and is its own sign.
    const Id zero = graph.number(0);
    const Id unlessPositive = graph.apply(Op::If, graph.apply(Op::Less, a, zero), graph.number(-1),
                                          graph.apply(Op::Multiply, zero, a));
    return graph.apply(Op::If, graph.apply(Op::Less, zero, a), graph.number(1), unlessPositive);
  }
  if (term.kind == Term::Kind::WholePower) {
    const Id first = term.count == 2 ? a : graph.apply(Op::Multiply, a, a);
    node.operands = {first, term.count == 4 ? first : a, none, none};
  }
  return graph.add(node);
}

Id Resolver::random(const Term& term, Use use) {
  if (use == Use::Rate || use == Use::Output) {
    throw errorAt(term.token.where, "random() belongs in initial values. For a fixed random map, ",
                  "add a field with m' = 0 and m(0) = random().",
                  use == Use::Rate ? " For a random forcing, write noise()." : "");
  }
  return input({Input::Kind::Random, "", randomCalls_++}, term.token);
}

Id Resolver::noise(const Term& term, Use use) {
  if (use == Use::InitialValue || use == Use::Output) {
    throw errorAt(term.token.where, "noise() has no value at one moment, so it belongs in rates. ",
                  use == Use::Output ? "To see its effect, add a field with w' = noise() and w(0) = 0."
                                     : "For a random start, write random().");
  }
  return input({Input::Kind::Noise, "", noiseCalls_++}, term.token);
}

Id Resolver::leafNamed(const Token& token, Use use) {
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
  known.declared.insert(known.declared.end(), otherNames_.begin(), otherNames_.end());
  for (const auto& definition : definitions_) known.declared.push_back(definition.first);
  for (const auto& output : outputs_) known.declared.push_back(output.first);
  throw errorAt(token.where, "'", name, "' is not a field, a definition or an input array. ",
                adviceOnName(token, known));
}

bool Resolver::hasArray(const std::string& name) const {
  return std::count(surroundings_.arrays.begin(), surroundings_.arrays.end(), name) > 0;
}

bool Resolver::isStartedElsewhere(const std::string& field) const {
  return std::count(surroundings_.started.begin(), surroundings_.started.end(), field) > 0;
}

Id Resolver::startingArray(const Token& field) {
  if (isStartedElsewhere(field.text)) return input({Input::Kind::Start, field.text}, field);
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

Id Resolver::input(const Input& wanted, const Token& token) {
  std::vector<Input>& inputs = model_.inputs;
  const auto index = std::find_if(inputs.begin(), inputs.end(),
                                  [&](const Input& known) {
                                    return known.kind == wanted.kind && known.name == wanted.name &&
                                           known.index == wanted.index;
                                  }) -
                     inputs.begin();
  if (index == mostInputs) {
    throw errorAt(token.where, "a model may read ", mostInputs,
                  " arrays, coordinates and calls of random() or noise(), and this is one more. Combine some "
                  "arrays with "
                  "Calculator, or give one random() a name and use that.");
  }
  if (index == int(inputs.size())) inputs.push_back(wanted);
  inputs[index].startsAField = wanted.kind == Input::Kind::Array && find(rates_, wanted.name) != nullptr;
  return model_.graph.leaf(Op::Input, int(index));
}

}  // namespace kinema::equations
