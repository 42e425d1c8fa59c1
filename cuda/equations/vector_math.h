// The transcendental functions of typed equations, over a block of samples on the CPU.
#pragma once

#include "equations/operations.h"

/// The formulas that a compiler leaves as one call of libm for each sample.
// clang-format off
#define KINEMA_TRANSCENDENTALS(X) \
  X(Power) X(Exp) X(Ln) X(Log10) X(Sin) X(Cos) X(Tan) X(Asin) X(Acos) X(Atan) X(Atan2) \
  X(Sinh) X(Cosh) X(Tanh) X(Erf)
// clang-format on

namespace kinema::equations {

inline bool isTranscendental(Op op) {
  switch (op) {
#define KINEMA_CASE(name) case Op::name:
    KINEMA_TRANSCENDENTALS(KINEMA_CASE)
#undef KINEMA_CASE
    return true;
    default:
      return false;
  }
}

/// Sets out[i] to the formula of a[i] and b[i], within a few units in the last place of libm's for any
/// arguments. A power or log10 that has an exact value gets it. No result depends on its neighbours or its
/// position. `out` must not overlap `a` or `b`, and a function of one argument takes `a` for `b`.
template <class Real>
void applyTranscendental(Op op, const Real* a, const Real* b, Real* out, int count);

}  // namespace kinema::equations
