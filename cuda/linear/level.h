#pragma once

#include "linear/sparse_matrix.h"

namespace kinema {

/// What a pass over a matrix writes, with D for its diagonal.
enum class MatrixPass {
  Product,   ///< A·x
  Residual,  ///< b − A·x
  Start,     ///< weight·b/D: a Jacobi step from 0
  Relax      ///< x + weight·(b − A·x)/D
};

template <MatrixPass Pass, class Real>
KINEMA_HOST_DEVICE Real resultOfPass(Real x, Real b, Real product, Real diagonal, Real weight) {
  if constexpr (Pass == MatrixPass::Product) return product;
  if constexpr (Pass == MatrixPass::Residual) return b - product;
  const Real step = quotient(weight * (Pass == MatrixPass::Start ? b : b - product), diagonal);
  return choose<Real>(diagonal > 0, Pass == MatrixPass::Start ? step : x + step, 0);
}

/// One level of a multigrid hierarchy. A domain supplies the finest, and the rest are sparse matrices.
/// Vectors are on the context's device, and a right-hand side is 0 in every row that is not an unknown of
/// this rank's. All methods are collective.
template <class Real>
class Level {
public:
  virtual ~Level() = default;

  virtual std::int64_t size() const = 0;
  virtual const GhostExchange& ghosts() const = 0;
  virtual bool isSymmetric() const = 0;

  /// Refreshes the ghosts of `x` first. `out` is neither input.
  virtual void apply(MatrixPass pass, Real* x, const Real* b, Real weight, Real* out) const = 0;

  /// Joins rows into aggregates, and returns their matrix. Call it once, before the two below.
  virtual SparseMatrix<Real> coarsen() = 0;
  /// Sums over each aggregate.
  virtual void restrictTo(const Real* fine, Real* coarse) const = 0;
  /// In each row that is part of an aggregate, fine = keep·fine + weight·coarse.
  virtual void prolong(const Real* coarse, Real weight, Real keep, Real* fine) const = 0;
};

}  // namespace kinema
