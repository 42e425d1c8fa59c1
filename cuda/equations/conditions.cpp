#include "equations/conditions.h"

#include <algorithm>
#include <list>

#include "equations/advice.h"
#include "equations/analysis/linear_form.h"
#include "equations/parameters.h"
#include "equations/resolver.h"

namespace kinema::equations {
namespace {

using Kind = Statement::Kind;

class ConditionsResolver final : Resolver {
public:
  ConditionsResolver(std::vector<Statement> statements, const Surroundings& surroundings)
      : Resolver(std::move(statements), surroundings) {
    otherNames_.assign(placeNames.begin(), placeNames.end());
    otherNames_.insert(otherNames_.end(), surroundings.patches.begin(), surroundings.patches.end());
  }

  Conditions resolve() {
    declare();
    for (const Statement& statement : statements_) {
      if (statement.kind >= Kind::HeldValue) result_.lines.push_back(lineOf(statement));
    }
    for (const std::string& field : result_.fields) {
      const Statement* start = find(initialValues_, field);
      result_.initialValues.push_back(start != nullptr ? valueOf(start, Use::InitialValue).id : none);
      if (start != nullptr) requireNoPlace(result_.initialValues.back(), start->name.where);
    }
    for (const auto& [name, statement] : definitions_) {
      if (values_.count({statement, Use::Rate}) + values_.count({statement, Use::InitialValue}) > 0) continue;
      if (hasArray(name)) refuseBareValue(statement->name);
      valueOf(statement, Use::CheckOnly);
    }
    result_.graph = std::move(model_.graph);
    result_.inputs = std::move(model_.inputs);
    markUses();
    return std::move(result_);
  }

private:
  [[noreturn]] static void refuseBareValue(const Token& name) {
    const std::string field = spelled(name.text);
    throw errorAt(name.where, "this does not say where '", name.text, "' has that value. Write ", field,
                  " = 1 on XMin, ", field, " = 1 in x < 0.5, or ", field, "(0) = 1 for the start.");
  }

  static void refuseEquations(const Statement& statement) {
    const Token& name = statement.name;
    if (statement.kind == Kind::Rate) {
      throw errorAt(name.where,
                    "a rate of change belongs in Reaction Diffusion's Equations. Here, write source(",
                    spelled(name.text), ") = ...");
    }
    std::vector<const std::vector<Term>*> parts{&statement.terms};
    for (const std::vector<Term>& part : statement.place) parts.push_back(&part);
    for (const std::vector<Term>* part : parts) {
      for (const Term& term : *part) {
        if (isFormula(term.op) || term.op == Op::Number) continue;
        throw errorAt(term.token.where, "'", term.token.text, "' belongs in Reaction Diffusion's Equations. ",
                      "Here, read an input array that holds its values, or give a gradient as a flux.");
      }
    }
  }

  void declare() {
    for (const Statement& statement : statements_) {
      refuseEquations(statement);
      const Token& name = statement.name;
      if (statement.kind <= Kind::InitialValue) {
        Statements& known = statement.kind == Kind::Definition ? definitions_ : initialValues_;
        if (const Statement* earlier = find(known, name.text)) {
          throw errorAt(name.where, "'", name.text, "' is already given on line ", earlier->name.where.line,
                        ". Remove one of the two.");
        }
        known[name.text] = &statement;
      }
      if (statement.kind == Kind::Definition || !rates_.try_emplace(name.text, &statement).second) continue;
      if (result_.fields.size() == mostFields)
        throw errorAt(name.where, "Conditions may name ", mostFields,
                      " fields, and this is one more. Remove one.");
      result_.fields.push_back(name.text);
      result_.firstMentions.push_back(name.where);
    }
    model_.fields = result_.fields;
    for (const std::string& field : surroundings_.evolved) {
      if (rates_.count(field) > 0) continue;
      model_.fields.push_back(field);
      rates_[field] = &expressions_.emplace_back(Statement{Kind::Rate, {Token::Kind::Name, field, {}}, {}});
    }
    for (const auto& [name, statement] : definitions_) {
      if (rates_.count(name) > 0) refuseBareValue(statement->name);
    }
  }

