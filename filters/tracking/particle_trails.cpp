#include "filters/tracking/particle_trails.h"

#include <algorithm>

#include "core/thread_pool.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/points.h"
#include "filters/arrays/settings.h"
#include "vtkCellData.h"
#include "vtkIdList.h"
#include "vtkIdTypeArray.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

using Samples = std::vector<std::pair<double, ParticlePositions>>;
constexpr std::int64_t particlesPerTask = 4096;

/// Calls `take(sample, startsLine)` for each point of a particle's lines.
template <class Real, class Take>
void walkTrail(const Samples& samples, std::int64_t id, bool isInDegrees, const Take& take) {
  const auto point = [&](int n) { return samples[n].second.points.template as<Vec3<Real>>()[id]; };
  const auto laps = [&](int n) { return samples[n].second.laps.template as<std::uint32_t>()[id]; };
  int last = -1;
  bool isOpen = false;
  for (int n = 0; n < int(samples.size()); ++n) {
    if (samples[n].second.laps.bytes() <= id * sizeof(std::uint32_t)) continue;  // not yet released
    if (last < 0 || laps(n) != laps(last) || (isInDegrees && std::abs(point(n).x - point(last).x) > 180)) {
      isOpen = false;
    } else if (largestMagnitude(point(n) - point(last)) > 0) {
      if (!std::exchange(isOpen, true)) take(last, true);
      take(n, false);
    }
    last = n;
  }
}

/// For each point: a kept position and its laps, a position and an age in the output, and an index in a line.
template <class Real>
constexpr double bytesPerPoint = 7 * sizeof(Real) + sizeof(std::uint32_t) + sizeof(vtkIdType);

struct Totals {
  std::int64_t points = 0;
  std::int64_t lines = 0;
};

}  // namespace

template <class Real>
void ParticleTrails<Real>::catchUp(Frame& frame, int length, double finalCount, double carriedBytes) {
  checkNotNegative("TrailLength", length);
  const int points = std::min(length, frame.schedule.frameCount - 1) + 1;
  if (length > 0) checkTrailsFit(finalCount * (bytesPerPoint<Real> * points + carriedBytes), budgetBytes_);
  keepEarlierFrames(frame, length, samples_, [&](const State& state) {
    return solver_.snapshot(state).positions(PositionKind::WrappedWithLaps);
  });
}

template <class Real>
void ParticleTrails<Real>::write(const Frame& frame, const ParticlePositions& positions, vtkPointData* arrays,
                                 vtkPolyData* output) {
  samples_[frame.elapsed()] = positions;
  const Samples samples(samples_.begin(), samples_.end());
  const auto count = std::int64_t(positions.laps.bytes() / sizeof(std::uint32_t));
  std::vector<Totals> before(divideRoundingUp(count, particlesPerTask));
  parallelForRanges(count, particlesPerTask, [&](std::int64_t begin, std::int64_t end) {
    Totals own;
    for (std::int64_t id = begin; id < end; ++id) {
      walkTrail<Real>(samples, id, isInDegrees_, [&](int, bool starts) {
        own = {own.points + 1, own.lines + int(starts)};
      });
    }
    before[begin / particlesPerTask] = own;
  });
  Totals all;
  for (Totals& task : before) task = std::exchange(all, {all.points + task.points, all.lines + task.lines});
  if (!ranks_.any(all.lines > 0)) return;
  // Checked again, since each wrap round a periodic axis starts another line, and only here are they counted.
  checkTrailsFit(bytesPerPoint<Real> * double(all.points) + tupleBytesOf(arrays) * double(all.lines),
                 budgetBytes_);

  const Buffer points = cpuDevice().allocate<Vec3<Real>>(all.points);
  const Buffer ages = cpuDevice().allocate<Real>(all.points);
  const vtkNew<vtkIdTypeArray> offsets;
  const vtkNew<vtkIdTypeArray> connectivity;
  const vtkNew<vtkIdList> owners;
  vtkIdType* starts = offsets->WritePointer(0, all.lines + 1);
  vtkIdType* ids = connectivity->WritePointer(0, all.points);
  owners->SetNumberOfIds(all.lines);
  parallelForRanges(count, particlesPerTask, [&](std::int64_t begin, std::int64_t end) {
    Totals next = before[begin / particlesPerTask];
    for (std::int64_t id = begin; id < end; ++id) {
      walkTrail<Real>(samples, id, isInDegrees_, [&](int sample, bool startsLine) {
        if (startsLine) {
          owners->SetId(next.lines, id);
          starts[next.lines++] = next.points;
        }
        points.as<Vec3<Real>>()[next.points] = samples[sample].second.points.template as<Vec3<Real>>()[id];
        ages.as<Real>()[next.points] = Real(frame.elapsed() - samples[sample].first);
        ids[next.points] = next.points;
        ++next.points;
      });
    }
  });
  starts[all.lines] = all.points;
  const vtkNew<vtkCellArray> lines;
  lines->SetData(offsets, connectivity);
  setCoordinates(output, wrapBuffer<Real>(points, 3, "Points"));
  output->SetLines(lines);
  output->GetPointData()->AddArray(wrapBuffer<Real>(ages, 1, "TrailAge"));
  for (int index = 0; index < arrays->GetNumberOfArrays(); ++index) {
    output->GetCellData()->AddArray(tuplesOf(arrays->GetAbstractArray(index), owners));
  }
  // Ghost flags mean other things on cells.
  output->GetCellData()->RemoveArray(vtkDataSetAttributes::GhostArrayName());
}

template class ParticleTrails<float>;
template class ParticleTrails<double>;

}  // namespace kinema
