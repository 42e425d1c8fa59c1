#include "filters/tracking/particle_trails.h"

#include <algorithm>

#include "core/algorithms/counts.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/downloads.h"
#include "filters/arrays/points.h"
#include "filters/arrays/settings.h"
#include "particles/output/trail_lines.h"
#include "vtkCellData.h"
#include "vtkIdList.h"
#include "vtkIdTypeArray.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

static_assert(sizeof(vtkIdType) == sizeof(std::int64_t));

/// For each point: a kept position and its laps, a position and an age in the output, and an index in a line.
template <class Real>
constexpr double bytesPerPoint = 7 * sizeof(Real) + sizeof(std::uint32_t) + sizeof(vtkIdType);

std::int64_t countOf(const ParticlePositions& positions) {
  return std::int64_t(positions.laps.bytes() / sizeof(std::uint32_t));
}

template <std::size_t Bytes>
void gatherWords(const char* from, const std::int32_t* owners, std::int64_t count, std::size_t words,
                 char* to) {
  for (std::int64_t line = 0; line < count; ++line) {
    for (std::size_t word = 0; word < words; ++word)
      std::memcpy(to + (line * words + word) * Bytes, from + (owners[line] * words + word) * Bytes, Bytes);
  }
}

/// Null unless the tuples lie one after another.
template <class Value>
const char* packedValuesOf(vtkAbstractArray* array) {
  auto* packed = vtkAOSDataArrayTemplate<Value>::FastDownCast(array);
  return packed != nullptr ? reinterpret_cast<const char*>(packed->GetPointer(0)) : nullptr;
}

vtkSmartPointer<vtkAbstractArray> tuplesOfOwners(vtkAbstractArray* array, const Buffer& ownersOfLines) {
  const auto* owners = ownersOfLines.as<std::int32_t>();
  const auto lines = std::int64_t(ownersOfLines.bytes() / sizeof(std::int32_t));
  const char* from = nullptr;
  switch (array->GetDataType()) {
    vtkTemplateMacro(from = packedValuesOf<VTK_TT>(array));
    default:
      break;
  }
  if (from == nullptr) {
    const vtkNew<vtkIdList> ids;
    ids->SetNumberOfIds(lines);
    std::copy_n(owners, lines, ids->begin());
    return tuplesOf(array, ids);
  }
  const std::size_t bytes = std::size_t(array->GetNumberOfComponents()) * array->GetDataTypeSize();
  const Buffer tuples = allocateForFrames(cpuDevice(), lines * bytes);
  parallelForRanges(lines, 8192, [&](std::int64_t begin, std::int64_t end) {
    char* to = tuples.as<char>() + begin * bytes;
    if (bytes % 4 == 0) return gatherWords<4>(from, owners + begin, end - begin, bytes / 4, to);
    gatherWords<1>(from, owners + begin, end - begin, bytes, to);
  });
  const auto gathered = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(array->GetDataType()));
  lendTo(gathered, tuples, array->GetNumberOfComponents(), array->GetName());
  gathered->CopyComponentNames(array);
  return gathered;
}

}  // namespace

template <class Real>
ParticleTrails<Real>::ParticleTrails(ParticleSolver& solver, Context& context, std::size_t spareBytes,
                                     bool isInDegrees)
    : solver_(solver),
      context_(context),
      host_(cpuDevice()),
      spareBytes_(spareBytes),
      budgetBytes_(trailBudget(context, spareBytes)),
      isInDegrees_(isInDegrees) {}

template <class Real>
void ParticleTrails<Real>::catchUp(Frame& frame, int length, double finalCount, double carriedBytes) {
  checkNotNegative("TrailLength", length);
  longest_ = longestTrail(frame.schedule, length);
  if (length > 0) checkTrailsFit(finalCount * (bytesPerPoint<Real> * longest_ + carriedBytes), budgetBytes_);
  if (length > 0 && finalCount * longest_ > std::numeric_limits<std::uint32_t>::max())
    throw Error("The trails would have over 4,294,967,295 points. Lower TrailLength, or use fewer points.");
  // Checkpoints may take half of the spare memory, and crossings some of the rest.
  const bool fits =
      !context_.ranks().any(finalCount * longest_ * bytesPerPoint<Real> > double(spareBytes_) / 4);
  if (std::exchange(areOnDevice_, fits) != fits) samples_.clear();
  if (length == 0) counting_ = {};
  keepEarlierFrames(frame, length, samples_, [&](const State& state) {
    return kept(solver_.snapshot(state).positionsOnDevice(PositionKind::WrappedWithLaps));
  });
}

