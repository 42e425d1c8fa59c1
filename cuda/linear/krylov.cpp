#include "linear/krylov.h"

#include <algorithm>

#include "linear/vectors.h"

namespace kinema {

template <class Real>
KrylovSpace<Real>::KrylovSpace(Context& context, const Level<Real>& level,
                               Preconditioner<Real>& preconditioner, StepRule rule)
    : context_(context),
      level_(level),
      preconditioner_(preconditioner),
      isGalerkin_(level.isSymmetric() || rule == StepRule::Galerkin) {
  if (isGalerkin_) return;
  // The last resort stalls less with more directions, and takes as many as fit in 64 MB.
  const double affordable = 4e6 / context.ranks().sum(double(level.size()));
  kept_ = std::size_t(std::clamp<double>(affordable, mostDirections, 200));
}

template <class Real>
void KrylovSpace<Real>::restart() {
  while (!directions_.empty()) forgetOldest();
}

template <class Real>
void KrylovSpace<Real>::forgetOldest() {
  spare_.insert(spare_.end(), {directions_.front().values, directions_.front().product});
  directions_.pop_front();
}

// A pass need not write the rows that are no unknowns, so they start at 0.
template <class Real>
Buffer KrylovSpace<Real>::takeVector() {
  if (spare_.empty()) return zeroedVector<Real>(context_, level_.size());
  Buffer vector = std::move(spare_.back());
  spare_.pop_back();
  return vector;
}

template <class Real>
typename KrylovSpace<Real>::Step KrylovSpace<Real>::next(Real* residual) {
  const std::int64_t size = level_.size();
  const auto dots = [&](const Real* x, const Real* first, const Real* second) {
    return mergedOverParts(context_.ranks(), level_.ghosts().parts(),
                           reduceItems(context_, size, DotWithTwo<Real>{x, first, second}));
  };
  const auto subtract = [&](double multiple, const Buffer& x, Real* from) {
    forEachItem(context_, size, CombineVectors<Real>{1, from, Real(-multiple), x.as<Real>(), from});
  };
  const auto overlapWith = [&](const Direction& earlier, const Real* x) {
    const Real* test =
        (isGalerkin_ && !level_.isSymmetric() ? earlier.values : earlier.product).template as<Real>();
    return earlier.norm > 0 ? dots(x, test, test).first / earlier.norm : 0;
  };

  Direction fresh{takeVector(), {}};
  auto* direction = fresh.values.template as<Real>();
  preconditioner_.apply(residual, direction);
  if (level_.isSymmetric() && !directions_.empty()) {
    subtract(overlapWith(directions_.back(), direction), directions_.back().values, direction);
    restart();
  }
  fresh.product = takeVector();
  auto* product = fresh.product.template as<Real>();
  level_.apply(MatrixPass::Product, direction, nullptr, 0, product);
  for (const Direction& earlier : directions_) {
    const double overlap = overlapWith(earlier, product);
    subtract(overlap, earlier.values, direction);
    subtract(overlap, earlier.product, product);
  }

  const TwoSums sums = dots(isGalerkin_ ? direction : product, product, residual);
  fresh.norm = sums.first;
  if (directions_.size() == kept_) forgetOldest();
  directions_.push_back(std::move(fresh));
  return {direction, product, sums.first > 0 ? sums.second / sums.first : 0};
}

template class KrylovSpace<float>;
template class KrylovSpace<double>;

}  // namespace kinema
