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
    Noise,
    Operation,  ///< `op` of the `count` values before it
    Reversed,   ///< the same, with two values exchanged
    Clamp,
    Remainder,
    Sign,
    And,
    Or,
    Not,
    WholePower  ///< the value before it, to the power `count`
  };

  Kind kind = Kind::Number;
  Token token;
  Op op = Op::Number;
  int count = 0;
  int axis = 0;
};

/// Conditions share the equations' expressions, and have statements of their own. A potential has only
/// definitions.
enum class Dialect { Equations, Conditions, Potential };

/// Where a condition applies: the word that comes before its place.
enum class Extent { Everywhere, On, In, At };

struct Statement {
  enum class Kind { Definition, Rate, InitialValue, Output, HeldValue, Flux, Source };

  Kind kind = Kind::Definition;
  Token name;
  std::vector<Term> terms;
  Extent extent = Extent::Everywhere;
  Position placeBegins{};
  /// One expression, or after `at` one for each coordinate.
  std::vector<std::vector<Term>> place{};
};

struct Syntax {
  std::vector<Statement> statements;
  /// About the first ambiguous spelling; empty if there is none.
  std::string warning;
};

/// Throws an Error that gives the line and the column. The input's `arrays` only improve its advice.
Syntax parseSyntax(std::string_view text, const std::vector<std::string>& arrays,
                   Dialect dialect = Dialect::Equations);

std::vector<std::string> functionNames();

}  // namespace kinema::equations
