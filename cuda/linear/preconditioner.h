#pragma once

namespace kinema {

/// An approximate inverse of a matrix. Both methods are collective.
template <class Real>
class Preconditioner {
public:
  virtual ~Preconditioner() = default;

  /// A solver of a coarse level may overwrite `b`; a whole cycle leaves it.
  virtual void apply(Real* b, Real* x) = 0;

  /// Replaces each row's value with the sum over all the rows that it is connected to.
  virtual void sumOverComponents(Real* values) = 0;
};

}  // namespace kinema
