#include "bridge/grid_medium.h"

#include <algorithm>
#include <atomic>

#include "bridge/grid_velocity.h"
#include "bridge/sample_reader.h"
#include "vtkCellData.h"
#include "vtkDataSet.h"
#include "vtkPointData.h"

namespace kinema {
namespace {

constexpr int block = SampleReader::block;

void zeroToNan(double* values, int count) {
  for (int i = 0; i < count; ++i)
    values[i] = choose(values[i] == 0, notANumber<double>, choose(isNan(values[i]), values[i], 1.0));
}

template <int HiddenFlag>
void hiddenToNan(double* values, int count) {
  for (int i = 0; i < count; ++i)
    values[i] = choose((int(values[i]) & HiddenFlag) != 0, notANumber<double>, 1.0);
}

/// So that averaging cannot hide one.
void negativeToNan(double* values, int count) {
  for (int i = 0; i < count; ++i) values[i] = choose(values[i] < 0, notANumber<double>, values[i]);
}

/// Calls `take(place, values, count)` for each block of the samples [first, first + count).
template <class Take>
void readInBlocks(const SampleReader& reader, std::int64_t first, std::int64_t count, const Take& take) {
  double values[block];
  for (std::int64_t done = 0; done < count; done += block) {
    const int length = int(std::min<std::int64_t>(block, count - done));
    reader.read(first + done, length, values);
    take(done, values, length);
  }
}

template <class Real>
Conduction uploadOnFaces(Device& device, const GridShape& shape, const GridLayout& layout,
                         const FoundArray& found) {
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    for (int axis = 0; axis < 3; ++axis) {
      SampleReader reader(shape, layout.onCells, found, 0, negativeToNan);
      reader.readFacesAlong(layout.indexAxis[axis]);
      readInBlocks(reader, first, count, [&](std::int64_t place, const double* values, int length) {
        std::copy_n(values, length, static_cast<Real*>(planes[axis]) + place);
      });
    }
  };
  const std::vector<Buffer> planes = device.upload(3, layout.grid.count(), sizeof(Real), fill);
  return {{planes[0], planes[1], planes[2]}};
}

}  // namespace

template <class Real>
Buffer uploadSamples(Device& device, const GridShape& shape, const GridLayout& layout,
                     const FoundArray& found) {
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    readInBlocks({shape, layout.onCells, found, 0}, first, count,
                 [&](std::int64_t place, const double* values, int length) {
                   std::copy_n(values, length, static_cast<Real*>(planes[0]) + place);
                 });
  };
  return device.upload(1, layout.grid.count(), sizeof(Real), fill).front();
}

template Buffer uploadSamples<float>(Device&, const GridShape&, const GridLayout&, const FoundArray&);
template Buffer uploadSamples<double>(Device&, const GridShape&, const GridLayout&, const FoundArray&);

GridMedium::GridMedium(vtkDataSet* grid, const GridShape& shape, const MediumSelection& selection)
    : shape_(shape) {
  if (selection.velocity) velocity_ = findGridVelocity(grid, shape, *selection.velocity);
  if (selection.diffusivity.isSet())
    diffusivity_ = findArray(grid, selection.diffusivity, "DiffusivityArray", 1, 1);
  for (const std::string& name : selection.maps) maps_.push_back(findArray(grid, {name}, "Equations", 1, 1));
  findSolids(grid, selection.mask);
}

void GridMedium::findSolids(vtkDataSet* grid, const ArraySelection& mask) {
  const auto addIfPresent = [&](bool onCells, const char* name, SampleReader::Prepare solidToNan) {
    if (grid->GetAttributes(onCells ? vtkDataObject::CELL : vtkDataObject::POINT)->HasArray(name) == 0)
      return;
    solids_.push_back({findArray(grid, {name, onCells ? 1 : 0}, "The input", 1, 1), solidToNan});
  };
  addIfPresent(false, "vtkValidPointMask", zeroToNan);
  addIfPresent(false, vtkDataSetAttributes::GhostArrayName(), hiddenToNan<vtkDataSetAttributes::HIDDENPOINT>);
  addIfPresent(true, vtkDataSetAttributes::GhostArrayName(), hiddenToNan<vtkDataSetAttributes::HIDDENCELL>);
  if (mask.isSet()) solids_.push_back({findArray(grid, mask, "Mask", 1, 1), zeroToNan});
}

std::vector<FoundArray> GridMedium::arrays() const {
  std::vector<FoundArray> used;
  for (int w = 0; w < 3 && velocity_; ++w) {
    if (velocity_->components[w].found) used.push_back(velocity_->components[w].found);
  }
  if (diffusivity_) used.push_back(diffusivity_);
  used.insert(used.end(), maps_.begin(), maps_.end());
  for (const SolidMarks& marks : solids_) used.push_back(marks.found);
  return used;
}

MediumSource GridMedium::describe() const {
  MediumSource source{
      {}, velocity_ ? velocity_->label : "", diffusivity_ ? "'" + diffusivity_.name() + "'" : ""};
  for (const FoundArray& map : maps_) source.mapNames.push_back("'" + map.name() + "'");
  return source;
}

Buffer GridMedium::uploadSolids(Device& device, const GridLayout& layout) const {
  if (solids_.empty()) return {};
  // Resample To Image hides every cell that touches an invalid point. Spreading those cells back onto the
  // points would eat a layer of good ones.
  const auto isHiddenCells = [](const SolidMarks& m) {
    return m.solidToNan == hiddenToNan<vtkDataSetAttributes::HIDDENCELL>;
  };
  const bool hiddenCellsFollowPoints = solids_.front().found.name() == "vtkValidPointMask";

  std::atomic<bool> anySolid{false};
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    auto* solid = static_cast<std::uint8_t*>(planes[0]);
    std::fill_n(solid, count, 0);
    for (const SolidMarks& marks : solids_) {
      if (isHiddenCells(marks) && hiddenCellsFollowPoints && !layout.onCells) continue;
      readInBlocks({shape_, layout.onCells, marks.found, 0, marks.solidToNan}, first, count,
                   [&](std::int64_t place, const double* values, int length) {
                     for (int i = 0; i < length; ++i) solid[place + i] |= std::uint8_t(isNan(values[i]));
                   });
    }
    if (std::find(solid, solid + count, 1) != solid + count) anySolid = true;
  };
  const Buffer solids = device.upload(1, layout.grid.count(), 1, fill).front();
  return anySolid ? solids : Buffer();
}

template <class Real>
MediumStep GridMedium::upload(Device& device, const GridLayout& layout, vtkMTimeType upstreamEditTime) const {
  MediumStep step;
  if (velocity_)
    step.velocity = VelocityReader(shape_, layout, *velocity_).upload<Real>(device, upstreamEditTime);
  step.solids = uploadSolids(device, layout);
  if (diffusivity_ && diffusivity_.onCells != layout.onCells) {
    step.diffusivity = uploadOnFaces<Real>(device, shape_, layout, diffusivity_);
  } else if (diffusivity_) {
    step.diffusivity.planes[0] = uploadSamples<Real>(device, shape_, layout, diffusivity_);
  }
  for (const FoundArray& map : maps_) step.maps.push_back(uploadSamples<Real>(device, shape_, layout, map));
  return step;
}

template MediumStep GridMedium::upload<float>(Device&, const GridLayout&, vtkMTimeType) const;
template MediumStep GridMedium::upload<double>(Device&, const GridLayout&, vtkMTimeType) const;

}  // namespace kinema
