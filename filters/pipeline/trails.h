#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "core/algorithms/ranges.h"
#include "filters/pipeline/run.h"
#include "vtkCellArray.h"
#include "vtkSmartPointer.h"

class vtkPolyData;

namespace kinema {

/// The elapsed times of up to `length` frames before this one, ascending.
std::vector<double> earlierFrames(const Frame& frame, int length);

/// Makes `samples`, keyed by elapsed time, hold one entry for each of the earlierFrames. `sampleOf(state)`
/// computes the missing entries.
template <class Sample, class SampleOf>
void keepEarlierFrames(Frame& frame, int length, std::map<double, Sample>& samples,
                       const SampleOf& sampleOf) {
  const std::vector<double> times = earlierFrames(frame, length);
  for (auto sample = samples.begin(); sample != samples.end();) {
    const bool wanted = std::binary_search(times.begin(), times.end(), sample->first);
    sample = wanted ? std::next(sample) : samples.erase(sample);
  }
  for (const double time : times) {
    if (samples.count(time) == 0) samples.emplace(time, sampleOf(frame.timeline.stateAt(time)));
  }
}

/// The points of a trail that is fully grown.
int longestTrail(const Schedule& schedule, int length);

/// The host memory that trails may take, for a run that leaves `spareBytes` on its device.
std::size_t trailBudget(const Context& context, std::size_t spareBytes);

/// Throws Error, with both figures, if trails need more bytes than they may take.
void checkTrailsFit(double need, std::size_t budgetBytes);

/// The paths of a fixed set of points over the latest frames. It keeps the positions that the next frame
/// will want, and computes any that it lacks, so the order in which frames are asked for does not matter.
class Trails {
public:
  /// A host buffer of three floats or doubles for each point.
  using PositionsOf = std::function<Buffer(const State&)>;

  /// `budgetBytes` is the most host memory that trails may take.
  Trails(std::int64_t count, bool usesDouble, std::size_t budgetBytes)
      : count_(count), usesDouble_(usesDouble), budgetBytes_(budgetBytes) {}

  /// Gets the positions at the `length` frames before this one. Call it before asking the timeline for
  /// the frame itself, so that time only runs forward. Throws Error if the longest trails would not fit.
  void catchUp(Frame& frame, int length, const PositionsOf& positionsOf);

  /// Writes one polyline a point, oldest end first, with the point array `TrailAge`: the time before the
  /// frame's. Leaves `output` alone if there is no earlier frame. `positions` are the frame's own.
  void write(const Frame& frame, const Buffer& positions, vtkPolyData* output);

private:
  struct Sample {
    Buffer positions;
    std::vector<Range> ranges;
  };

  Sample sampleOf(const Buffer& positions) const;
  void checkFits(std::int64_t samples) const;
  template <class Real>
  void writeSamples(double now, vtkPolyData* output);

  std::int64_t count_;
  std::int64_t longest_ = 0;  ///< the points of a trail that is fully grown
  bool usesDouble_;
  std::size_t budgetBytes_;
  bool isOn_ = false;
  std::map<double, Sample> samples_;  ///< by elapsed time
  vtkSmartPointer<vtkCellArray> lines_;
  std::vector<double> ages_;  ///< of the samples that `ageArray_` was made for
  vtkSmartPointer<vtkDataArray> ageArray_;
};

}  // namespace kinema
