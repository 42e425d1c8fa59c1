#pragma once

#include <deque>

#include "linear/level.h"
#include "linear/preconditioner.h"

namespace kinema {

/// The search directions of flexible conjugate gradients (Notay 2000) for a symmetric matrix, and of the
/// generalised conjugate residual method for any other. Both allow a preconditioner that is not linear.
template <class Real>
class KrylovSpace {
public:
  /// The best step is `length` times `direction`, which changes the residual by -`length` times `product`.
  struct Step {
    const Real* direction;
    const Real* product;
    double length;
  };

  /// How many earlier directions a matrix that is not symmetric keeps.
  static constexpr std::size_t mostDirections = 12;

  KrylovSpace(Context& context, const Level<Real>& level, Preconditioner<Real>& preconditioner)
      : context_(context), level_(level), preconditioner_(preconditioner) {}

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
  std::deque<Direction> directions_;
  std::vector<Buffer> spare_;
};

}  // namespace kinema
