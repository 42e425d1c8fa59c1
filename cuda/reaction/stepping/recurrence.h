#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

namespace kinema {

/// The damped Chebyshev recurrence of a step.
class Recurrence {
public:
  explicit Recurrence(int stages) : w0_(1 + 2.0 / (13.0 * stages * stages)), terms_{{1, 0, 0}, {w0_, 1, 0}} {
    for (int j = 2; j <= stages; ++j) {
      const Term last = terms_[j - 1];
      const Term older = terms_[j - 2];
      terms_.push_back({2 * w0_ * last.value - older.value, 2 * (last.value + w0_ * last.slope) - older.slope,
                        4 * last.slope + 2 * w0_ * last.bend - older.bend});
    }
    w1_ = terms_.back().slope / terms_.back().bend;
  }

  int stages() const { return int(terms_.size()) - 1; }

  /// The fraction of the step at which stage j lies.
  double time(int j) const { return j == 1 ? b(1) * w1_ : w1_ * terms_[j].bend / terms_[j].slope; }

  /// A length times a stiffness at which a step damps best: the polynomial's first minimum past `least`, but
  /// at least its second. That needs four stages.
  double bestDamped(double least = 0) const {
    const double angle = std::acos(std::clamp(w0_ - w1_ * least, -1.0, 1.0));
    const double turn = std::max(3.0, 2 * std::ceil((angle * stages() / M_PI - 1) / 2) + 1);
    return (w0_ - std::cos(turn * M_PI / stages())) / w1_;
  }

  /// The weights for ReactionPasses::stage, from stage 2 on. The first increment is a multiple of the rates
  /// at the start, so those rates stand in for it.
  std::array<double, 6> weights(int j, double length) const {
    const auto multiple = [&](int stage) { return stage == 0 ? 0 : stage == 1 ? length * time(1) : 1; };
    const double ratio = 2 * b(j) / b(j - 1);
    const double rate = ratio * w1_ * length;
    return {ratio * w0_ * multiple(j - 1),
            -b(j) / b(j - 2) * multiple(j - 2),
            rate,
            (b(j - 1) * terms_[j - 1].value - 1) * rate,
            multiple(j - 1),
            j == stages() ? 1. : 0.};
  }

private:
  /// A Chebyshev polynomial at w0, and its first two derivatives.
  struct Term {
    double value;
    double slope;
    double bend;
  };

  double b(int j) const {
    const Term& term = terms_[std::max(j, 2)];
    return term.bend / (term.slope * term.slope);
  }

  double w0_;
  double w1_ = 0;
  std::vector<Term> terms_;
};

}  // namespace kinema
