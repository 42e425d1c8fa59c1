#include "filters/grid/evolved_arrays.h"

#include <algorithm>

#include "core/error.h"
#include "core/transfers.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/device_array_cache.h"
#include "filters/grid/distributed_grid.h"
#include "filters/grid/sample_reader.h"
#include "filters/parallel/box_fetch.h"
#include "grid/kernels/launch.h"
#include "grid/kernels/pointwise.h"
#include "vtkCellData.h"
#include "vtkDataSet.h"
#include "vtkPointData.h"

namespace kinema {
namespace {

template <class Real>
DeviceArrayCache::Key keyOf(Device& device, vtkDataArray* array) {
  return {&device, {array}, concat("components ", sizeof(Real))};
}

/// Collective. Gathers this rank's piece from all windows, so its ghost layers get their owners' values.
Buffer fetchPiece(Ranks& ranks, const GridLayout& layout, const Buffer& tuples, vtkDataSet* distributedGrid) {
  const Partition& partition = layout.grid.halo->partition();
  DistributedValues values{std::vector<IndexBox>(ranks.size()), tuples.as<void>(), layout.grid.storedBox(),
                           tuples.bytes() / layout.grid.count()};
  for (int part = 0; part < partition.parts(); ++part) {
    IndexBox& box = values.offered[part] = partition.owned(part);
    for (int a = 0; a < 3; ++a) {
      const Axis& axis = partition.whole().axes[a];
      if (box.end[a] == axis.size) box.end[a] = axis.stored();  // a repeated periodic end is in the halo
    }
  }
  return fetchBox(ranks, values, layout.toEngineAxes(pieceIn(distributedGrid, layout.onCells)));
}

}  // namespace

FoundArray defaultScalars(vtkDataSet* grid, const std::function<bool(const vtkDataArray*)>& isTaken) {
  for (const FoundArray active : {FoundArray{grid->GetPointData()->GetScalars(), false},
                                  FoundArray{grid->GetCellData()->GetScalars(), true}}) {
    if (active && !isTaken(active.array)) return active;
  }
  return firstArray(grid, [&](const FoundArray& found) {
    return found.array->GetNumberOfComponents() == 1 && !isTaken(found.array);
  });
}

Buffer fluidMarksOf(Context& context, const Grid& grid, const Buffer& links) {
  const Buffer marks = context.device().allocate<std::uint8_t>(grid.count());
  run(context,
      MarkFluid{{grid.storedLattice(), marks.as<std::uint8_t>()}, grid.lattice(), links.as<Links>()});
  return readableOnHost(context.device(), marks);
}

void writeValidMask(Context& context, const GridLayout& layout, const Buffer& links,
                    const ShownGrid& output) {
  if (!links) return;
  const Grid& grid = layout.grid;
  const Buffer onHost = fluidMarksOf(context, grid, links);
  const Buffer shown = grid.halo ? fetchPiece(context.ranks(), layout, onHost, output.whole) : onHost;
  if (output.piece != nullptr)
    attributesOf(output.piece, layout.onCells)->AddArray(byteArray(shown, VTK_CHAR, validMaskName));
}

EvolvedArray::EvolvedArray(const FoundArray& found) : name_(found.name()), onCells_(found.onCells) {
  for (int component = 0; component < found.array->GetNumberOfComponents(); ++component) {
    componentNames_.push_back(textOf(found.array->GetComponentName(component)));
  }
}

void EvolvedArray::attach(vtkDataArray* array, vtkDataSet* data) const {
  for (int n = 0; n < components(); ++n) {
    if (!componentNames_[n].empty()) array->SetComponentName(n, componentNames_[n].c_str());
  }
  // An array of the same name is replaced where it stands, so it stays the active scalars if it was.
  vtkDataSetAttributes* attributes = attributesOf(data, onCells_);
  if (name_.empty()) {
    attributes->SetScalars(array);
  } else {
    attributes->AddArray(array);
  }
}

template <class Real>
std::vector<Buffer> EvolvedArray::upload(Context& context, const GridShape& shape, const GridLayout& layout,
                                         const FoundArray& found, vtkMTimeType upstreamEditTime) {
  const auto asSamples = [&] { return uploadSamples<Real>(context, shape, layout, found); };
  if (isDistributedArray(found.array)) return asSamples();
  DeviceArrayCache::Key key = keyOf<Real>(context.device(), found.array);
  const auto& axes = layout.grid.axes;
  if (std::none_of(axes.begin(), axes.end(), [](const Axis& axis) { return axis.endRepeats; })) {
    return DeviceArrayCache::instance().findOrMake(
        key, upstreamEditTime, [&] { return uploadComponents<Real>(context.device(), found.array); });
  }
  for (const Axis& axis : axes) key.conversion += concat(", ", axis.size, " of ", axis.stored());
  return DeviceArrayCache::instance().findOrMake(key, upstreamEditTime, asSamples);
}

template <class Real>
Buffer EvolvedArray::writeToOutput(Context& context, const GridLayout& layout, const Buffer* planes,
                                   const ShownGrid& output) const {
  Device& device = context.device();
  const Grid& grid = layout.grid;
  const Buffer tuples = components() == 1 ? planes[0] : device.allocate<Real>(grid.count() * components());
  for (int n = 0; n < components() && components() > 1; ++n) {
    run(context,
        Interleave<Real>{{grid.storedLattice(), tuples.as<Real>() + n}, planes[n].as<Real>(), components()});
  }
  std::optional<std::array<double, 2>> range;
  if (components() == 1 && !grid.halo) {
    const auto found = reduceMax(context, FindValueRange<Real, false>{grid.storedLattice(), tuples.as<Real>(),
                                                                      nullptr, infinity<Real>});
    if (found.isInfinite == 0) range = {-found.negatedValue, found.value};
  }
  Buffer onHost = grid.halo ? readableOnHost(device, tuples) : device.download(tuples);
  const Buffer shown = grid.halo ? fetchPiece(context.ranks(), layout, onHost, output.whole) : onHost;
  if (output.piece == nullptr) return onHost;
  const auto array = wrapBuffer<Real>(shown, components(), nameOrNull(), range);
  attach(array, output.piece);
  if (device.isGpu() && !grid.halo)
    DeviceArrayCache::instance().insert(keyOf<Real>(device, array), {planes, planes + components()});
  return onHost;
}

template std::vector<Buffer> EvolvedArray::upload<float>(Context&, const GridShape&, const GridLayout&,
                                                         const FoundArray&, vtkMTimeType);
template std::vector<Buffer> EvolvedArray::upload<double>(Context&, const GridShape&, const GridLayout&,
                                                          const FoundArray&, vtkMTimeType);
template Buffer EvolvedArray::writeToOutput<float>(Context&, const GridLayout&, const Buffer*,
                                                   const ShownGrid&) const;
template Buffer EvolvedArray::writeToOutput<double>(Context&, const GridLayout&, const Buffer*,
                                                    const ShownGrid&) const;

}  // namespace kinema
