// Properties of a model that follow from the form of its equations.
#pragma once

#include <optional>

#include "equations/model.h"

namespace kinema::equations {

/// Whether a rate has a threshold, a kink or a peak in a field, which a long step could pass unseen.
bool ratesSwitch(const Model& model);

/// Whether a field's initial value calls random().
bool startsAtRandom(const Model& model, int field);

/// The number k, if a field's rate is its own diffusion plus k times itself.
std::optional<double> linearRateOf(const Model& model, int field);

}  // namespace kinema::equations
