// Advice for the error messages about typed equations: how to write what could not be parsed. It suggests a
// spelling only where the text gives a reason to.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "equations/tokens.h"

namespace kinema::equations {

struct Vocabulary {
  std::vector<std::string> declared;  ///< fields and definitions
  std::vector<std::string> arrays;
  std::vector<std::string> functions;
};

/// The name as it must be typed: in quotes, unless it is a plain name.
std::string spelled(const std::string& name);

/// The candidate that differs from `name` only by letter case or a typo; empty if none does.
std::string nearestName(const std::string& name, const std::vector<std::string>& candidates);

// Each function below returns whole sentences. A token passed by pointer must lie in the array of its line's
// tokens, since its neighbours are read too.

/// For the first character of `text`, with which no token can begin. May be empty.
std::string adviceOnCharacter(std::string_view text);
/// For a name that is not defined.
std::string adviceOnName(const Token& name, const Vocabulary& known);
/// For a name that is followed by '(' and is no function.
std::string adviceOnCall(const Token* name, const Vocabulary& known);
/// For a token where a value should begin. May be empty.
std::string adviceOnMissingValue(const Token& found);
/// For a token that follows a value on the right of '=', and is no operator. May be empty.
std::string adviceOnMissingOperator(const Token* found, const Vocabulary& known);
/// For a comma between two numbers.
std::string adviceOnDecimalComma(const Token* comma);

}  // namespace kinema::equations
