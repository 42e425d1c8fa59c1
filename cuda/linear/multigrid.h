// Aggregation multigrid with Krylov-accelerated coarse levels (the K-cycle of Notay and Vassilevski 2008).
#pragma once

#include <memory>

#include "linear/krylov.h"

namespace kinema {

/// Collective. Coarsens `finest`, which must outlive the result.
template <class Real>
std::unique_ptr<Preconditioner<Real>> makeMultigrid(Context& context, Level<Real>& finest, StepRule rule);

}  // namespace kinema