  Id leafNamed(const Token& token, Use use) override {
    const auto place = std::find(otherNames_.begin(), otherNames_.end(), token.text) - otherNames_.begin();
    const bool isQuoted = token.kind == Token::Kind::QuotedName;
    const bool isOtherName =
        rates_.count(token.text) > 0 || (hasArray(token.text) && (isQuoted || !isOnBoundary_));
    if (place < std::ptrdiff_t(otherNames_.size()) && !isOtherName)
      return input({Input::Kind::Place, "", int(place)}, token);
    if (isQuoted && isOnBoundary_ && !isOtherName) {
      std::string patches;
      for (const std::string& patch : surroundings_.patches) patches += (patches.empty() ? "" : ", ") + patch;
      throw errorAt(token.where, "the input has no patch and no array named '", token.text,
                    "'. Its patches are ", patches, ".");
    }
    if (use == Use::InitialValue && rates_.count(token.text) > 0 && !hasArray(token.text)) {
      throw errorAt(token.where, "'", token.text, "' is no input array, so it has no value here. ",
                    "Use a number, x, y, z or an input array.");
    }
    return Resolver::leafNamed(token, use);
  }

  Id expressionOf(const Statement& line, const std::vector<Term>& terms) {
    return valueOf(&expressions_.emplace_back(Statement{line.kind, line.name, terms}), Use::Rate).id;
  }

  /// The first leaf under `root` that `accept` takes, or null.
  template <class Accept>
  const Node* findLeaf(Id root, const Accept& accept) const {
    const std::vector<bool> needed = model_.graph.neededBy({root});
    for (Id id = 0; id <= root; ++id) {
      if (needed[id] && accept(model_.graph[id])) return &model_.graph[id];
    }
    return nullptr;
  }

  void requireNoPlace(Id root, const Position& where) const {
    const Node* place = findLeaf(root, [&](const Node& node) {
      return node.op == Op::Input && model_.inputs[node.index].kind == Input::Kind::Place;
    });
    if (place == nullptr) return;
    throw errorAt(
        where, otherNames_[model_.inputs[place->index].index],
        " is a part of the boundary, so it belongs after on. After in, write a test such as x < 0.5.");
  }

  /// `own` is the field that `root` may read, or -1.
  void requireNoOtherField(Id root, int own, const Position& where, const char* part) const {
    const Node* other =
        findLeaf(root, [&](const Node& node) { return node.op == Op::Field && node.index != own; });
    if (other == nullptr) return;
    const std::string& name = model_.fields[other->index];
    throw errorAt(
        where, part, " cannot depend on the field '", name, "'. ",
        own >= 0 ? "Couple fields in Reaction Diffusion's Equations" : "Use x, y, z, t and input arrays",
        hasArray(name) ? ", or write \"" + name + "\" for the input's array." : ".");
  }

  Condition lineOf(const Statement& statement) {
    Condition line{statement.kind, statement.extent, result_.indexOf(statement.name.text)};
    line.where = statement.terms.front().token.where;
    line.placeBegins = statement.placeBegins;
    const Id value = expressionOf(statement, statement.terms);
    const bool isHeld = line.kind == Kind::HeldValue;
    requireNoOtherField(value, isHeld ? -1 : line.field, line.where,
                        isHeld ? "a held value" : "this condition");
    if (line.extent != Extent::On) requireNoPlace(value, line.where);
    const LinearForm form = forms_.of(value);
    if (!form.isLinear) {
      const std::string field = spelled(statement.name.text);
      throw errorAt(line.where, "this condition is not linear in '", statement.name.text,
                    "'. Write it as a + b*", field, ", as in 100*(20 - ", field, ")",
                    line.kind == Kind::Source ? ", or put it in Reaction Diffusion's Equations." : ".");
    }
    line.constant = form.constant == none ? model_.graph.number(0) : form.constant;
    line.slope = form.slope;

    for (std::size_t n = 0; n < statement.place.size(); ++n) {
      isOnBoundary_ = line.extent == Extent::On;
      const Id place = expressionOf(statement, statement.place[n]);
      isOnBoundary_ = false;
      requireNoOtherField(place, -1, line.placeBegins, "a place");
      if (line.extent != Extent::On) requireNoPlace(place, line.placeBegins);
      if (line.extent != Extent::At) {
        line.place = place;
      } else if (model_.graph[place].op == Op::Number) {
        line.point[n] = model_.graph[place].number;
      } else {
        throw errorAt(line.placeBegins, "a point's coordinates must be numbers. ",
                      "For a source that moves, write a region, as in (x - t)^2 + y^2 < 0.01, after in.");
      }
    }
    return line;
  }

