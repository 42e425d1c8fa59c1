#pragma once

#include <deque>

#include "linear/level.h"
#include "linear/preconditioner.h"

namespace kinema {

/// What a step does to the residual, if the matrix is not symmetric.
enum class StepRule {
  /// Makes it orthogonal to the directions. That gives the slow errors of a flow that goes round, whose
  /// residual
  /// is tiny, their full correction. It may diverge if the flow converges.
  Galerkin,
  LeastResidual  ///< the generalised conjugate residual method, which never diverges but may stall
};

/// The search directions of flexible conjugate gradients (Notay 2000) for a symmetric matrix, and of a
/// `StepRule` for any other. All allow a preconditioner that is not linear.
template <class Real>
class KrylovSpace {
public:
  /// The best step is `length` times `direction`, which changes the residual by -`length` times `product`.
  struct Step {
    const Real* direction;
    const Real* product;
    double length;
  };

  /// How many earlier directions a matrix that is not symmetric keeps, unless it is small.
  static constexpr std::size_t mostDirections = 12;

  /// Collective.
  KrylovSpace(Context& context, const Level<Real>& level, Preconditioner<Real>& preconditioner,
              StepRule rule);

  /// Forgets the directions so far.
  void restart();

  /// Collective. The result lasts until the next call.
  Step next(Real* residual);

private:
  struct Direction {
    Buffer values;
    Buffer product;
    double norm = 0;
  };

  Buffer takeVector();
  void forgetOldest();

  Context& context_;
  const Level<Real>& level_;
  Preconditioner<Real>& preconditioner_;
  const bool isGalerkin_;
  std::size_t kept_ = mostDirections;
  std::deque<Direction> directions_;
  std::vector<Buffer> spare_;
};

}  // namespace kinema
