// Coarsens a matrix by its connections, so that no aggregate spans a wall or a jump in conductivity.
#pragma once

#include "linear/sparse_kernels.h"

namespace kinema {

struct Aggregates {
  std::int64_t count = 0;  ///< this rank's own
  Buffer parents{};        ///< each row's aggregate, or -1
  Buffer childStarts{};
  Buffer childRows{};

  Children children() const { return {childStarts.as<std::uint32_t>(), childRows.as<std::int32_t>()}; }
};

/// Collective. Pairs rows three times over, which makes aggregates of about eight, and returns their matrix.
template <class Real>
SparseMatrix<Real> aggregate(Context& context, const SparseMatrix<Real>& fine, Aggregates& aggregates);

}  // namespace kinema
