#pragma once

#include <algorithm>
#include <vector>

namespace kinema {

/// A stretch of a run over which the input changes linearly from one stored time step to another.
struct InputInterval {
  double begin = 0;  ///< in elapsed time
  double end = 0;    ///< infinite if the input never changes again
  int first = 0;     ///< the time step that the run is leaving
  int second = 0;    ///< the time step it is heading for; equals `first` while the input is held
  double weightAtBegin = 0;

  /// How much of `second` is in the input at an elapsed time.
  double weightAt(double elapsed) const {
    if (first == second) return 0;
    return weightAtBegin + (1 - weightAtBegin) * (elapsed - begin) / (end - begin);
  }
};

/// Relates a run's elapsed time to the input's time steps, in either direction, held or looped.
class InputClock {
public:
  /// A steady input.
  InputClock() = default;
  /// `times` ascend. With `loop`, the last time step stands for the same moment as the first.
  InputClock(const std::vector<double>& times, double startTime, bool backward, bool loop);

  bool isSteady() const { return knots_.size() < 2; }

  /// The interval that a step starting at `elapsed` lies in.
  InputInterval intervalAfter(double elapsed) const;

  /// A time just before `elapsed`, inside the interval through which a run reaches it.
  double justBefore(double elapsed) const { return std::max(0.0, elapsed - 2 * tolerance_); }

  /// The latest time step at or before the moment `elapsed`, as a reader would pick.
  int stepShownAt(double elapsed) const;

  /// How many intervals a run of this length crosses, roughly.
  double intervalsWithin(double elapsed) const;

private:
  struct Place {
    int knot;  ///< the last knot passed, or -1
    double lap;
  };
  Place locate(double elapsed) const;
  double knotTime(int knot, double lap) const { return knots_[knot] + lap * period_; }
  int stepOf(int knot) const { return backward_ ? int(knots_.size()) - 1 - knot : knot; }

  std::vector<double> knots_;  ///< the time steps as elapsed times, ascending
  bool backward_ = false;
  double period_ = 0;  ///< 0 unless looping
  double tolerance_ = 0;
};

}  // namespace kinema
