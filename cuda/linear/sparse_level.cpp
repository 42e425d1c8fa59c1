#include "linear/sparse_level.h"

#include <algorithm>

#include "core/with_constant.h"

namespace kinema {

template <class Real>
void SparseLevel<Real>::apply(MatrixPass pass, Real* x, const Real* b, Real weight, Real* out) const {
  if (pass != MatrixPass::Start) matrix_.ghosts.refresh(context_, x);
  withConstant<MatrixPass::Product, MatrixPass::Residual, MatrixPass::Start, MatrixPass::Relax>(
      pass, [&](auto kind) {
        if (diagonal_) return applySliced<kind>(x, b, weight, out);
        forEachItem(context_, size(), PassOverRows<Real, kind>{matrix_.rows(), x, b, weight, out});
      });
}

template <class Real>
template <MatrixPass Pass>
void SparseLevel<Real>::applySliced(const Real* x, const Real* b, Real weight, Real* out) const {
  constexpr int lanes = SlicedRows<Real>::lanes;
  const Real* leaks = matrix_.leaks.template as<Real>();
  const Real* diagonal = diagonal_.as<Real>();
  sliced_.forEachSlice(context_, [=, rows = sliced_.view()](std::int64_t slice, int length) {
    Real own[lanes] = {};
    Real entering[lanes] = {};
    if constexpr (Pass != MatrixPass::Start) {
      std::copy_n(x + slice * lanes, length, own);
      rows.addSums(slice, x, own, entering);
    }
    KINEMA_INDEPENDENT_ITERATIONS
    for (int lane = 0; lane < length; ++lane) {
      const std::int64_t row = slice * lanes + lane;
      out[row] = resultOfPass<Pass, Real>(own[lane], Pass == MatrixPass::Product ? 0 : b[row],
                                          leaks[row] * own[lane] - entering[lane], diagonal[row], weight);
    }
  });
}

template <class Real>
SparseMatrix<Real> SparseLevel<Real>::coarsen() {
  SparseMatrix<Real> coarse = aggregate(context_, matrix_, aggregates_);
  matrix_.keys = {};
  if (!context_.device().isGpu()) sliceOnHost();
  return coarse;
}

// A processor sums one row as a chain, and mispredicts where it ends. Slices are quicker unless they are
// uneven, and systemBytesPerSample allows for only so much padding.
template <class Real>
void SparseLevel<Real>::sliceOnHost() {
  constexpr std::int64_t fewestRows = 2048;
  constexpr double mostGrowth = 1.5;
  const SparseRows<Real> rows = matrix_.rows();
  if (size() < fewestRows) return;
  const double padded =
      double(SlicedMatrix<Real>::plan(rows.starts, size()).back()) * SlicedRows<Real>::lanes;
  if (padded > mostGrowth * rows.starts[size()]) return;
  sliced_ = SlicedMatrix<Real>::of(context_, rows, size(), [](std::int64_t) { return 1; });
  const Buffer diagonal = cpuDevice().allocate<Real>(size());
  host::forEachItem(context_, size(), [&](std::int64_t row) {
    Real sum = rows.leaks[row];
    for (const auto* next = rows.begin(row); next != rows.end(row); ++next) sum += partOfDiagonal(*next);
    diagonal.as<Real>()[row] = sum;
  });
  diagonal_ = diagonal;
  matrix_.starts = matrix_.couplings = {};
}

template <class Real>
void SparseLevel<Real>::restrictTo(const Real* fine, Real* coarse) const {
  forEachItem(context_, aggregates_.count, SumChildren<Real>{aggregates_.children(), fine, coarse});
}

template <class Real>
void SparseLevel<Real>::prolong(const Real* coarse, Real weight, Real keep, Real* fine) const {
  forEachItem(context_, size(),
              TakeFromParents<Real>{aggregates_.parents.as<std::int32_t>(), coarse, weight, keep, fine});
}

template class SparseLevel<float>;
template class SparseLevel<double>;

}  // namespace kinema