  void markUses() {
    const auto mark = [&](const std::vector<Id>& roots, bool Input::*use) {
      const std::vector<bool> needed = result_.graph.neededBy(roots);
      for (Id id = 0; id < result_.graph.size(); ++id) {
        if (needed[id] && result_.graph[id].op == Op::Input)
          result_.inputs[result_.graph[id].index].*use = true;
      }
    };
    mark(result_.rootsOfLines(), &Input::inRates);
    mark(result_.initialValues, &Input::inInitialValues);
  }

  std::list<Statement> expressions_;
  LinearForms forms_{model_.graph, [this](Id id) {
                       return model_.graph[id].op == Op::Field ? model_.graph.number(1) : none;
                     }};
  bool isOnBoundary_ = false;
  Conditions result_;
};

}  // namespace

int Conditions::indexOf(const std::string& field) const {
  const auto found = std::find(fields.begin(), fields.end(), field);
  return found != fields.end() ? int(found - fields.begin()) : -1;
}

Conditions::Reads Conditions::readBy(const std::vector<Id>& roots) const {
  const std::vector<bool> needed = graph.neededBy(roots);
  Reads reads;
  for (Id id = 0; id < graph.size(); ++id) {
    reads.time |= needed[id] && graph[id].op == Op::Time;
    if (!needed[id] || graph[id].op != Op::Input) continue;
    const Input& input = inputs[graph[id].index];
    reads.position |= input.kind == Input::Kind::Coordinate;
    reads.arrays |= input.kind == Input::Kind::Array;
    if (input.kind == Input::Kind::Place) reads.places |= std::uint64_t(1) << std::min(input.index, 63);
  }
  return reads;
}

Conditions::Reads Conditions::comparedWithTime() const {
  const std::vector<bool> needed = graph.neededBy(rootsOfLines());
  std::vector<bool> runsWithTime(graph.size());  // and does not just switch
  std::vector<Id> tests;
  for (Id id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    runsWithTime[id] = node.op == Op::Time ||
                       std::any_of(node.operands.begin(), node.operands.end(),
                                   [&](Id operand) { return operand != none && runsWithTime[operand]; });
    if (node.op != Op::Less && node.op != Op::LessOrEqual) continue;
    if (runsWithTime[id] && needed[id]) tests.push_back(id);
    runsWithTime[id] = false;
  }
  return readBy(tests);
}

bool Conditions::makesPlumes() const {
  const Reads reads = readByLines();
  return reads.time || reads.position || reads.arrays ||
         std::any_of(lines.begin(), lines.end(), [&](const Condition& line) {
           const Node& constant = graph[line.constant];
           const bool onlyDecays =
               line.extent == Extent::Everywhere && constant.op == Op::Number && constant.number == 0;
           return line.kind != Statement::Kind::HeldValue && !onlyDecays;
         });
}

std::vector<Id> Conditions::rootsOfLines() const {
  std::vector<Id> roots;
  for (const Condition& line : lines) roots.insert(roots.end(), {line.constant, line.slope, line.place});
  roots.erase(std::remove(roots.begin(), roots.end(), none), roots.end());
  return roots;
}

std::vector<std::string> Conditions::arraysOfLines() const {
  std::vector<std::string> names;
  for (const Input& input : inputs) {
    if (input.kind == Input::Kind::Array && input.inRates) names.push_back(input.name);
  }
  return names;
}

Conditions parseConditions(std::string_view text, const Surroundings& surroundings) {
  Syntax syntax = parseSyntax(text, surroundings.arrays, Dialect::Conditions);
  applyParameters(syntax.statements, surroundings, Dialect::Conditions);
  Conditions conditions = ConditionsResolver(std::move(syntax.statements), surroundings).resolve();
  conditions.warning = syntax.warning;
  return conditions;
}

std::vector<std::string> fieldsStartedBy(std::string_view text, const Surroundings& surroundings) {
  std::vector<std::string> fields;
  for (const Statement& statement : parseSyntax(text, surroundings.arrays, Dialect::Conditions).statements) {
    if (statement.kind == Kind::InitialValue) fields.push_back(statement.name.text);
  }
  return fields;
}

}  // namespace kinema::equations
