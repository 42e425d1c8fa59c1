// What the form of a model's equations shows, whatever their numbers.
#pragma once

#include "equations/model.h"

namespace kinema::equations {

/// Whether a rate has a threshold or a kink in a field.
bool ratesSwitch(const Model& model);

/// Whether a field's rate is its own diffusion and nothing else, so that it makes no new extreme.
bool onlyDiffuses(const Model& model, int field);

}  // namespace kinema::equations
