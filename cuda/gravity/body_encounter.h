// Which bodies to blame when a run breaks down.
#pragma once

#include <cstdint>

#include "core/error.h"
#include "gravity/body_system.h"

namespace kinema {

/// Collective. Why the run cannot go on from `state`, the last that is sound. The body with this ordinal has
/// the fault.
Error explainBreakdown(Context& context, const BodySystem& system, const BodyState& state, std::int64_t body);

/// Ends a remedy.
inline const char* orUseDouble(const NBodySettings& settings) {
  return settings.usesDouble ? "" : ", or set Precision to Double";
}

}  // namespace kinema
