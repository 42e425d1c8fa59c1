#pragma once

#include "advection/mesh/stiff_kernels.h"
#include "linear/linear_solver.h"

namespace kinema {

/// The samples that a step is too long for, and the solver of their new values. Everything is collective.
template <class Real>
class StiffSamples {
public:
  /// What `plan` points to must outlive this object.
  StiffSamples(Context& context, const GhostExchange& ghosts, const FluxStep<Real>& plan,
               std::int64_t ownCount, std::int64_t count, bool compresses);

  /// Call between SendValues and MixValues. Completes what the stiff samples send, and returns their values.
  Buffer solve(const FluxStep<Real>& step, const std::uint32_t* twins, const Real* values);
  /// Call after MixValues.
  void write(const Buffer& solved, Real* results) const;

private:
  template <class Entry>
  std::unique_ptr<Level<Entry>> level() const;

  Context& context_;
  Buffer rowOf_;
  Buffer sampleOf_;
  GhostExchange ghosts_;
  std::int64_t size_ = 0;
  StiffRows<Real> rows_{};
  LinearSolver solver_;
};

}  // namespace kinema
