#include "filters/fields/grid_fields.h"

#include <algorithm>

namespace kinema {
namespace {

template <class Value>
Buffer uploadAtSamples(Context& context, bool usesDouble, const Grid& grid, const Value& valueAt) {
  const auto uploadIn = [&](auto zero) {
    using Real = decltype(zero);
    const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
      for (std::int64_t n = 0; n < count; ++n) static_cast<Real*>(planes[0])[n] = Real(valueAt(first + n));
    };
    return uploadWindow(context, grid, 1, sizeof(Real), fill).front();
  };
  return usesDouble ? uploadIn(0.0) : uploadIn(0.0F);
}

/// What each sample along each index axis adds to a world coordinate.
std::array<std::vector<double>, 3> coordinateParts(const GridShape& shape, bool onCells, int worldAxis) {
  std::array<std::vector<double>, 3> parts;
  for (int a = 0; a < 3; ++a) {
    const GridShape::IndexAxis& axis = shape.axes[a];
    for (int i = 0; i < axis.samples(onCells); ++i) {
      const double position =
          onCells && axis.points > 1 ? (axis.node(i) + axis.node(i + 1)) / 2 : axis.node(i);
      parts[a].push_back((a == 0 ? shape.firstPoint[worldAxis] : 0) +
                         position * axis.spacing * axis.direction[worldAxis]);
    }
  }
  return parts;
}

ShownGrid gridShownIn(const ShownInput& output) {
  return {output.blocks.empty() ? nullptr : output.blocks.front(), output.wholeGrid};
}

}  // namespace

GridPlacement SamplesOfGrid::placement() const {
  const GridShape& shape = series_.shape();
  GridPlacement placement{{shape.firstPoint[0], shape.firstPoint[1], shape.firstPoint[2]}};
  placement.depth = layout_.depth;
  for (const GridShape::IndexAxis& source : shape.axes) {
    const Vec3d step = source.spacing * Vec3d{source.direction[0], source.direction[1], source.direction[2]};
    if (source.samples(layout_.onCells) == 1 && source.points > 1) placement.origin += 0.5 * step;
    for (int a = 0; a < 3; ++a) {
      if (layout_.grid.axes[a].worldAxis != source.worldAxis) continue;
      placement.step[a] = step;
      for (int side = 0; side < 2; ++side) placement.patch[a][side] = layout_.userFace[a][side];
    }
  }
  return placement;
}

int SamplesOfGrid::addField(BalanceSetup& setup, int field, const std::string& name,
                            const std::array<double, 6>& values) const {
  return setup.addField(field, name, layout_.grid, layout_.toEngineFaces(values));
}

void SamplesOfGrid::settle(bool facesAreTaken, int haloWidth) {
  for (Axis& axis : layout_.grid.axes) {
    if (facesAreTaken)
      std::replace(axis.faces.begin(), axis.faces.end(), Boundary::FixedValue, Boundary::ZeroGradient);
  }
  layout_.distribute(series_.ranks(), haloWidth);
}

MediumSource SamplesOfGrid::mediumSource(Context& context, bool usesDouble) const {
  return usesDouble ? series_.mediumSource<double>(context, layout_)
                    : series_.mediumSource<float>(context, layout_);
}

std::vector<Buffer> SamplesOfGrid::upload(Context& context, bool usesDouble, const FoundArray& found) const {
  return usesDouble ? uploadSamples<double>(context, series_.shape(), layout_, found)
                    : uploadSamples<float>(context, series_.shape(), layout_, found);
}

std::vector<Buffer> SamplesOfGrid::uploadEvolved(Context& context, bool usesDouble,
                                                 const FoundArray& found) const {
  const auto uploadIn = usesDouble ? EvolvedArray::upload<double> : EvolvedArray::upload<float>;
  return uploadIn(context, series_.shape(), layout_, found, series_.editTime());
}

Buffer SamplesOfGrid::uploadCoordinate(Context& context, bool usesDouble, int worldAxis) const {
  const auto parts = coordinateParts(series_.shape(), layout_.onCells, worldAxis);
  const auto width = std::int64_t(parts[0].size());
  const auto height = std::int64_t(parts[1].size());
  return uploadAtSamples(context, usesDouble, layout_.grid, [&](std::int64_t sample) {
    return parts[0][sample % width] + parts[1][sample / width % height] + parts[2][sample / width / height];
  });
}

Buffer SamplesOfGrid::uploadRandom(Context& context, bool usesDouble, std::uint64_t stream, int bits) const {
  return uploadAtSamples(context, usesDouble, layout_.grid,
                         [&](std::int64_t sample) { return uniformAt(stream, sample, bits); });
}

Buffer SamplesOfGrid::write(Context& context, bool usesDouble, const EvolvedArray& array,
                            const Buffer* planes, const ShownInput& output) const {
  return usesDouble ? array.writeToOutput<double>(context, layout_, planes, gridShownIn(output))
                    : array.writeToOutput<float>(context, layout_, planes, gridShownIn(output));
}

void SamplesOfGrid::writeValidMask(Context& context, const Buffer& links, const ShownInput& output) const {
  kinema::writeValidMask(context, layout_, links, gridShownIn(output));
}

GridFields::GridFields(Ranks& ranks, vtkDataObject* start, Owner owner)
    : ranks_(ranks), grid_(gridIn(start)), shape_(grid_), owner_(std::move(owner)) {}

std::vector<FoundArray> GridFields::arraysOf(const MediumSelection& selection) const {
  return GridMedium(grid_, shape_, selection).arrays();
}

double GridFields::spacing(const GridOptions& options) {
  double widest = 0;
  for (const Axis& axis : GridLayout(shape_, false, options).grid.axes) {
    if (axis.size > 1) widest = std::max(widest, axis.unitLength);
  }
  return widest > 0 ? widest : 1;
}

double GridFields::visibleLength(const GridOptions& options) {
  double length = 0;
  for (const Axis& axis : GridLayout(shape_, false, options).grid.axes) {
    if (axis.size > 1) length = std::max(length, axis.unitLength * std::max(1.0, axis.size / 20.0));
  }
  return length;
}

// Estimated from evenly spaced samples.
double GridFields::typicalValueOf(const FoundArray& found, const GridOptions&) {
  constexpr std::int64_t mostSamples = 65521;
  GridLayout layout(shape_, found.onCells, {});
  const std::int64_t samples = layout.grid.count();
  layout.distribute(ranks_, 1);
  const SampleReader reader(shape_, layout, found, 0);
  TypicalValue typical;
  for (std::int64_t i = 0; i < samples; i += samples / mostSamples + 1) {
    forEachOwnedRun(ranks_, layout, i, 1, [&](std::int64_t index, int) {
      double value = 0;
      reader.read(index, 1, &value);
      typical.add(value);
    });
  }
  return typical.over(ranks_);
}

void GridFields::open(const MediumSelection& selection, const GridOptions& options,
                      const RunSettings& settings) {
  options_ = options;
  series_ = owner_.openSeries(grid_, selection, settings);
}

std::shared_ptr<FieldSamples> GridFields::samples(bool onCells) {
  return std::make_shared<SamplesOfGrid>(*series_, GridLayout(shape_, onCells, options_));
}

ShownInput GridFields::passInput(Frame& frame, double elapsed) {
  const ShownGrid shown = series_->passInput(frame, elapsed);
  return {std::vector(shown.piece != nullptr ? 1 : 0, shown.piece), shown.whole};
}

}  // namespace kinema
