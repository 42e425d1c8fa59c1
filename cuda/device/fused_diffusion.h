#pragma once

#include "math/fused_diffusion.h"
#include "runtime/context.h"

namespace kinema::device {

inline constexpr int mostFusedSteps = 4;

/// A plane must hold fewer than 2³¹ samples.
template <class Real>
void diffuseFused(Context& context, const FusedDiffusion<Real>& job);

}  // namespace kinema::device
