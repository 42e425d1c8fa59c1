#pragma once

#include <functional>
#include <memory>

#include "linear/krylov.h"

namespace kinema {

/// A matrix in either precision. Its entries are in multiples of `unit`, which keeps them in Single's range.
struct LinearOperator {
  std::function<std::unique_ptr<Level<float>>()> inSingle;
  std::function<std::unique_ptr<Level<double>>()> inDouble;
  double unit = 1;
  bool needsDouble = false;
};

/// How far a solution is from balancing each control volume.
struct Residual {
  Buffer values;  ///< doubles: b − A·x, and 0 in the rows that are no unknowns of this rank's
  /// Over all ranks: what enters or leaves the unknowns, and the size of the terms that this is found from.
  double throughput = 0;
  double magnitude = 0;
  /// How much the sum of the residual's magnitudes counts as an imbalance. Iterations on a matrix that is not
  /// symmetric may stagnate, and then small changes prove nothing.
  double strictness = 0;
};

struct SolveReport {
  int iterations = 0;
  /// The larger of the estimated error, as a fraction of the solution's range, and the net imbalance, as a
  /// fraction of the throughput.
  double residual = 0;
  bool hasConverged = false;
  bool hasOverflowed = false;
};

/// Solves A·x = b by a multigrid-preconditioned Krylov method. The solution and its residual are in Double.
/// Corrections are in Single unless the operator needs Double, or they stop converging. All is collective.
class LinearSolver {
public:
  using FindResidual = std::function<Residual(const double* solution)>;

  struct Goal {
    double tolerance;
    /// Errors are compared with at least this range. If it is infinite, only the imbalance counts.
    double leastRange = 0;
    /// Receives the fraction of the way that is done.
    std::function<void(double)> onProgress{};
  };

  LinearSolver(Context& context, LinearOperator matrix);
  ~LinearSolver();

  /// Improves `solution` in place, and keeps its ghosts up to date.
  SolveReport solve(double* solution, const FindResidual& findResidual, const Goal& goal);

  /// Replaces each unknown's mark, which is 0 or more, with 0 if every mark that it is connected to is 0, and
  /// with a positive number otherwise.
  void spreadMarks(float* marks);

  class Method;

private:
  Method& method();

  Context& context_;
  LinearOperator matrix_;
  StepRule rule_ = StepRule::Galerkin;
  std::unique_ptr<Method> method_;
};

/// Throws Error, with the residual, unless the solve converged. `advice` is a sentence.
void requireConvergence(const SolveReport& report, const std::string& subject, double tolerance,
                        const std::string& advice);

}  // namespace kinema
