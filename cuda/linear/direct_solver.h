#pragma once

#include <vector>

#include "linear/preconditioner.h"
#include "linear/sparse_matrix.h"

namespace kinema {

/// Gaussian elimination of a small matrix on the host. Each pivot is a sum of weights, not a difference
/// (Grassmann, Taksar and Heyman 1985), so it is accurate at any contrast. In a part of the network that has
/// no leak, one row is set to 0.
template <class Real>
class DirectSolver final : public Preconditioner<Real> {
public:
  explicit DirectSolver(const SparseMatrix<Real>& matrix);

  void apply(Real* b, Real* x) override;
  void sumOverComponents(Real* values) override;

private:
  double& weight(int row, int column) { return weights_[std::size_t(row) * size_ + column]; }
  void findComponents();

  int size_;
  /// Above the diagonal, the weights at elimination; below it, the multipliers.
  std::vector<double> weights_;
  std::vector<double> inversePivots_;
  std::vector<int> components_;
};

}  // namespace kinema
