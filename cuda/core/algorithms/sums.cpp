#include "core/algorithms/sums.h"

#include "core/algorithms/for_each.h"

namespace kinema {

template <class Real>
double sumOf(Context& context, const Real* values, std::int64_t count) {
  return reduceItems(context, count, SumProducts<Real>{values, nullptr}).value;
}

template <class Real>
double dotProduct(Context& context, const Real* a, const Real* b, std::int64_t count) {
  return reduceItems(context, count, SumProducts<Real>{a, b}).value;
}

template double sumOf(Context&, const float*, std::int64_t);
template double dotProduct(Context&, const float*, const float*, std::int64_t);
template double sumOf(Context&, const double*, std::int64_t);
template double dotProduct(Context&, const double*, const double*, std::int64_t);

}  // namespace kinema
