#include "filters/mesh/mesh_output.h"

#include <algorithm>

#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/ranges.h"
#include "vtkDataSet.h"
#include "vtkDataSetAttributes.h"
#include "vtkIdList.h"
#include "vtkNew.h"

namespace kinema {
namespace {

constexpr std::int32_t noSlot = -1;
constexpr std::int32_t meanToCome = -2;
constexpr std::int64_t itemsPerTask = 1 << 14;

/// A sample of any rank, and the point or cell of the blocks that it stands for.
struct PlacedSample {
  std::int32_t item;
  double volume;
  Vec3d point;
};

/// NaN if the cell has no points.
Vec3d middleOf(vtkDataSet* data, vtkIdType cell, const Vec3d* points, vtkIdList* corners) {
  data->GetCellPoints(cell, corners);
  Vec3d sum{};
  double count = 0;
  for (const vtkIdType point : *corners) {
    if (point < 0 || point >= data->GetNumberOfPoints()) continue;
    sum += points[point];
    ++count;
  }
  return 1 / count * sum;
}

}  // namespace

MeshOutput::MeshOutput(Context& context, const PreparedMesh& mesh, const ControlVolumes& volumes,
                       const std::vector<vtkDataSet*>& blocks)
    : onCells_(volumes.onCells()), sampleCount_(std::int32_t(volumes.ownCount())) {
  std::int64_t total = 0;
  for (vtkDataSet* block : blocks) total += countOf(block, onCells_);
  slots_.assign(total, noSlot);
  std::vector<Vec3d> wanted;
  assignSamples(context.ranks(), mesh, volumes, wanted);
  assignTheRest(blocks, mesh.survey().inputBounds.middle(), wanted);
  assignMeans(sampleCount_ + std::int32_t(wanted.size()));
  if (context.ranks().any(!wanted.empty())) nearest_.emplace(context, volumes, wanted);
}

std::int32_t MeshOutput::slotAt(const Vec3d& point, std::vector<Vec3d>& wanted) const {
  wanted.push_back(point);
  return sampleCount_ + std::int32_t(wanted.size() - 1);
}

void MeshOutput::assignSamples(Ranks& ranks, const PreparedMesh& mesh, const ControlVolumes& volumes,
                               std::vector<Vec3d>& wanted) {
  const auto forEachSample = [&](const auto& visit) {
    for (std::int64_t n = 0; n < (onCells_ ? mesh.ownCells() : mesh.ownPoints()); ++n) {
      const std::int64_t item = onCells_ ? n : volumes.cells().vertexOf(n);
      const std::int32_t sample = item < 0 ? -1 : volumes.sampleOf(item);
      if (sample >= 0) visit(onCells_ ? mesh.sources()[n] : std::int32_t(n), sample);
    }
  };
  // Where every rank shows the whole mesh, each says where its samples are, so that all find the same ones.
  std::vector<PlacedSample> placed;
  const bool isShared = mesh.isWholeOnEveryRank() && !ranks.isAlone();
  if (isShared) {
    forEachSample([&](std::int32_t item, std::int32_t sample) {
      placed.push_back({item, volumes.volume(sample), volumes.point(sample)});
    });
    placed = joinLists(ranks, placed);
  }
  std::vector<std::uint8_t> parts(onCells_ ? slots_.size() : 0);
  const auto count = [&](std::int32_t item, std::int32_t) { parts[item] = parts[item] == 0 ? 1 : 2; };
  if (onCells_ && !isShared) forEachSample(count);
  for (std::size_t n = 0; n < placed.size() && onCells_; ++n) count(placed[n].item, 0);

  const auto assign = [&](std::int32_t item, std::int32_t slot, double volume) {
    const bool isSplit = onCells_ && parts[item] > 1;
    slots_[item] = isSplit ? meanToCome : slot;
    if (isSplit) shares_.push_back({item, slot, volume});
  };
  for (const PlacedSample& sample : placed) assign(sample.item, slotAt(sample.point, wanted), sample.volume);
  if (isShared) return;
  forEachSample([&](std::int32_t item, std::int32_t sample) {
    assign(item, sample < sampleCount_ ? sample : slotAt(volumes.point(sample), wanted),
           volumes.volume(sample));
  });
}

void MeshOutput::assignTheRest(const std::vector<vtkDataSet*>& blocks, const Vec3d& fallback,
                               std::vector<Vec3d>& wanted) {
  const vtkNew<vtkIdList> corners;
  std::int32_t* slots = slots_.data();
  for (vtkDataSet* block : blocks) {
    const std::int64_t count = countOf(block, onCells_);
    Buffer points;
    for (std::int64_t n = 0; n < count; ++n) {
      if (slots[n] != noSlot) continue;
      if (!points) points = readPoints({{block, ""}});
      const Vec3d point = onCells_ ? middleOf(block, n, points.as<Vec3d>(), corners) : points.as<Vec3d>()[n];
      slots[n] = slotAt(std::isfinite(point.x + point.y + point.z) ? point : fallback, wanted);
    }
    slots += count;
  }
}

void MeshOutput::assignMeans(std::int32_t firstSlot) {
  std::stable_sort(shares_.begin(), shares_.end(),
                   [](const Share& a, const Share& b) { return a.item < b.item; });
  for (const Share& share : shares_) {
    if (slots_[share.item] == meanToCome) slots_[share.item] = firstSlot++;
  }
}

template <class Value>
std::vector<Value> MeshOutput::extrasOf(const Value* atSamples) const {
  std::vector<Value> extras = nearest_ ? nearest_->fetch(atSamples) : std::vector<Value>();
  for (auto share = shares_.begin(); share != shares_.end();) {
    double sum = 0;
    double volume = 0;
    for (const std::int32_t item = share->item; share != shares_.end() && share->item == item; ++share) {
      const double value =
          share->slot < sampleCount_ ? atSamples[share->slot] : extras[share->slot - sampleCount_];
      if (isNan(value)) continue;
      sum += share->volume * value;
      volume += share->volume;
    }
    // A cell is fluid if any part of it is.
    extras.push_back(std::is_integral_v<Value> ? Value(sum > 0) : Value(sum / volume));
  }
  return extras;
}

template <class Value>
std::vector<Buffer> MeshOutput::gather(const std::vector<Buffer>& planes,
                                       const std::vector<vtkDataSet*>& blocks) const {
  const auto components = std::int64_t(planes.size());
  std::vector<Buffer> tuples;
  tuples.reserve(blocks.size());
  for (vtkDataSet* block : blocks)
    tuples.push_back(cpuDevice().allocate<Value>(countOf(block, onCells_) * components));
  for (std::int64_t c = 0; c < components; ++c) {
    const Value* atSamples = planes[c].as<Value>();
    const std::vector<Value> extras = extrasOf(atSamples);
    const std::int32_t* slots = slots_.data();
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      const std::int64_t count = countOf(blocks[b], onCells_);
      Value* values = tuples[b].as<Value>();
      parallelForRanges(count, itemsPerTask, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t n = begin; n < end; ++n)
          values[n * components + c] =
              slots[n] < sampleCount_ ? atSamples[slots[n]] : extras[slots[n] - sampleCount_];
      });
      slots += count;
    }
  }
  return tuples;
}