template <class Real>
ParticlePositions ParticleTrails<Real>::kept(const ParticlePositions& onDevice) const {
  if (areOnDevice_) return onDevice;
  return {readableOnHost(context_.device(), onDevice.points),
          readableOnHost(context_.device(), onDevice.laps)};
}

template <class Real>
void ParticleTrails<Real>::write(const Frame& frame, const ParticlePositions& positions, vtkPointData* arrays,
                                 vtkPolyData* output) {
  samples_[frame.elapsed()] = kept(positions);
  std::vector<TrailSample<Real>> samples;
  samples.reserve(samples_.size());
  for (const auto& [elapsed, then] : samples_) {
    samples.push_back({then.points.template as<Vec3<Real>>(), then.laps.template as<std::uint32_t>(),
                       countOf(then), Real(frame.elapsed() - elapsed)});
  }
  Context& context = workplace();
  Device& device = context.device();
  const std::int64_t count = countOf(positions);
  const Buffer table = device.upload(samples);
  Counts pointCounts(context, count);
  Counts lineCounts(context, count);
  const TrailWalk<Real> walk{table.as<TrailSample<Real>>(), int(samples.size()), isInDegrees_,
                             pointCounts.data(), lineCounts.data()};
  const ItemCost cost{4.0 * walk.length};
  forEachItem(context, count, CountTrails<Real>{walk}, cost);
  const std::int64_t points = pointCounts.scan();
  const std::int64_t lines = lineCounts.scan();
  if (!context_.ranks().any(lines > 0)) return;
  // Checked again, since each wrap round a periodic axis starts another line, and only here are they counted.
  checkTrailsFit(bytesPerPoint<Real> * double(points) + tupleBytesOf(arrays) * double(lines), budgetBytes_);

  const auto allocate = [&](std::int64_t items, std::size_t bytes) {
    return allocateForFrames(device, items * bytes);
  };
  // Room for full trails, or the pool would keep a block of each size that they grow through.
  const std::int64_t room = std::max(points, count * longest_);
  const Buffer places = allocate(room, sizeof(Vec3<Real>)).part(0, points * sizeof(Vec3<Real>));
  const Buffer ages = allocate(room, sizeof(Real)).part(0, points * sizeof(Real));
  const Buffer owners = allocate(lines, sizeof(std::int32_t));
  const Buffer starts =
      count > 0 ? allocate(lines + 1, sizeof(std::int64_t)) : device.upload(std::vector<std::int64_t>{0});
  forEachItem(context, count,
              WriteTrails<Real>{walk, places.as<Vec3<Real>>(), ages.as<Real>(), starts.as<std::int64_t>(),
                                owners.as<std::int32_t>()},
              cost);

  Downloads downloads(context);
  const Buffer ownersOnHost = downloads.fetch(owners);
  const Buffer startsOnHost = downloads.fetch(starts);
  downloads.finish();
  // The lines get their arrays while their points are on the way.
  setCoordinates(output, downloads.fetchArray<Real>(places, 3, "Points"));
  output->GetPointData()->AddArray(downloads.fetchArray<Real>(ages, 1, "TrailAge"));
  output->SetLines(linesFrom(startsOnHost, points, room));
  for (int index = 0; index < arrays->GetNumberOfArrays(); ++index)
    output->GetCellData()->AddArray(tuplesOfOwners(arrays->GetAbstractArray(index), ownersOnHost));
  // Ghost flags mean other things on cells.
  output->GetCellData()->RemoveArray(vtkDataSetAttributes::GhostArrayName());
  downloads.finish();
}

template <class Real>
vtkSmartPointer<vtkCellArray> ParticleTrails<Real>::linesFrom(const Buffer& starts, std::int64_t points,
                                                              std::int64_t room) {
  const std::size_t bytes = points * sizeof(vtkIdType);
  if (!counting_ || counting_.bytes() < bytes) {
    counting_ = {};
    counting_ = uploadEach<vtkIdType>(cpuDevice(), roundedCapacity(room), [](std::int64_t n) { return n; });
  }
  const vtkNew<vtkIdTypeArray> offsets;
  const vtkNew<vtkIdTypeArray> connectivity;
  lendTo(offsets, starts, 1, nullptr);
  lendTo(connectivity, counting_.part(0, bytes), 1, nullptr);
  auto lines = vtkSmartPointer<vtkCellArray>::New();
  lines->SetData(offsets, connectivity);
  return lines;
}

template class ParticleTrails<float>;
template class ParticleTrails<double>;

}  // namespace kinema
