// Turns the names in parsed statements into a graph. Equations and Conditions each say what their statements
// mean.
#pragma once

#include <map>

#include "equations/model.h"
#include "equations/syntax.h"

namespace kinema::equations {

inline constexpr int deepestDerivative = 2;

class Resolver {
protected:
  /// A definition is resolved once for each use, since inside an initial value a field's name means that
  /// field's initial value.
  enum class Use { Rate, InitialValue, Output, CheckOnly };

  struct Value {
    Id id = none;
    int depth = 0;  ///< of its nested derivatives
  };

  using Statements = std::map<std::string, const Statement*>;

  Resolver(std::vector<Statement> statements, const Surroundings& surroundings);
  virtual ~Resolver() = default;

  static const Statement* find(const Statements& statements, const std::string& name);
  /// `wanted` must outlive the resolver.
  Value valueOf(const Statement* wanted, Use use);
  virtual Id leafNamed(const Token& token, Use use);
  bool hasArray(const std::string& name) const;
  bool isStartedElsewhere(const std::string& field) const;
  Id startingArray(const Token& field);
  Id input(const Input& wanted, const Token& token);

  std::vector<Statement> statements_;
  const Surroundings& surroundings_;
  Statements definitions_;
  Statements rates_;  ///< for each field, the statement that makes it one
  Statements initialValues_;
  Statements outputs_;
  std::vector<std::string> otherNames_;                       ///< that a misspelt name may have meant
  std::map<std::pair<const Statement*, Use>, Value> values_;  ///< without an id while it is pending
  Model model_;

private:
  /// A statement that is part-way through its terms.
  struct Pending {
    const Statement* statement;
    std::size_t done = 0;
    std::vector<Value> stack{};
  };

  const Statement* statementFor(const Term& term, Use use, const std::vector<Pending>& path) const;
  bool quotesArray(const Token& token) const;
  [[noreturn]] void refuseCircle(const Token& name, const Statement* start,
                                 const std::vector<Pending>& path) const;
  Value evaluate(const Term& term, Use use, std::vector<Value>& stack);
  Id formula(const Term& term, Node node);
  Id random(const Term& term, Use use);
  Id noise(const Term& term, Use use);

  int randomCalls_ = 0;
  int noiseCalls_ = 0;
};

}  // namespace kinema::equations
