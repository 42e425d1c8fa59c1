#pragma once

#include "core/context.h"
#include "diffusion/fused_diffusion.h"

namespace kinema::device {

inline constexpr int mostFusedSteps = 4;

Fusion planFusion(const IndexBox& grid);

template <class Real>
void diffuseFused(Context& context, const FusedDiffusion<Real>& job);

}  // namespace kinema::device