template <class Real>
void MeshOutput::write(const EvolvedArray& array, const std::vector<Buffer>& planes,
                       const std::vector<vtkDataSet*>& blocks) const {
  const std::vector<Buffer> tuples = gather<Real>(planes, blocks);
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    vtkSmartPointer<vtkDataArray> made;
    if (countOf(blocks[b], onCells_) > 0) {
      made = wrapBuffer<Real>(tuples[b], array.components(), array.nameOrNull());
    } else {
      made = newRangedArray<Real>();
      made->SetName(array.nameOrNull());
      made->SetNumberOfComponents(array.components());
    }
    array.attach(made, blocks[b]);
    if (!array.name().empty()) attributesOf(blocks[b], !onCells_)->RemoveArray(array.name().c_str());
  }
}

template void MeshOutput::write<float>(const EvolvedArray&, const std::vector<Buffer>&,
                                       const std::vector<vtkDataSet*>&) const;
template void MeshOutput::write<double>(const EvolvedArray&, const std::vector<Buffer>&,
                                        const std::vector<vtkDataSet*>&) const;

void MeshOutput::writeValidMask(const Buffer& isFluid, const std::vector<vtkDataSet*>& blocks) const {
  const std::vector<Buffer> marks = gather<std::uint8_t>({isFluid}, blocks);
  for (std::size_t b = 0; b < blocks.size(); ++b)
    attributesOf(blocks[b], onCells_)->AddArray(byteArray(marks[b], VTK_CHAR, validMaskName));
}

}  // namespace kinema
