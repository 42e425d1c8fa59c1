// Numbers that overrule the constants of typed texts.
#pragma once

#include "equations/model.h"
#include "equations/syntax.h"

namespace kinema::equations {

/// A definition that comes to a number, or a name that a text uses and leaves to Parameters.
struct Constant {
  Token name;  ///< where it is defined, or else first used
  bool isDefined = true;
  /// It is undefined and comes only after `on`, where the input may have a patch of that name.
  bool mayBePatch = false;
  double value = 0;  ///< with the parameters in force; NaN if it needs one that is not given
};

/// Rows of a name and a number, as they were typed.
using ParameterRows = std::vector<std::pair<std::string, std::string>>;

/// Skips blank rows. Throws Error.
std::vector<Parameter> parseParameters(const ParameterRows& rows);

/// The spelling in which a parameter's name is compared with a constant's.
std::string parameterKey(std::string_view name);

/// Those of Equations, then those of Conditions. Throws Error if a text does not parse.
std::vector<Constant> constantsOf(std::string_view equations, std::string_view conditions,
                                  const Surroundings& surroundings);

/// Throws Error if one of the surroundings' parameters is a constant of neither text.
void requireKnownParameters(std::string_view equations, std::string_view conditions,
                            const Surroundings& surroundings);

/// Defines each constant that has a parameter as that one number. No other statement changes, so neither does
/// the compiled program: u^n stays a power when n is 2.
void applyParameters(std::vector<Statement>& statements, const Surroundings& surroundings, Dialect dialect);

}  // namespace kinema::equations
