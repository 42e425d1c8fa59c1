#pragma once

#include "balance/balance.h"
#include "balance/implicit/system_kernels.h"
#include "linear/linear_solver.h"

namespace kinema {

/// One field's balance as a linear system: for its steady state, or for an implicit step. All is collective.
class BalanceSystem {
public:
  /// What drives the system.
  struct Load {
    /// If false, the gains and the held values count as 0.
    bool hasGains = true;
    RealArray extraGain{};  ///< for the whole of each control volume
    RealArray start{};      ///< the values that an implicit step starts from
  };

  /// `inertia` is 1 over the length of a step, in which nothing flows; or 0 for the steady state.
  BalanceSystem(Balance& balance, const Balance::Field& field, std::shared_ptr<const Terms> terms,
                double inertia = 0);

  const SystemRows& rows() const { return rows_; }
  LinearSolver& solver() { return *solver_; }

  /// Doubles: `unknowns` at the unknowns, and the held values if the load has them.
  Buffer guess(const RealArray& unknowns, const Load& load) const;
  /// Also gives the sum of the sources.
  Residual residual(const double* values, const Load& load, double* sources = nullptr) const;
  SolveReport solve(const Buffer& values, const Load& load, const LinearSolver::Goal& goal);

  /// A warning if the conductances differ by more than Double resolves; otherwise empty.
  std::string doubt() const;

private:
  LinearOperator matrix(double inertia);

  Balance& balance_;
  const Balance::Field field_;
  Context& context_;
  const std::int64_t count_;
  const std::shared_ptr<const Terms> terms_;
  Buffer roles_;
  SystemRows rows_;
  double contrast_ = 0;
  std::unique_ptr<LinearSolver> solver_;
};

/// The most bytes a sample that a solve holds.
double systemBytesPerSample(const Grid& grid, bool variesInSpace, bool hasFlow);

}  // namespace kinema
