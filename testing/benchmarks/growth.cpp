// How a job's speed and memory change with its size. Sizes ascend, since the host's peak cannot be reset.
#include "growth.h"

#include <sys/resource.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace kinema::bench {
namespace {

std::size_t peakHostBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::size_t(usage.ru_maxrss) << 10U;
}

void grow(Context& context, Trial (*trial)(Context&, double)) {
  Device& device = context.device();
  std::size_t deviceBytes = 0;
  const auto rowAt = [&](double scale) {
    device.pool().takePeakBytes();
    const Trial result = trial(context, scale);
    deviceBytes = device.pool().takePeakBytes();
    device.pool().releaseIdle();
    return Row{concat(result.job, ", growth x", scale),
               result.unit,
               result.rate,
               "usual size",
               0,
               "",
               peakMemory(deviceBytes)};
  };
  Row small = rowAt(0.1);
  const std::size_t hostBefore = peakHostBytes();
  Row usual = rowAt(1);
  small.theirs = usual.theirs = usual.ours;
  report(context, small);
  report(context, usual);

  const double hostBytes = std::max(1.0, double(peakHostBytes() - hostBefore) / 0.9);
  const double room = 0.8 * std::min(double(device.freeBytes()) / double(deviceBytes),
                                     double(cpuDevice().freeBytes()) / hostBytes);
  Row large = rowAt(std::clamp(std::floor(room), 1.0, 10.0));
  large.theirs = usual.ours;
  if (room < 10) large.note += "; ten times does not fit";
  report(context, large);
}

}  // namespace

bool addGrowth(const char* name, Trial (*trial)(Context&, double)) noexcept {
  return addJob(std::string("growth-") + name, [trial](Context& context) { grow(context, trial); });
}

std::string peakMemory(std::size_t deviceBytes) {
  return concat("peak MiB: host ", toMebibytes(peakHostBytes()), ", device ", toMebibytes(deviceBytes));
}

}  // namespace kinema::bench
