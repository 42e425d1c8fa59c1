#pragma once

#include "core/with_constant.h"
#include "linear/aggregation.h"

namespace kinema {

template <class Real>
class SparseLevel final : public Level<Real> {
public:
  SparseLevel(Context& context, SparseMatrix<Real> matrix) : context_(context), matrix_(std::move(matrix)) {}

  std::int64_t size() const override { return matrix_.size; }
  const GhostExchange& ghosts() const override { return matrix_.ghosts; }
  bool isSymmetric() const override { return matrix_.isSymmetric; }

  void apply(MatrixPass pass, Real* x, const Real* b, Real weight, Real* out) const override {
    if (pass != MatrixPass::Start) matrix_.ghosts.refresh(context_, x);
    withConstant<MatrixPass::Product, MatrixPass::Residual, MatrixPass::Start, MatrixPass::Relax>(
        pass, [&](auto kind) {
          forEachItem(context_, size(), PassOverRows<Real, kind>{matrix_.rows(), x, b, weight, out});
        });
  }

  SparseMatrix<Real> coarsen() override {
    SparseMatrix<Real> coarse = aggregate(context_, matrix_, aggregates_);
    matrix_.keys = {};
    return coarse;
  }

  void restrictTo(const Real* fine, Real* coarse) const override {
    forEachItem(context_, aggregates_.count, SumChildren<Real>{aggregates_.children(), fine, coarse});
  }

  void prolong(const Real* coarse, Real weight, Real keep, Real* fine) const override {
    forEachItem(context_, size(),
                TakeFromParents<Real>{aggregates_.parents.as<std::int32_t>(), coarse, weight, keep, fine});
  }

private:
  Context& context_;
  SparseMatrix<Real> matrix_;
  Aggregates aggregates_;
};

}  // namespace kinema
