// Whether a model's numbers, and what it computes from them, fit in a float.
#pragma once

#include "equations/model.h"

namespace kinema::equations {

/// Between these magnitudes a float has full precision, with room for its rounding errors below and its
/// multiples above.
inline constexpr double smallestSafeFloat = 1e-31;
inline constexpr double largestSafeFloat = 1e34;

bool isSafeFloat(double value);

/// Why a float cannot hold the model's own numbers, worded to follow "because"; empty if it can.
std::string whyNumbersNeedDouble(const Model& model);

/// Values for everything that a model reads.
struct Probe {
  std::vector<double> fields;
  std::vector<double> inputs;
  double time = 0;
  double spacing = 1;
};

/// How much each root changes if every result on the way to it underflows and overflows as a float does.
std::vector<double> lostToFloatRange(const Model& model, const std::vector<Id>& roots, const Probe& probe);

}  // namespace kinema::equations
