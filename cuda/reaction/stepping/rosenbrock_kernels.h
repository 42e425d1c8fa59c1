// The passes between the solves of a linearly implicit step.
#pragma once

#include "core/portable.h"

namespace kinema {

/// How far a step is from the trapezoidal rule.
template <class Real>
struct FindDefects {
  static constexpr int itemsPerThread = 4;

  const Real* start;
  const Real* end;
  const Real* startRates;
  const Real* endRates;
  const Real* unseen;  ///< what the rates between the ends add to their mean
  Real length;
  Real* defects;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    defects[n] = start[n] - end[n] + length * ((startRates[n] + endRates[n]) / 2 + unseen[n]);
  }
};

struct LargestError {
  double value;

  KINEMA_HOST_DEVICE void merge(const LargestError& other) { value = larger(value, other.value); }
};

/// Each error is divided by `absolute` plus `relative` times the value's magnitude.
template <class Real>
struct MeasureErrors {
  using Result = LargestError;
  const Real* errors;
  const Real* values;
  double absolute;
  double relative;

  KINEMA_HOST_DEVICE LargestError operator()(std::int64_t n) const {
    if (!(std::fabs(errors[n]) > 0)) return {};  // as in a solid, whose value may be NaN
    return {std::fabs(errors[n]) / (absolute + relative * std::fabs(values[n]))};
  }
};

}  // namespace kinema
