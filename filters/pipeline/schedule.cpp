#include "filters/pipeline/schedule.h"

#include <algorithm>
#include <cmath>

#include "filters/arrays/settings.h"
#include "vtkInformation.h"
#include "vtkStreamingDemandDrivenPipeline.h"

namespace kinema {

using Pipeline = vtkStreamingDemandDrivenPipeline;

void Schedule::check() const {
  checkFinite("StartTime", start);
  checkFinite("Duration", duration);
  checkFinite("StartTime + Duration", end());
  if (frameCount < 1 || frameCount > maxFrames) {
    throw Error("NumberOfFrames is ", frameCount, ". Set it between 1 and 1,000,000.");
  }
  const double largest = std::max(std::abs(start), std::abs(end()));
  if (animate && frameSpacing() > 0 && largest + frameSpacing() / 4 == largest) {
    throw Error("Frames ", frameSpacing(), " apart cannot be told apart at time ", largest,
                ". Lengthen Duration, lower NumberOfFrames or shift the times nearer to 0.");
  }
}

double Schedule::frameTime(int frame) const {
  return frame >= frameCount - 1 ? end() : start + duration * frame / (frameCount - 1);
}

double Schedule::frameSpacing() const {
  return frameCount > 1 ? std::abs(duration) / (frameCount - 1) : 0;
}

std::vector<double> Schedule::publishedTimes() const {
  try {
    check();
  } catch (const Error&) {
    return {};  // reported when the data is asked for
  }
  if (!animate) return {};
  if (duration == 0) return {start};
  std::vector<double> times(frameCount);
  for (int frame = 0; frame < frameCount; ++frame) times[frame] = frameTime(frame);
  if (duration < 0) std::reverse(times.begin(), times.end());
  return times;
}

double Schedule::requestedTime(vtkInformation* request) const {
  if (!animate || request->Has(Pipeline::UPDATE_TIME_STEP()) == 0) return end();
  const double time = request->Get(Pipeline::UPDATE_TIME_STEP());
  if (std::isnan(time)) throw Error("The requested time is not a number. Ask for a time within the run.");
  return std::clamp(time, std::min(start, end()), std::max(start, end()));
}

double Schedule::elapsedAt(double time) const {
  return time == end() ? std::abs(duration) : std::min(std::abs(time - start), std::abs(duration));
}

double requestedTimeAmong(const std::vector<double>& times, vtkInformation* request) {
  if (times.empty()) return 0;
  if (request->Has(Pipeline::UPDATE_TIME_STEP()) == 0) return times.front();
  return std::clamp(request->Get(Pipeline::UPDATE_TIME_STEP()), times.front(), times.back());
}

void publishTimes(vtkInformation* output, const std::vector<double>& times) {
  output->Remove(Pipeline::TIME_STEPS());
  output->Remove(Pipeline::TIME_RANGE());
  if (times.empty()) return;
  const double range[] = {times.front(), times.back()};
  output->Set(Pipeline::TIME_STEPS(), times.data(), int(times.size()));
  output->Set(Pipeline::TIME_RANGE(), range, 2);
}

}  // namespace kinema
