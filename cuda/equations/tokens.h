// Cuts typed text into tokens, forgiving what word processors and web pages put into it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"

namespace kinema::equations {

/// The line and the column count from 1, and columns count characters, not bytes.
struct Position {
  int line = 1;
  int column = 1;
  const char* property = "Equations";  ///< the text that it is in
};

template <class... Parts>
std::string messageAt(const Position& where, const Parts&... parts) {
  return concat(where.property, ", line ", where.line, ", column ", where.column, ": ", parts...);
}

template <class... Parts>
Error errorAt(const Position& where, const Parts&... parts) {
  return Error("", messageAt(where, parts...));
}

struct Token {
  enum class Kind { Number, Name, QuotedName, Symbol, EndOfLine };

  Kind kind = Kind::EndOfLine;
  std::string text;  ///< a symbol's canonical spelling; for EndOfLine, empty or a semicolon
  Position where;
  double number = 0;
  /// A comma or a raised dot between two numbers, with no spaces.
  bool mayBeDecimalMark = false;
  /// Part of a superscript, which is read as ^ and a number.
  bool isRaised = false;

  bool is(std::string_view symbol) const { return kind == Kind::Symbol && text == symbol; }
};

/// The last token ends a line. Throws Error.
std::vector<Token> tokenize(std::string_view text, const char* property = "Equations");

/// Whether a name can be written without quotes.
bool isPlainName(std::string_view name);

/// Gives one code point to the letters that Unicode has twice: the micro sign becomes mu, and so on.
std::string withoutLookAlikes(std::string name);

std::size_t countCharacters(std::string_view text);

}  // namespace kinema::equations
