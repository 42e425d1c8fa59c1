// Cuts typed text into tokens, forgiving what word processors and web pages put into it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/error.h"

namespace kinema::equations {

/// Both count from 1, and columns count characters, not bytes.
struct Position {
  int line = 1;
  int column = 1;
};

template <class... Parts>
Error errorAt(const Position& where, const Parts&... parts) {
  return Error("Equations, line ", where.line, ", column ", where.column, ": ", parts...);
}

struct Token {
  enum class Kind { Number, Name, QuotedName, Symbol, EndOfLine };

  Kind kind = Kind::EndOfLine;
  std::string text;  ///< a symbol's is its plain ASCII form
  Position where;
  double number = 0;
  /// A comma with a digit hard against each side.
  bool mayBeDecimalComma = false;
};

/// The last token ends a line. Throws Error.
std::vector<Token> tokenize(std::string_view text);

}  // namespace kinema::equations
