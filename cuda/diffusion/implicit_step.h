#pragma once

#include "balance/implicit/system_kernels.h"
#include "diffusion/diffusion_terms.h"
#include "linear/vectors.h"

namespace kinema {

struct ImplicitStep {
  double begin;  ///< since the job began
  double length;
  /// The field's errors are compared with at least this range.
  double range;
  /// The bounds that it must stay within.
  double low;
  double high;
};

class BalanceSystem;

/// A system, with what it was made for.
struct KeptSystem {
  std::shared_ptr<BalanceSystem> system;
  std::shared_ptr<const Terms> terms;
  double length = 0;
};

/// Collective. One step of a two-stage, second-order, L-stable Runge-Kutta method (Alexander 1977), whose
/// cost does not depend on its length. Also gives the largest change, over the field's range. Throws Error if
/// a solve does not converge.
template <class Real>
Buffer stepImplicitly(const TermSource& source, const Buffer& values, const ImplicitStep& step,
                      KeptSystem& kept, double& change);

/// Moves `x` toward `y`, and holds it between bounds. A solid sample keeps its value.
template <class Real>
struct MixSolutions {
  using Result = IterationSize;
  SampleRoles roles;
  RealArray x;
  double weightOfY;
  const double* y;
  double low;
  double high;
  Real* out;

  KINEMA_HOST_DEVICE Result operator()(std::int64_t i) const {
    const double change = roles[i] != solidSample ? weightOfY * (y[i] - x[i]) : 0;
    out[i] = Real(change != 0 && isFinite(change) ? clampTo(x[i] + change, low, high) : x[i] + change);
    return {0, 0, std::fabs(change), y[i], y[i]};
  }
};

}  // namespace kinema
