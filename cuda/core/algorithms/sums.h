// Sums over arrays on the context's device. They are added in Double, and are the same at every run.
#pragma once

#include "core/algorithms/items.h"
#include "core/context.h"

namespace kinema {

struct Total {
  double value;

  KINEMA_HOST_DEVICE void merge(const Total& other) { value += other.value; }
};

template <class Real>
struct SumProducts {
  using Result = Total;

  const Real* values;
  const Real* weights;  ///< null counts as 1

  KINEMA_HOST_DEVICE Total operator()(std::int64_t item) const {
    return {weights != nullptr ? double(values[item]) * weights[item] : values[item]};
  }
};

/// For float and double.
template <class Real>
double sumOf(Context& context, const Real* values, std::int64_t count);

template <class Real>
double dotProduct(Context& context, const Real* a, const Real* b, std::int64_t count);

}  // namespace kinema
