#pragma once

#include <vector>

class vtkInformation;

namespace kinema {

/// The times at which a run is shown. Frame 0 is the start, in a backward run too.
struct Schedule {
  static constexpr int maxFrames = 1'000'000;
  /// A time this near a frame, as a fraction of the spacing, is that frame.
  static constexpr double frameSlack = 1e-6;

  double start = 0;
  double duration = 0;
  int frameCount = 1;
  bool animate = true;

  /// Throws Error if the settings make no schedule.
  void check() const;

  double end() const { return start + duration; }
  double frameTime(int frame) const;
  /// In elapsed time; 0 if there is only one frame.
  double frameSpacing() const;
  /// Ascending. Empty if not animated or not valid.
  std::vector<double> publishedTimes() const;

  /// The time that an output port's request asks for, clamped to the run; the end if it asks for none.
  double requestedTime(vtkInformation* request) const;
  double elapsedAt(double time) const;
};

/// The time that a request asks for, clamped to ascending `times`. The first of `times` if it asks for none,
/// and 0 if `times` is empty.
double requestedTimeAmong(const std::vector<double>& times, vtkInformation* request);

/// Sets an output port's time steps and range, or removes them if `times` is empty.
void publishTimes(vtkInformation* output, const std::vector<double>& times);

}  // namespace kinema
