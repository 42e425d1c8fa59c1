// The grammar of typed equations. It knows the functions, but not what any other name means.
#pragma once

#include "equations/operations.h"
#include "equations/tokens.h"

namespace kinema::equations {

inline constexpr std::size_t longestText = 64U << 10U;
inline constexpr int deepestNesting = 200;

/// One item of an expression in postfix order.
struct Term {
  enum class Kind {
    Number,
    Name,
    Random,
    Operation,  ///< `op` of the `count` values before it
    Reversed,   ///< the same, with two values exchanged
    Clamp,
    WholePower  ///< the value before it, to the power `count`
  };

  Kind kind = Kind::Number;
  Token token;
  Op op = Op::Number;
  int count = 0;
  int axis = 0;
};

struct Statement {
  enum class Kind { Definition, Rate, InitialValue };

  Kind kind = Kind::Definition;
  Token name;
  std::vector<Term> terms;
};

/// Throws an Error that gives the line and the column.
std::vector<Statement> parseStatements(std::string_view text);

/// The candidate that takes the fewest edits to reach; empty if there are none.
std::string nearestName(const std::string& name, const std::vector<std::string>& candidates);

}  // namespace kinema::equations
