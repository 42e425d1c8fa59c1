#pragma once

#include "core/context.h"
#include "diffusion/fused_diffusion.h"

namespace kinema::host {

inline constexpr int mostFusedSteps = 8;

Fusion planFusion(const IndexBox& grid);

/// Writes only the `needed` samples.
template <class Real>
void diffuseFused(Context& context, const FusedDiffusion<Real>& job, const IndexBox& needed);

}  // namespace kinema::host
