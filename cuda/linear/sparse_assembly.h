#pragma once

#include "core/algorithms/counts.h"
#include "linear/sparse_level.h"
#include "linear/sparse_matrix.h"

namespace kinema {

/// Runs a Pass of these rows twice: to count each row's couplings, and then to write them.
template <template <class> class Pass, class Real, class Rows>
SparseMatrix<Real> assembleSparse(Context& context, std::int64_t count, const Rows& rows, double unit,
                                  GhostExchange ghosts, ItemCost cost) {
  Device& device = context.device();
  SparseMatrix<Real> matrix{
      count, {}, {}, device.allocate<Real>(count), device.allocate<std::uint32_t>(count), std::move(ghosts)};
  Counts lengths(context, count);
  Pass<Real> pass{rows,
                  1 / unit,
                  lengths.data(),
                  nullptr,
                  matrix.leaks.template as<Real>(),
                  matrix.keys.template as<std::uint32_t>()};
  forEachItem(context, count, pass, cost);
  // One more, since a null array would mean another count.
  matrix.couplings = device.allocate<Coupling<Real>>(placeRows(context, lengths, count) + 1);
  matrix.starts = lengths.buffer();
  pass.couplings = matrix.couplings.template as<Coupling<Real>>();
  forEachItem(context, count, pass, cost);
  return matrix;
}

}  // namespace kinema
