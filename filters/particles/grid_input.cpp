#include "filters/particles/grid_input.h"

#include <algorithm>
#include <limits>

#include "vtkDataSet.h"

namespace kinema {
namespace {

Placement placementOf(const GridShape& shape, const GridLayout& layout) {
  Placement placement{toVector(shape.firstPoint), {}, {}, {}, 1 / layout.velocityScale};
  for (int a = 0; a < 3; ++a) {
    const double length = shape.axes[a].spacing * (shape.axes[a].points - 1);
    for (const double reach : {placement.origin[a], length}) {
      if (std::abs(reach) <= largestTraced) continue;
      throw Error("The grid reaches ", reach, ", and particles need coordinates that are finite and at most ",
                  largestTraced, ". Correct or rescale its origin, spacing or coordinates.");
    }
  }
  for (int a = 0; a < 3; ++a) {
    for (int v = 0; v < 3; ++v) {
      const GridShape::IndexAxis& source = shape.axes[v];
      if (source.worldAxis != layout.grid.axes[a].worldAxis) continue;
      placement.basis[a] = source.spacing * toVector(source.direction);
      placement.dual[a] = 1 / source.spacing * toVector(shape.toAxes[v]);
      placement.trueLength[a] =
          std::copysign(layout.grid.axes[a].unitLength, source.spacing) * toVector(source.direction);
    }
  }
  return placement;
}

/// Whether the gap between adjacent floats, at the grid's bounds, is over a thousandth of a cell.
bool isTooFineForSingle(const GridShape& shape, const Placement& placement) {
  const auto bounds = shape.bounds();
  return std::any_of(std::begin(placement.dual), std::end(placement.dual), [&](const Vec3d& dual) {
    double cells = 0;
    for (int w = 0; w < 3; ++w)
      cells += std::abs(dual[w]) * std::max(std::abs(bounds[w][0]), std::abs(bounds[w][1]));
    return cells * std::numeric_limits<float>::epsilon() > 1e-3;
  });
}

}  // namespace

Bounds boundsOf(const GridShape& shape) {
  const auto [x, y, z] = shape.bounds();
  return {{x[0], y[0], z[0]}, {x[1], y[1], z[1]}};
}

GridInput::GridInput(std::unique_ptr<GridSeries> series, GridLayout layout, std::optional<int> haloWidth,
                     bool isInDegrees, const BoundaryNames& names)
    : series_(std::move(series)), layout_(std::move(layout)) {
  problem_.placement = placementOf(series_->shape(), layout_);
  if (haloWidth) layout_.distribute(series_->ranks(), *haloWidth);
  problem_.grid = layout_.grid;
  problem_.patchOfFace = layout_.userFace;
  bounds_ = boundsOf(series_->shape());
  isInDegrees_ = isInDegrees;
  patchNames_.assign(sideNames.begin(), sideNames.end());
  forEachNamed(names, [&](const BoundaryPart& part, bool isWall) {
    problem_.choices[part.patch] = isWall ? FaceChoice::Wall : FaceChoice::Opening;
  });
}

bool GridInput::needsDouble(bool seedsAreImplicit) const {
  return seedsAreImplicit && isTooFineForSingle(series_->shape(), placement());
}

std::optional<double> GridInput::middleLongitude() const {
  const Grid& whole = layout_.wholeGrid();
  if (!whole.startsWithLongitude || whole.axes[0].isPeriodic()) return std::nullopt;
  return bounds_.middle().x;
}

SeedStar GridInput::star() const {
  constexpr double inCells = 0.1;
  SeedStar star{{}, 0, isInDegrees_};
  for (const Vec3d& spacing : placement().basis) {
    if (largestMagnitude(spacing) > 0) star.arms.push_back(inCells * spacing);
  }
  star.dimension = int(star.arms.size());
  return star;
}

double GridInput::bytesOn(const Device& device, bool usesDouble, const ParticleMethod& method) const {
  return gridFlowBytes(grid(), series_->mediumClock().isSteady(), usesDouble,
                       method.wantsHardware && device.isGpu());
}

std::unique_ptr<ParticleDomain> GridInput::open(Context& context, bool usesDouble,
                                                const ParticleMethod& method) {
  GridProblem problem = problem_;
  problem.medium = usesDouble ? series_->mediumSource<double>(context, layout_)
                              : series_->mediumSource<float>(context, layout_);
  return (usesDouble ? makeGridDomain<double> : makeGridDomain<float>)(context, std::move(problem), method);
}

int GridInput::componentsOf(const NamedArray& array) {
  return array.findIn(series_->shownAt(0)).array->GetNumberOfComponents();
}

SampledArray GridInput::upload(Context& context, bool usesDouble, const NamedArray& array,
                               InputSeries& origin, int step) {
  const FoundArray found = array.findIn(series_->checkedStep(origin, step));
  const SampleReader::Prepare toNan = array.prepare(layout_.fillValues);
  return {usesDouble ? uploadSamples<double>(context, series_->shape(), layout_, found, toNan)
                     : uploadSamples<float>(context, series_->shape(), layout_, found, toNan),
          found.onCells};
}

}  // namespace kinema
