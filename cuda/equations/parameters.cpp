#include "equations/parameters.h"

#include <algorithm>
#include <limits>
#include <set>

#include "equations/advice.h"
#include "equations/conditions.h"
#include "equations/resolver.h"

namespace kinema::equations {
namespace {

using Kind = Statement::Kind;
using Names = std::vector<std::string>;

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
constexpr const char* onPairs = R"(Give a name and then its number, as in ["F", "0.04", "k", "0.06"].)";

std::string_view trimmed(std::string_view text) {
  constexpr const char* spaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

std::string_view bareName(std::string_view name) {
  name = trimmed(name);
  const bool isQuoted = name.size() > 2 && name.front() == '"' && name.back() == '"';
  return isQuoted ? name.substr(1, name.size() - 2) : name;
}

/// Reads a number as the texts do, so that a pasted minus sign is understood and the locale does not count.
double numberFor(std::string_view name, std::string_view typed) {
  const auto refusal = [&](const std::string& advice) {
    return Error("Parameters gives '", name, "' the value '", typed, "', which is not a finite number. ",
                 advice);
  };
  const std::string onNumbers = "Write a number such as 0.04 or -1e-3; a formula belongs in the text.";
  std::vector<Token> tokens;
  try {
    tokens = tokenize(typed);
  } catch (const Error&) {
    throw refusal(onNumbers);
  }
  const Token* number = &tokens[tokens[0].is("-") || tokens[0].is("+") ? 1 : 0];
  if (number->kind == Token::Kind::Name) throw refusal(onPairs);
  if (number->kind != Token::Kind::Number) throw refusal(onNumbers);
  if (number[1].mayBeDecimalMark) throw refusal(adviceOnDecimalComma(number + 1));
  if (number + 1 != &tokens.back()) throw refusal(onNumbers);
  return tokens[0].is("-") ? -number->number : number->number;
}

template <class Words>
bool has(const Words& names, const std::string& key) {
  return std::any_of(names.begin(), names.end(),
                     [&](const auto& name) { return withoutLookAlikes(name) == key; });
}

bool isBuiltIn(const std::string& key) {
  return has(std::array{"x", "y", "z", "t", "pi", "π", "spacing"}, key);
}

/// Finds a text's constants by resolving its definitions, since the graph folds what is constant.
class ConstantFinder final : Resolver {
public:
  ConstantFinder(std::vector<Statement> statements, const Surroundings& surroundings, Dialect dialect)
      : Resolver(std::move(statements), surroundings), inConditions_(dialect == Dialect::Conditions) {
    for (const Statement& statement : statements_) {
      declared_.insert(withoutLookAlikes(statement.name.text));
      if (statement.kind == Kind::Definition) definitions_.try_emplace(statement.name.text, &statement);
    }
  }

  std::vector<Constant> constants() {
    std::vector<Constant> found;
    for (const Statement& statement : statements_) {
      if (statement.kind != Kind::Definition) continue;
      const Node node = model_.graph[valueOf(&statement, Use::CheckOnly).id];
      if (node.op == Op::Number) found.push_back({statement.name, true, false, node.number});
    }
    std::map<std::string, std::size_t> undefined;
    const auto addUndefined = [&](const std::vector<Term>& terms, bool mayBePatch) {
      for (const Term& term : terms) {
        if (term.kind != Term::Kind::Name || !isUndefined(term.token)) continue;
        const auto [entry, isNew] = undefined.try_emplace(withoutLookAlikes(term.token.text), found.size());
        if (isNew) found.push_back({term.token, false, true, unknown});
        found[entry->second].mayBePatch &= mayBePatch;
      }
    };
    for (const Statement& statement : statements_) {
      addUndefined(statement.terms, false);
      for (const std::vector<Term>& part : statement.place)
        addUndefined(part, statement.extent == Extent::On);
    }
    return found;
  }

private:
  bool isUndefined(const Token& token) const {
    const std::string key = withoutLookAlikes(token.text);
    const bool isPlace = inConditions_ && (has(placeNames, key) || has(surroundings_.patches, key));
    return token.kind == Token::Kind::Name && declared_.count(key) == 0 && !isBuiltIn(key) && !isPlace &&
           !has(surroundings_.arrays, key) && !has(surroundings_.evolved, key);
  }

  Id leafNamed(const Token& token, Use use) override {
    if (isUndefined(token)) return model_.graph.number(unknown);
    const bool isOwnName = declared_.count(withoutLookAlikes(token.text)) > 0;
    if (token.kind == Token::Kind::Name && isBuiltIn(token.text) && !isOwnName)
      return Resolver::leafNamed(token, use);
    return model_.graph.leaf(Op::Time);  // stands for anything that varies
  }

  bool inConditions_;
  std::set<std::string> declared_;
};

/// Both texts, parsed.
struct Texts {
  Texts(std::string_view equationsText, std::string_view conditionsText, Surroundings given)
      : equations(parseSyntax(equationsText, given.arrays).statements),
        conditions(parseSyntax(conditionsText, given.arrays, Dialect::Conditions).statements),
        surroundings(std::move(given)) {
    for (const Statement& statement : equations) {
      if (statement.kind == Kind::Rate) surroundings.evolved.push_back(statement.name.text);
    }
  }

  std::vector<Statement> equations;
  std::vector<Statement> conditions;
  Surroundings surroundings;
};

/// Why `key` cannot be a parameter, if the name has another meaning.
std::string otherMeaning(const std::string& key, const Texts& texts) {
  const std::string name = spelled(key);
  if (has(texts.surroundings.evolved, key))
    return concat("is a field. To vary its start, write ", name, "(0) = start, and set start.");
  for (const std::vector<Statement>* statements : {&texts.equations, &texts.conditions}) {
    for (const Statement& statement : *statements) {
      if (withoutLookAlikes(statement.name.text) != key) continue;
      return concat("varies, by line ", statement.name.where.line, " of ", statement.name.where.property,
                    ". Give the number in it a name of its own, and set that.");
    }
  }
  if (isBuiltIn(key)) return "is built in. Use a name of your own in the text, and set that.";
  if (has(texts.surroundings.arrays, key))
    return concat("is an input array. To use a number in its place, add ", name, " = 1 to the text.");
  return "";
}

std::string adviceOnUnknown(const std::string& name, const Names& known) {
  if (known.empty()) return "They have no constants. Remove it, or use that name in the text.";
  std::string list;
  for (const std::string& each : known) list += (list.empty() ? "" : ", ") + spelled(each);
  const std::string nearest = nearestName(name, known);
  return concat("The constants are ", list, ". ",
                nearest.empty() ? "Set one of those, or remove it." : "The nearest is '" + nearest + "'.");
}

const Parameter* parameterFor(const Token& name, const Surroundings& surroundings) {
  const std::string key = withoutLookAlikes(name.text);
  for (const Parameter& parameter : surroundings.parameters) {
    if (withoutLookAlikes(parameter.name) == key) return &parameter;
  }
  return nullptr;
}

void addConstants(std::vector<Statement> statements, const Surroundings& surroundings, Dialect dialect,
                  std::vector<Constant>& all) {
  std::vector<Constant> constants = ConstantFinder(statements, surroundings, dialect).constants();
  applyParameters(statements, surroundings, dialect);
  std::map<std::string, double> values;
  for (const Constant& set : ConstantFinder(std::move(statements), surroundings, dialect).constants())
    values.try_emplace(set.name.text, set.value);
  for (Constant& constant : constants) {
    if (values.count(constant.name.text) > 0) constant.value = values.at(constant.name.text);
    all.push_back(std::move(constant));
  }
}

std::vector<Constant> constantsOf(const Texts& texts) {
  std::vector<Constant> constants;
  addConstants(texts.equations, texts.surroundings, Dialect::Equations, constants);
  addConstants(texts.conditions, texts.surroundings, Dialect::Conditions, constants);
  return constants;
}

}  // namespace

std::string parameterKey(std::string_view name) {
  return withoutLookAlikes(std::string(bareName(name)));
}

std::vector<Parameter> parseParameters(const ParameterRows& rows) {
  std::vector<Parameter> parameters;
  std::set<std::string> keys;
  for (const auto& [typedName, typedValue] : rows) {
    const std::string_view name = bareName(typedName);
    const std::string_view value = trimmed(typedValue);
    if (name.empty() && value.empty()) continue;
    if (name.empty()) throw Error("Parameters has the value '", value, "' with no name. ", onPairs);
    if (value.empty()) throw Error("Parameters has no value for '", name, "'. ", onPairs);
    parameters.push_back({std::string(name), numberFor(name, value)});
    if (!keys.insert(parameterKey(name)).second)
      throw Error("Parameters has '", name, "' twice. Remove one of the two.");
  }
  return parameters;
}

std::vector<Constant> constantsOf(std::string_view equations, std::string_view conditions,
                                  const Surroundings& surroundings) {
  return constantsOf(Texts(equations, conditions, surroundings));
}

void requireKnownParameters(std::string_view equations, std::string_view conditions,
                            const Surroundings& surroundings) {
  if (surroundings.parameters.empty()) return;
  const Texts texts(equations, conditions, surroundings);
  Names known;
  std::set<std::string> keys;
  for (const Constant& constant : constantsOf(texts)) {
    if (keys.insert(withoutLookAlikes(constant.name.text)).second) known.push_back(constant.name.text);
  }
  for (const Parameter& parameter : surroundings.parameters) {
    const std::string key = withoutLookAlikes(parameter.name);
    if (keys.count(key) > 0) continue;
    const std::string meaning = otherMeaning(key, texts);
    throw Error("Parameters sets '", parameter.name, "', which ",
                !meaning.empty()
                    ? "is no constant: it " + meaning
                    : "neither the equations nor Conditions use. " + adviceOnUnknown(parameter.name, known));
  }
}

void applyParameters(std::vector<Statement>& statements, const Surroundings& surroundings, Dialect dialect) {
  if (surroundings.parameters.empty()) return;
  for (const Constant& constant : ConstantFinder(statements, surroundings, dialect).constants()) {
    const Parameter* parameter = parameterFor(constant.name, surroundings);
    if (parameter == nullptr) continue;
    const Position& where = constant.name.where;
    const Term number{Term::Kind::Number,
                      {Token::Kind::Number, concat(parameter->value), where, parameter->value}};
    if (!constant.isDefined) statements.push_back({Kind::Definition, constant.name, {}});
    const auto defines = [&](const Statement& statement) {
      return statement.name.where.line == where.line && statement.name.where.column == where.column;
    };
    std::find_if(statements.begin(), statements.end(), defines)->terms = {number};
  }
}

}  // namespace kinema::equations
