#pragma once

#include "balance/grid_geometry.h"
#include "balance/implicit/block_kernels.h"
#include "balance/implicit/system_kernels.h"

namespace kinema {

template <class Real>
class GridLevel final : public Level<Real> {
public:
  /// The matrix is in multiples of `unit`. With `isStored` it keeps a weight for each face.
  GridLevel(const GridGeometry& geometry, const SystemRows& system, const Terms& terms, double unit,
            bool isStored);

  std::int64_t size() const override { return size_; }
  const GhostExchange& ghosts() const override { return ghosts_; }
  bool isSymmetric() const override { return isSymmetric_; }
  void apply(MatrixPass pass, Real* x, const Real* b, Real weight, Real* out) const override;
  SparseMatrix<Real> coarsen() override;
  void restrictTo(const Real* fine, Real* coarse) const override;
  void prolong(const Real* coarse, Real weight, Real keep, Real* fine) const override;

private:
  template <class Value>
  Value* allocate(std::int64_t count) {
    return buffers_.emplace_back(context_.device().template allocate<Value>(count)).template as<Value>();
  }

  Context& context_;
  const std::int64_t size_;
  const bool isSymmetric_;
  const GhostExchange ghosts_;
  std::vector<Buffer> buffers_;
  StencilRows<Real> rows_{};
};

}  // namespace kinema
