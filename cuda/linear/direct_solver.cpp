#include "linear/direct_solver.h"

#include <algorithm>
#include <numeric>

namespace kinema {

template <class Real>
DirectSolver<Real>::DirectSolver(const SparseMatrix<Real>& matrix)
    : size_(int(matrix.size)), weights_(std::size_t(size_) * size_), inversePivots_(size_) {
  const SparseRows<Real> rows = matrix.rows();
  std::vector<double> leaks(rows.leaks, rows.leaks + size_);
  // What negative weights may cancel, and so leave a pivot of round-off where it should be 0.
  std::vector<double> cancelled(size_);
  for (int row = 0; row < size_; ++row) {
    for (const auto* next = rows.begin(row); next != rows.end(row); ++next) {
      weight(row, next->column) += next->weight;
      cancelled[row] += std::max<double>(0, -next->weight);
    }
  }
  findComponents();

  for (int k = 0; k < size_; ++k) {
    double pivot = leaks[k];
    for (int j = k + 1; j < size_; ++j) pivot += weight(k, j);
    inversePivots_[k] = pivot > 1000 * std::numeric_limits<Real>::epsilon() * cancelled[k] ? 1 / pivot : 0;
    for (int i = k + 1; i < size_; ++i) {
      if (weight(i, k) == 0) continue;
      const double multiplier = weight(i, k) * inversePivots_[k];
      leaks[i] += inversePivots_[k] > 0 ? multiplier * leaks[k] : weight(i, k);
      cancelled[i] += std::abs(multiplier) * cancelled[k];
      weight(i, k) = multiplier;
      for (int j = k + 1; j < size_; ++j) weight(i, j) += multiplier * weight(k, j);
    }
  }
}

template <class Real>
void DirectSolver<Real>::findComponents() {
  components_.resize(size_);
  std::iota(components_.begin(), components_.end(), 0);
  for (int i = 0; i < size_; ++i) {
    for (int j = 0; j < size_; ++j) {
      const int from = components_[j];
      const int to = components_[i];
      if (weight(i, j) != 0 && from != to) std::replace(components_.begin(), components_.end(), from, to);
    }
  }
}

template <class Real>
void DirectSolver<Real>::apply(Real* b, Real* x) {
  std::vector<double> values(b, b + size_);
  for (int i = 0; i < size_; ++i)
    values[i] += std::transform_reduce(values.begin(), values.begin() + i, &weight(i, 0), 0.0);
  for (int i = size_ - 1; i >= 0; --i) {
    const double later = std::transform_reduce(values.begin() + i + 1, values.end(), &weight(i, i) + 1, 0.0);
    values[i] = (values[i] + later) * inversePivots_[i];
  }
  std::copy(values.begin(), values.end(), x);
}

template <class Real>
void DirectSolver<Real>::sumOverComponents(Real* values) {
  std::vector<double> sums(size_);
  for (int i = 0; i < size_; ++i) sums[components_[i]] += values[i];
  for (int i = 0; i < size_; ++i) values[i] = Real(sums[components_[i]]);
}

template class DirectSolver<float>;
template class DirectSolver<double>;

}  // namespace kinema
