#include "filters/pipeline/trails.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <vector>

#include "core/devices/node_ranks.h"
#include "core/thread_pool.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/points.h"
#include "filters/arrays/ranges.h"
#include "filters/arrays/settings.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

constexpr double mebibyte = 1U << 20U;

}  // namespace

std::vector<double> earlierFrames(const Frame& frame, int length) {
  const Schedule& schedule = frame.schedule;
  const double spacing = schedule.frameSpacing();
  if (spacing == 0) return {};
  const auto elapsedAt = [&](int index) { return schedule.elapsedAt(schedule.frameTime(index)); };
  int end = std::min(int(frame.elapsed() / spacing) + 1, schedule.frameCount);
  while (end > 0 && elapsedAt(end - 1) >= frame.elapsed() - Schedule::frameSlack * spacing) --end;
  std::vector<double> times;
  for (int index = std::max(0, end - length); index < end; ++index) times.push_back(elapsedAt(index));
  return times;
}

int longestTrail(const Schedule& schedule, int length) {
  return std::min(length, schedule.frameCount - 1) + 1;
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
              " MiB is available. Lower TrailLength, use fewer points or, on the CPU, raise MemoryLimit if "
              "it is set.");
}

void Trails::checkFits(std::int64_t samples) const {
  // For each point: a kept position, a position and an age in the output, and an index in its line.
  const double bytes = 7 * (usesDouble_ ? sizeof(double) : sizeof(float)) + sizeof(vtkIdType);
  checkTrailsFit(bytes * double(samples) * double(count_), budgetBytes_);
}

void Trails::catchUp(Frame& frame, int length, const PositionsOf& positionsOf) {
  checkNotNegative("TrailLength", length);
  isOn_ = length > 0;
  longest_ = longestTrail(frame.schedule, length);
  if (isOn_) checkFits(longest_);
  keepEarlierFrames(frame, length, samples_,
                    [&](const State& state) { return sampleOf(positionsOf(state)); });
}

Trails::Sample Trails::sampleOf(const Buffer& positions) const {
  return {positions, usesDouble_ ? findRanges(positions.as<double>(), count_, 3)
                                 : findRanges(positions.as<float>(), count_, 3)};
}

void Trails::write(const Frame& frame, const Buffer& positions, vtkPolyData* output) {
  if (isOn_) samples_[frame.elapsed()] = sampleOf(positions);
  const auto length = std::int64_t(samples_.size());
  if (length < 2) {
    lines_ = nullptr;
    ageArray_ = nullptr;
    return;
  }
  if (lines_ == nullptr || lines_->GetNumberOfConnectivityIds() != count_ * length)
    lines_ = makeStridedCells(count_, length);
  output->SetLines(lines_);
  if (usesDouble_) return writeSamples<double>(frame.elapsed(), output);
  writeSamples<float>(frame.elapsed(), output);
}

template <class Real>
void Trails::writeSamples(double now, vtkPolyData* output) {
  constexpr std::int64_t valuesPerTask = 1 << 16;
  std::vector<const Real*> positions;
  std::vector<double> ages;
  std::vector<Range> ranges = samples_.begin()->second.ranges;
  for (const auto& [elapsed, sample] : samples_) {
    positions.push_back(sample.positions.template as<Real>());
    ages.push_back(Real(now - elapsed));
    widen(ranges, sample.ranges);
  }
  // Calls `write(sample, first, length)` for pieces of the `each` values that every sample has.
  const auto inPieces = [&](std::int64_t each, const auto& write) {
    const std::int64_t pieces = divideRoundingUp(each, valuesPerTask);
    parallelFor(pieces * std::int64_t(ages.size()), [&](std::int64_t task) {
      const std::int64_t first = task % pieces * valuesPerTask;
      write(task / pieces, first, std::min(valuesPerTask, each - first));
    });
  };
  const std::int64_t total = count_ * std::int64_t(ages.size());
  // Room for full trails, or the pool would keep a block of each size that they grow through.
  const auto allocate = [&](int components) {
    const Buffer room = cpuDevice().allocate<Real>(components * std::max(total, count_ * longest_));
    return room.part(0, components * total * sizeof(Real));
  };
  const Buffer points = allocate(3);
  inPieces(3 * count_, [&](std::int64_t sample, std::int64_t first, std::int64_t length) {
    std::copy_n(positions[sample] + first, length, points.as<Real>() + 3 * count_ * sample + first);
  });
  const auto coordinates = newRangedArray<Real>();
  lendTo(coordinates, points, 3, "Points");
  noteRanges(coordinates, ranges);
  setCoordinates(output, coordinates);

  if (ageArray_ == nullptr || ages != ages_) {
    const Buffer values = allocate(1);
    inPieces(count_, [&](std::int64_t sample, std::int64_t first, std::int64_t length) {
      std::fill_n(values.as<Real>() + count_ * sample + first, length, Real(ages[sample]));
    });
    ageArray_ = wrapBuffer<Real>(values, 1, "TrailAge",
                                 count_ > 0 ? std::optional(Range{0, ages.front()}) : std::nullopt);
    ages_ = ages;
  }
  output->GetPointData()->AddArray(ageArray_);
}

}  // namespace kinema
