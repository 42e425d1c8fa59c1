// Checks on the numbers that users type, and the text in which defaults are suggested.
#pragma once

#include <cmath>
#include <iomanip>
#include <string>
#include <vector>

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

/// Expands Diffusivity to one value for each of `count` of these `things`.
inline std::vector<double> diffusivityOfEach(const std::vector<double>& values, std::size_t count,
                                             const char* things) {
  if (values.size() != 1 && values.size() != count)
    throw Error("Diffusivity has ", values.size(), " values for ", count, " ", things,
                ". Give one value, or one for each.");
  for (const double value : values) checkNotNegative("Diffusivity", value);
  return values.size() == 1 ? std::vector(count, values.front()) : values;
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
