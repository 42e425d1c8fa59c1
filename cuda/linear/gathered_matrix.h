#pragma once

#include "linear/sparse_matrix.h"

namespace kinema {

/// A small matrix, whole on the host of every rank. There it costs no launches and no messages. All methods
/// are collective.
template <class Real>
class GatheredMatrix {
public:
  GatheredMatrix(Context& context, const SparseMatrix<Real>& distributed);

  const SparseMatrix<Real>& whole() const { return whole_; }

  /// The whole of a distributed vector.
  std::vector<Real> gather(const Real* values) const;
  /// Writes this rank's part of a whole vector.
  void scatter(const std::vector<Real>& whole, Real* values) const;

private:
  template <class Value>
  std::vector<Value> joined(const std::vector<Value>& own) const;

  Context& context_;
  const std::int64_t ownRows_;
  const bool counts_;
  std::int64_t firstRow_ = 0;
  SparseMatrix<Real> whole_;
};

}  // namespace kinema
