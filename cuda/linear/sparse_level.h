#pragma once

#include "linear/aggregation.h"
#include "linear/sliced_rows.h"

namespace kinema {

template <class Real>
class SparseLevel final : public Level<Real> {
public:
  SparseLevel(Context& context, SparseMatrix<Real> matrix) : context_(context), matrix_(std::move(matrix)) {}

  std::int64_t size() const override { return matrix_.size; }
  const GhostExchange& ghosts() const override { return matrix_.ghosts; }
  bool isSymmetric() const override { return matrix_.isSymmetric; }

  void apply(MatrixPass pass, Real* x, const Real* b, Real weight, Real* out) const override;
  SparseMatrix<Real> coarsen() override;
  void restrictTo(const Real* fine, Real* coarse) const override;
  void prolong(const Real* coarse, Real weight, Real keep, Real* fine) const override;

private:
  void sliceOnHost();
  template <MatrixPass Pass>
  void applySliced(const Real* x, const Real* b, Real weight, Real* out) const;

  Context& context_;
  SparseMatrix<Real> matrix_;
  Aggregates aggregates_;
  /// On the CPU these take the place of the matrix's rows, once it has been coarsened.
  SlicedMatrix<Real> sliced_;
  Buffer diagonal_;
};

}  // namespace kinema
