#include "filters/pipeline/trails.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <vector>

#include "core/devices/node_ranks.h"
#include "core/thread_pool.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/points.h"
#include "filters/arrays/settings.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

constexpr double mebibyte = 1U << 20U;
/// A time this near a frame, as a fraction of the spacing, is that frame.
constexpr double frameSlack = 1e-6;

}  // namespace

std::vector<double> earlierFrames(const Frame& frame, int length) {
  const Schedule& schedule = frame.schedule;
  const double spacing = schedule.frameSpacing();
  if (spacing == 0) return {};
  const auto elapsedAt = [&](int index) { return schedule.elapsedAt(schedule.frameTime(index)); };
  int end = std::min(int(frame.elapsed() / spacing) + 1, schedule.frameCount);
  while (end > 0 && elapsedAt(end - 1) >= frame.elapsed() - frameSlack * spacing) --end;
  std::vector<double> times;
  for (int index = std::max(0, end - length); index < end; ++index) times.push_back(elapsedAt(index));
  return times;
}

std::size_t trailBudget(const Context& context, std::size_t spareBytes) {
  // The other half is for checkpoints, or for whatever draws the trails.
  return (context.device().isGpu() ? freeBytesPerRank(cpuDevice(), context.ranks()) : spareBytes) / 2;
}

void checkTrailsFit(double need, std::size_t budgetBytes) {
  if (need <= double(budgetBytes)) return;
  throw Error("Not enough memory: ",
              concat(std::fixed, std::setprecision(0), "the trails need ", std::ceil(need / mebibyte),
                     " MiB of host memory and ", std::floor(double(budgetBytes) / mebibyte)),
              " MiB is available. Lower TrailLength, or use fewer points.");
}

void Trails::checkFits(std::int64_t samples) const {
  // For each point: a kept position, a position and an age in the output, and an index in its line.
  const double bytes = 7 * (usesDouble_ ? sizeof(double) : sizeof(float)) + sizeof(vtkIdType);
  checkTrailsFit(bytes * double(samples) * double(count_), budgetBytes_);
}

void Trails::catchUp(Frame& frame, int length, const PositionsOf& positionsOf) {
  checkNotNegative("TrailLength", length);
  isOn_ = length > 0;
  if (isOn_) checkFits(std::min(length, frame.schedule.frameCount - 1) + 1);
  keepEarlierFrames(frame, length, samples_, positionsOf);
}

void Trails::write(const Frame& frame, const Buffer& positions, vtkPolyData* output) {
  if (isOn_) samples_[frame.elapsed()] = positions;
  const auto length = std::int64_t(samples_.size());
  if (length < 2) {
    lines_ = nullptr;
    return;
  }
  if (lines_ == nullptr || lines_->GetNumberOfConnectivityIds() != count_ * length)
    lines_ = makeStridedCells(count_, length);
  output->SetLines(lines_);
  if (usesDouble_) return writeSamples<double>(frame.elapsed(), output);
  writeSamples<float>(frame.elapsed(), output);
}

template <class Real>
void Trails::writeSamples(double now, vtkPolyData* output) const {
  const std::vector<std::pair<double, Buffer>> samples(samples_.begin(), samples_.end());
  const auto length = std::int64_t(samples.size());
  const Buffer points = cpuDevice().allocate<Real>(3 * count_ * length);
  const Buffer ages = cpuDevice().allocate<Real>(count_ * length);
  parallelFor(length, [&](std::int64_t index) {
    const auto& [elapsed, positions] = samples[index];
    std::copy_n(positions.template as<Real>(), 3 * count_, points.as<Real>() + 3 * count_ * index);
    std::fill_n(ages.as<Real>() + count_ * index, count_, Real(now - elapsed));
  });
  setCoordinates(output, wrapBuffer<Real>(points, 3, "Points"));
  output->GetPointData()->AddArray(wrapBuffer<Real>(ages, 1, "TrailAge"));
}

}  // namespace kinema
