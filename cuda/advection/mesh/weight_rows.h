#pragma once

#include "linear/sparse_matrix.h"

namespace kinema {

/// Each row's weights add up to 1.
template <class Real>
struct WeightRows {
  const std::uint32_t* starts;
  const Coupling<Real>* entries;
};

/// A weighted mean, within the range of what it is made of.
template <class Real>
struct Interpolated {
  Real value;
  Real low;
  Real high;
};

/// The row must not be empty. `valueAt(column)` is an Interpolated too.
template <class Real, class ValueAt>
KINEMA_HOST_DEVICE Interpolated<Real> interpolateRow(const WeightRows<Real>& rows, std::int64_t row,
                                                     const ValueAt& valueAt) {
  const Coupling<Real>* next = rows.entries + rows.starts[row];
  const Coupling<Real>* end = rows.entries + rows.starts[row + 1];
  const Interpolated<Real> base = valueAt(next->column);
  Interpolated<Real> found{0, base.low, base.high};
  for (++next; next != end; ++next) {
    const Interpolated<Real> part = valueAt(next->column);
    found = {found.value + next->weight * (part.value - base.value), smaller(found.low, part.low),
             larger(found.high, part.high)};
  }
  found.value = clampTo(base.value + found.value, found.low, found.high);
  return found;
}

template <class Real>
KINEMA_HOST_DEVICE Interpolated<Real> exactly(Real value) {
  return {value, value, value};
}

template <class Real>
struct InterpolateToVertices {
  WeightRows<Real> cells;
  const Real* values;
  Interpolated<Real>* atVertices;

  KINEMA_HOST_DEVICE void operator()(std::int64_t vertex) const {
    if (cells.starts[vertex] == cells.starts[vertex + 1]) return;
    atVertices[vertex] =
        interpolateRow(cells, vertex, [&](std::int32_t sample) { return exactly(values[sample]); });
  }
};

template <class Real>
inline constexpr bool usesBestSimd<InterpolateToVertices<Real>> = true;

}  // namespace kinema
