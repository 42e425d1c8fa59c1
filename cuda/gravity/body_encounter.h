// Which bodies to blame when a run breaks down.
#pragma once

#include <cstdint>

#include "core/error.h"
#include "gravity/body_system.h"

namespace kinema {

/// Collective. Explains why the run cannot go on from `state`, the last valid one. `body` is the ordinal of
/// the body whose step failed.
Error explainBreakdown(Context& context, const BodySystem& system, const BodyState& state, std::int64_t body);

/// The last clause of an error's advice; empty if the run is already in Double.
inline const char* orUseDouble(const NBodySettings& settings) {
  return settings.usesDouble ? "" : ", or set Precision to Double";
}

}  // namespace kinema
