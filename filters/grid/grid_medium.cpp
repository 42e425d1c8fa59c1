#include "filters/grid/grid_medium.h"

#include <algorithm>
#include <atomic>

#include "filters/arrays/attributes.h"
#include "filters/grid/grid_velocity.h"
#include "filters/grid/sample_reader.h"
#include "vtkCellData.h"
#include "vtkDataSet.h"
#include "vtkPointData.h"

namespace kinema {
namespace {

template <int HiddenFlag>
void hiddenToNan(double* values, int count) {
  for (int i = 0; i < count; ++i)
    values[i] = choose((int(values[i]) & HiddenFlag) != 0, notANumber<double>, 1.0);
}

/// So that averaging cannot hide a negative diffusivity.
void negativeToNan(double* values, int count) {
  for (int i = 0; i < count; ++i) values[i] = choose(values[i] < 0, notANumber<double>, values[i]);
}

template <class Real>
Conduction uploadOnFaces(Context& context, const GridShape& shape, const GridLayout& layout,
                         const FoundArray& found) {
  std::vector<SampleReader> readers(3, {shape, layout, found, 0, negativeToNan});
  for (int axis = 0; axis < 3; ++axis) readers[axis].readFacesAlong(layout.indexAxis[axis]);
  const std::vector<Buffer> planes = uploadSamples<Real>(context, layout, readers);
  return {{planes[0], planes[1], planes[2]}};
}

}  // namespace

void zeroToNan(double* values, int count) {
  for (int i = 0; i < count; ++i)
    values[i] = choose(values[i] == 0, notANumber<double>, choose(isNan(values[i]), values[i], 1.0));
}

void addFillMarkers(const std::vector<FoundArray>& evolved, const std::optional<VectorSource>& velocity,
                    const FillValues& fills, std::vector<SolidMarker>& markers) {
  const auto add = [&](const FoundArray& found, const FillValues& own) {
    if (found) markers.push_back({found.name(), found.onCells, fillValuesToNan(own)});
  };
  for (const FoundArray& found : evolved) add(found, fills);
  for (int w = 0; w < 3 && velocity; ++w) {
    if (velocity->components[w].index == 0)
      add(velocity->components[w].found, {true, withoutZero(fills.typed)});
  }
}

GridMedium::GridMedium(vtkDataSet* grid, const GridShape& shape, const MediumSelection& selection)
    : shape_(shape), toDiffusivity_(selection.toDiffusivity) {
  if (selection.velocity) velocity_ = findGridVelocity(grid, shape, *selection.velocity);
  if (selection.diffusivity.isSet() || toDiffusivity_)
    diffusivity_ = findArray(grid, selection.diffusivity, "DiffusivityArray", 1, 1);
  for (const MapSelection& map : selection.maps)
    maps_.push_back(findArray(grid, map.array, map.property, 1, 1));
  findSolids(grid, selection.mask);
  if (selection.labelSolidToNan)
    solids_.push_back({findArray(grid, selection.labels, "Labels", 1, 1), selection.labelSolidToNan});
  for (const auto& [name, onCells, solidToNan] : selection.inherited) {
    if (attributesOf(grid, onCells)->HasArray(name.c_str()) == 0) continue;
    solids_.push_back(
        {findArray(grid, {name, onCells ? 1 : 0}, "The input", 1, VTK_INT_MAX), solidToNan, false, true});
  }
}

void GridMedium::findSolids(vtkDataSet* grid, const ArraySelection& mask) {
  const auto addIfPresent = [&](bool onCells, const char* name, void (*solidToNan)(double*, int)) {
    if (attributesOf(grid, onCells)->HasArray(name) == 0) return;
    solids_.push_back({findArray(grid, {name, onCells ? 1 : 0}, "The input", 1, 1), solidToNan,
                       solidToNan == hiddenToNan<vtkDataSetAttributes::HIDDENCELL>});
  };
  for (const bool onCells : {false, true}) addIfPresent(onCells, validMaskName, zeroToNan);
  addIfPresent(false, vtkDataSetAttributes::GhostArrayName(), hiddenToNan<vtkDataSetAttributes::HIDDENPOINT>);
  addIfPresent(true, vtkDataSetAttributes::GhostArrayName(), hiddenToNan<vtkDataSetAttributes::HIDDENCELL>);
  if (mask.isSet()) solids_.push_back({findArray(grid, mask, "Mask", 1, 1), zeroToNan});
}

std::vector<FoundArray> GridMedium::arrays() const {
  std::vector<FoundArray> used = velocity_.value_or(VectorSource()).arrays();
  if (diffusivity_) used.push_back(diffusivity_);
  used.insert(used.end(), maps_.begin(), maps_.end());
  for (const SolidMarks& marks : solids_) {
    if (!marks.isInherited) used.push_back(marks.found);
  }
  return used;
}

std::vector<SolidMarker> GridMedium::markers(const std::vector<FoundArray>& evolved,
                                             const FillValues& fills) const {
  std::vector<SolidMarker> all;
  for (const SolidMarks& marks : solids_) {
    if (!marks.hidesCells) all.push_back({marks.found.name(), marks.found.onCells, marks.solidToNan});
  }
  addFillMarkers(evolved, velocity_, fills, all);
  return all;
}

MediumSource GridMedium::describe() const {
  MediumSource source{
      {}, velocity_ ? velocity_->label : "", diffusivity_ ? "'" + diffusivity_.name() + "'" : ""};
  for (const FoundArray& map : maps_) source.mapNames.push_back("'" + map.name() + "'");
  return source;
}

std::vector<SampleReader> GridMedium::solidReaders(const GridLayout& layout) const {
  // Resample To Image hides every cell that touches an invalid point, and a Kinema filter may mark both
  // points and cells. Spreading such marks between points and cells would make a layer of valid samples
  // solid.
  const auto isValidMask = [](const SolidMarks& marks) { return marks.found.name() == validMaskName; };
  const bool hasOwnMask = std::any_of(solids_.begin(), solids_.end(), [&](const SolidMarks& marks) {
    return isValidMask(marks) && marks.found.onCells == layout.onCells;
  });
  std::vector<SampleReader> readers;
  for (const SolidMarks& marks : solids_) {
    const bool repeatsMask = isValidMask(marks) || marks.hidesCells;
    if (repeatsMask && hasOwnMask && marks.found.onCells != layout.onCells) continue;
    readers.emplace_back(shape_, layout, marks.found, 0, marks.solidToNan);
  }
  return readers;
}

Buffer GridMedium::uploadSolids(Context& context, const GridLayout& layout) const {
  if (solids_.empty()) return {};
  const std::vector<SampleReader> readers = solidReaders(layout);
  std::atomic<bool> anySolid{false};
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    auto* solid = static_cast<std::uint8_t*>(planes[0]);
    std::fill_n(solid, count, 0);
    for (const SampleReader& reader : readers) {
      reader.readInBlocks(first, count, [&](std::int64_t place, const double* values, int length) {
        for (int i = 0; i < length; ++i) solid[place + i] |= std::uint8_t(isNan(values[i]));
      });
    }
    if (std::find(solid, solid + count, 1) != solid + count) anySolid = true;
  };
  const Buffer solids = uploadWindow(context, layout.grid, 1, 1, fill).front();
  return context.ranks().any(anySolid) ? solids : Buffer();
}

template <class Real>
MediumStep GridMedium::upload(Context& context, const GridLayout& layout,
                              vtkMTimeType upstreamEditTime) const {
  MediumStep step;
  if (velocity_)
    step.velocity = VelocityReader(shape_, layout, *velocity_).upload<Real>(context, upstreamEditTime);
  step.solids = uploadSolids(context, layout);
  if (diffusivity_ && diffusivity_.onCells != layout.onCells) {
    step.diffusivity = uploadOnFaces<Real>(context, shape_, layout, diffusivity_);
  } else if (diffusivity_) {
    step.diffusivity.planes[0] =
        uploadSamples<Real>(context, shape_, layout, diffusivity_, toDiffusivity_).front();
  }
  for (const FoundArray& map : maps_)
    step.maps.push_back(uploadSamples<Real>(context, shape_, layout, map).front());
  return step;
}

template MediumStep GridMedium::upload<float>(Context&, const GridLayout&, vtkMTimeType) const;
template MediumStep GridMedium::upload<double>(Context&, const GridLayout&, vtkMTimeType) const;

}  // namespace kinema
