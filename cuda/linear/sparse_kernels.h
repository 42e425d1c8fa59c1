// Passes over a sparse matrix, and between it and the next coarser one.
#pragma once

#include "linear/level.h"

namespace kinema {

/// Leaving out the negative weights keeps every eigenvalue of A/D under 2.
template <class Real>
KINEMA_HOST_DEVICE Real partOfDiagonal(const Coupling<Real>& coupling) {
  return larger<Real>(coupling.weight, 0);
}

template <class Real, MatrixPass Pass>
struct PassOverRows {
  SparseRows<Real> rows;
  const Real* x;
  const Real* b;
  Real weight;
  Real* out;

  KINEMA_HOST_DEVICE void operator()(std::int64_t row) const {
    const Real own = Pass == MatrixPass::Start ? 0 : x[row];
    Real diagonal = rows.leaks[row];
    Real product = diagonal * own;
    for (const Coupling<Real>*next = rows.begin(row), *end = rows.end(row); next != end; ++next) {
      const Coupling<Real> coupling = *next;
      diagonal += partOfDiagonal(coupling);
      if constexpr (Pass != MatrixPass::Start) product += coupling.weight * (own - x[coupling.column]);
    }
    out[row] =
        resultOfPass<Pass, Real>(own, Pass == MatrixPass::Product ? 0 : b[row], product, diagonal, weight);
  }
};

/// The rows of each aggregate.
struct Children {
  const std::uint32_t* starts;
  const std::int32_t* rows;
};

template <class Real>
struct SumChildren {
  Children children;
  const Real* fine;
  Real* coarse;

  KINEMA_HOST_DEVICE void operator()(std::int64_t parent) const {
    Real sum = 0;
    for (std::uint32_t n = children.starts[parent]; n < children.starts[parent + 1]; ++n)
      sum += fine[children.rows[n]];
    coarse[parent] = sum;
  }
};

template <class Real>
struct TakeFromParents {
  const std::int32_t* parents;
  const Real* coarse;
  Real weight;
  Real keep;
  Real* fine;

  KINEMA_HOST_DEVICE void operator()(std::int64_t row) const {
    if (parents[row] >= 0) fine[row] = keep * fine[row] + weight * coarse[parents[row]];
  }
};

}  // namespace kinema
