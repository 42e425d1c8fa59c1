// The arithmetic of typed equations, written once: the CPU compiles each formula, and the kernel generator
// prints it.
#pragma once

#include <cmath>

#include "core/portable.h"

// clang-format off
#define KINEMA_FORMULAS(X) \
  X(Add, a + b) X(Subtract, a - b) X(Multiply, a * b) X(Divide, a / b) X(Negate, -a) X(Power, pow(a, b)) \
  X(Less, truth<Real>(a < b)) X(LessOrEqual, truth<Real>(a <= b)) \
  X(Equal, truth<Real>(a == b)) X(NotEqual, truth<Real>(a != b)) \
  X(Abs, fabs(a)) X(Sqrt, sqrt(a)) X(Exp, exp(a)) X(Ln, log(a)) X(Log10, log10(a)) \
  X(Sin, sin(a)) X(Cos, cos(a)) X(Tan, tan(a)) X(Asin, asin(a)) X(Acos, acos(a)) X(Atan, atan(a)) \
  X(Atan2, atan2(a, b)) X(Sinh, sinh(a)) X(Cosh, cosh(a)) X(Tanh, tanh(a)) \
  X(Erf, erf(a)) X(Floor, floor(a)) X(Ceil, ceil(a)) \
  X(Min, choose(both(a == a, !(a < b)), b, a)) X(Max, choose(both(a == a, !(a > b)), b, a)) \
  X(If, choose(a != 0, b, c)) \
  X(MultiplyAdd, multiplyAdd(a, b, c)) X(AddDifference, multiplyAdd(a, b - c, d))
// clang-format on

namespace kinema::equations {

enum class Op {
#define KINEMA_ENUMERATE(name, formula) name,
  KINEMA_FORMULAS(KINEMA_ENUMERATE)
#undef KINEMA_ENUMERATE
      Number,
  // Only in a Model.
  Time,
  Field,
  Input,
  Derivative,  ///< along the world axis `index`
  Laplacian,
  Diffuse,
  Mean,
  Total,
  Stored,  ///< what an earlier pass has computed; see analysis/staging.h
  // Only in a Program.
  Uniform,  ///< a number given with each run
  Load,     ///< plane `index`, at `place`
  Table,    ///< table `index`, looked up as the domain's `place` says
  Link      ///< 1 if the sample's link `index` is set, else 0
};

inline bool isFormula(Op op) {
  return op < Op::Number;
}

inline bool isDerivative(Op op) {
  return op == Op::Derivative || op == Op::Laplacian || op == Op::Diffuse;
}

template <class Real>
KINEMA_HOST_DEVICE Real truth(bool condition) {
  return choose<Real>(condition, 1, 0);
}

template <class Real>
KINEMA_HOST_DEVICE Real multiplyAdd(Real a, Real b, Real c) {
  return a * b + c;
}

/// Calls `use` with the formula of `op`, as a function of four values.
template <class Real, class Use>
KINEMA_HOST_DEVICE void withFormula(Op op, const Use& use) {
  using std::acos, std::asin, std::atan, std::atan2, std::ceil, std::cos, std::cosh, std::erf, std::exp,
      std::fabs, std::floor, std::log, std::log10, std::pow, std::sin, std::sinh, std::sqrt, std::tan,
      std::tanh;
  switch (op) {
#define KINEMA_CASE(name, formula)                                                           \
  case Op::name:                                                                             \
    return use([]([[maybe_unused]] Real a, [[maybe_unused]] Real b, [[maybe_unused]] Real c, \
                  [[maybe_unused]] Real d) -> Real { return formula; });
    KINEMA_FORMULAS(KINEMA_CASE)  // NOLINT(misc-redundant-expression): a == a lets NaN through min and max
#undef KINEMA_CASE
    default:
      return;
  }
}

}  // namespace kinema::equations
