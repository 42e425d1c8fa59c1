// Checks on the numbers that users type, and the text in which defaults are suggested.
#pragma once

#include <cmath>
#include <iomanip>
#include <string>

#include "core/error.h"

namespace kinema {

inline void checkFinite(const char* property, double value) {
  if (!std::isfinite(value)) throw Error(property, " is ", value, ". Set it to a finite number.");
}

inline void checkNotNegative(const char* property, double value) {
  checkFinite(property, value);
  if (value < 0) throw Error(property, " is negative (", value, "). Set it to 0 or more.");
}

/// `value` as an enumeration whose values run from 0 to `last`.
template <class Enumeration>
Enumeration checkedChoice(const char* property, int value, int last) {
  if (value < 0 || value > last) {
    throw Error(property, " is ", value, ", which is not one of its choices. Set it between 0 and ", last,
                ".");
  }
  return static_cast<Enumeration>(value);
}

inline std::string numberSuggestion(double value) {
  return concat(std::setprecision(17), value);
}

/// Two significant digits: an estimate should not look like a measurement.
inline double roundedEstimate(double value) {
  std::istringstream text(concat(std::setprecision(2), value));
  text.imbue(std::locale::classic());
  double rounded = 0;
  return text >> rounded ? rounded : value;
}

}  // namespace kinema
