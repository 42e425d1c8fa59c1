// The operations on whole vectors that Krylov methods are made of. Sums are in Double.
#pragma once

#include "core/algorithms/for_each.h"

namespace kinema {

template <class Real>
Buffer zeroedVector(Context& context, std::int64_t size) {
  Buffer vector = context.device().allocate<Real>(size);
  forEachItem(context, size, FillItems<Real>{vector.as<Real>(), 0});
  return vector;
}

/// out = a·x + b·y. `out` may be either.
template <class Real>
struct CombineVectors {
  static constexpr int itemsPerThread = 4;

  Real a;
  const Real* x;
  Real b;
  const Real* y;
  Real* out;

  KINEMA_HOST_DEVICE void operator()(std::int64_t i) const { out[i] = a * x[i] + b * y[i]; }
};

template <class From, class To>
struct ScaleVector {
  static constexpr int itemsPerThread = 4;

  double factor;
  const From* in;
  To* out;

  KINEMA_HOST_DEVICE void operator()(std::int64_t i) const { out[i] = To(factor * in[i]); }
};

struct TwoSums {
  double first;
  double second;

  KINEMA_HOST_DEVICE void merge(const TwoSums& other) {
    first += other.first;
    second += other.second;
  }
};

/// x·first and x·second.
template <class Real>
struct DotWithTwo {
  using Result = TwoSums;
  const Real* x;
  const Real* first;
  const Real* second;

  KINEMA_HOST_DEVICE TwoSums operator()(std::int64_t i) const {
    return {double(x[i]) * first[i], double(x[i]) * second[i]};
  }
};

struct VectorSize {
  double sum;
  double absoluteSum;
  double largest;  ///< in magnitude

  KINEMA_HOST_DEVICE void merge(const VectorSize& other) {
    sum += other.sum;
    absoluteSum += other.absoluteSum;
    largest = larger(largest, other.largest);
  }
};

struct MeasureVector {
  using Result = VectorSize;
  const double* values;

  KINEMA_HOST_DEVICE VectorSize operator()(std::int64_t i) const {
    return {values[i], std::fabs(values[i]), std::fabs(values[i])};
  }
};

/// What one iteration did.
struct IterationSize {
  double residualSum;
  double absoluteResidualSum;
  double largestChange;
  /// Of the solution, over the rows that changed; valid if any did.
  double low;
  double high;

  KINEMA_HOST_DEVICE void merge(const IterationSize& other) {
    residualSum += other.residualSum;
    absoluteResidualSum += other.absoluteResidualSum;
    if (!(other.largestChange > 0)) return;
    low = largestChange > 0 ? smaller(low, other.low) : other.low;
    high = largestChange > 0 ? larger(high, other.high) : other.high;
    largestChange = larger(largestChange, other.largestChange);
  }
};

/// Moves a solution in Double along a search direction, and its scaled residual with it.
template <class Real>
struct TakeIteration {
  using Result = IterationSize;
  const Real* direction;
  const Real* product;
  double solutionStep;
  Real residualStep;
  double* solution;
  Real* residual;

  KINEMA_HOST_DEVICE IterationSize operator()(std::int64_t i) const {
    const double change = solutionStep * direction[i];
    const double value = solution[i] + change;
    const Real left = residual[i] - residualStep * product[i];
    solution[i] = value;
    residual[i] = left;
    return {left, std::fabs(left), std::fabs(change), value, value};
  }
};

}  // namespace kinema
