#include "time/input_clock.h"

#include <algorithm>
#include <cmath>

#include "core/portable.h"

namespace kinema {

InputClock::InputClock(const std::vector<double>& times, double startTime, bool backward, bool loop)
    : backward_(backward) {
  for (const double time : times) knots_.push_back(backward ? startTime - time : time - startTime);
  if (backward) std::reverse(knots_.begin(), knots_.end());
  if (isSteady()) return;
  if (loop) period_ = knots_.back() - knots_.front();
  // Times read from files are often rounded, and a sliver of an interval would cost an extra read.
  tolerance_ = infinity<double>;
  for (std::size_t k = 1; k < knots_.size(); ++k) {
    tolerance_ = std::min(tolerance_, 1e-6 * (knots_[k] - knots_[k - 1]));
  }
}

InputClock::Place InputClock::locate(double elapsed) const {
  const double moment = elapsed + tolerance_;
  const double lap = period_ > 0 ? std::floor((moment - knots_.front()) / period_) : 0;
  const auto next = std::upper_bound(knots_.begin(), knots_.end(), moment - lap * period_);
  const int knot = int(next - knots_.begin()) - 1;
  return {period_ > 0 ? std::clamp(knot, 0, int(knots_.size()) - 2) : knot, lap};
}

InputInterval InputClock::intervalAfter(double elapsed) const {
  if (isSteady()) return {0, infinity<double>, 0, 0, 0};
  const auto [knot, lap] = locate(elapsed);
  if (knot < 0) return {0, knots_.front(), stepOf(0), stepOf(0), 0};
  const double from = knotTime(knot, lap);
  const double begin = from > tolerance_ ? from : 0;
  if (knot + 1 == int(knots_.size())) return {begin, infinity<double>, stepOf(knot), stepOf(knot), 0};
  const double to = knotTime(knot + 1, lap);
  return {begin, to, stepOf(knot), stepOf(knot + 1), std::max(0.0, (begin - from) / (to - from))};
}

int InputClock::stepShownAt(double elapsed) const {
  if (isSteady()) return 0;
  const auto [knot, lap] = locate(elapsed);
  if (knot < 0) return stepOf(0);
  const bool onKnot = elapsed - knotTime(knot, lap) <= tolerance_;
  // At the seam of a loop, the step that the run has just reached is still in memory.
  if (onKnot && knot == 0 && period_ > 0 && elapsed > tolerance_) return stepOf(int(knots_.size()) - 1);
  return stepOf(backward_ && !onKnot ? std::min(knot + 1, int(knots_.size()) - 1) : knot);
}

double InputClock::intervalsWithin(double elapsed) const {
  return double(knots_.size()) * (period_ > 0 ? elapsed / period_ + 1 : 1);
}

}  // namespace kinema
