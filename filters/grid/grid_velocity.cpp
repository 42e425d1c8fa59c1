#include "filters/grid/grid_velocity.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/simd.h"
#include "filters/arrays/device_array_cache.h"
#include "grid/kernels/pointwise.h"
#include "vtkCellData.h"
#include "vtkDataArray.h"
#include "vtkDataSet.h"
#include "vtkPointData.h"
#include "vtksys/SystemTools.hxx"

namespace kinema {
namespace {

constexpr int block = SampleReader::block;

bool hasComponents(const FoundArray& found, int count) {
  return found.array->GetNumberOfComponents() == count;
}

/// What a vector's name shows it to be, if that is not a velocity.
std::string otherQuantityIn(const std::string& name) {
  const std::string lower = vtksys::SystemTools::LowerCase(name);
  if (lower == "rhou" || lower == "rhov") return "momentum";
  for (const char* quantity :
       {"momentum", "vorticity", "normals", "displacement", "gradient", "acceleration", "coord"}) {
    if (lower.find(quantity) != std::string::npos) return quantity;
  }
  return "";
}

constexpr const char* howToDivideMomentum =
    "Divide it by the density with Calculator, or have the reader give the velocity (PLOT3D's function 200).";

}  // namespace

bool isMomentum(const std::string& name) {
  return otherQuantityIn(name) == "momentum";
}

std::string reviewVelocityName(const VectorSource& source) {
  for (const VectorSource::Component& component : source.components) {
    if (!component.found || !isMomentum(component.found.name())) continue;
    return concat("Velocity is ", source.label,
                  ", which looks like a momentum, so speeds are off by the density. ", howToDivideMomentum);
  }
  return "";
}

FoundArray defaultGridVelocity(vtkDataSet* grid) {
  const std::function<bool(const FoundArray&)> preferences[] = {
      [&](const FoundArray& found) {
        return found.array == grid->GetPointData()->GetVectors() ||
               found.array == grid->GetCellData()->GetVectors();
      },
      [](const FoundArray& found) {
        return hasName(found, "velocity") && (hasComponents(found, 2) || hasComponents(found, 3));
      },
      [](const FoundArray& found) { return hasComponents(found, 3); },
      [](const FoundArray& found) { return hasComponents(found, 2); }};
  for (const auto& prefers : preferences) {
    const auto suits = [&](const FoundArray& found) {
      return prefers(found) && otherQuantityIn(found.name()).empty();
    };
    if (const FoundArray found = firstArray(grid, suits)) return found;
  }
  return {};
}

void refuseNoVelocity(vtkDataSet* grid) {
  const FoundArray momentum =
      firstArray(grid, [](const FoundArray& found) { return isMomentum(found.name()); });
  if (momentum) {
    throw Error("No velocity is chosen, and '", momentum.name(), "' is a momentum. ", howToDivideMomentum,
                " Then set Velocity to it.");
  }
  throw Error(
      "No velocity is chosen. Set Velocity to an array of two or three components, or VelocityX, "
      "VelocityY and VelocityZ to separate arrays. ",
      listArrays(grid));
}

VectorSource findGridVelocity(vtkDataSet* grid, const GridShape& shape, VectorSelection selection) {
  if (selection.whole.isAutomatic()) {
    const FoundArray found = defaultGridVelocity(grid);
    selection.whole = found ? ArraySelection{found.name(), found.onCells ? 1 : 0} : ArraySelection();
  }
  VectorSource source = findVelocity(grid, selection);
  if (source.label.empty()) refuseNoVelocity(grid);
  // On a flat grid, a velocity of two components lies in the grid's plane, whichever axis is the normal.
  const auto hasOnePoint = [](const GridShape::IndexAxis& axis) { return axis.points == 1; };
  const bool byCells =
      source.components[0].found.onCells && std::none_of(shape.axes.begin(), shape.axes.end(), hasOnePoint);
  const auto isThin = [&](const GridShape::IndexAxis& axis) { return axis.samples(byCells) == 1; };
  const auto* normal = std::find_if(shape.axes.begin(), shape.axes.end(), isThin);
  const bool isSlab = std::count_if(shape.axes.begin(), shape.axes.end(), isThin) == 1;
  if (isSlab && !selection.isSeparate() && !source.components[2].found) {
    std::rotate(source.components.begin() + normal->worldAxis, source.components.begin() + 2,
                source.components.end());
  }
  return source;
}

VelocityReader::VelocityReader(const GridShape& shape, const GridLayout& layout, const VectorSource& source)
    : layout_(layout), source_(source) {
  for (int w = 0; w < 3; ++w) {
    const VectorSource::Component& component = source.components[w];
    if (component.found)
      readers_[w].emplace(shape, layout, component.found, component.index,
                          fillValuesToNan({true, withoutZero(layout.fillValues)}));
  }
  for (int a = 1; a < 3 && layout.grid.startsWithLongitude; ++a) {
    const Axis& axis = layout.wholeGrid().axes[a];
    if (!axis.isLatitude) continue;
    for (int i = 0; i < axis.size; ++i) stretch_.push_back(1 / axis.shrinkage(i));
    parallelStride_ = layout.wholeGrid().lattice().stride[a];
  }
}

template <class Real>
void VelocityReader::read(std::int64_t first, int count, const std::array<Real*, 3>& planes) const {
  double world[3][block];
  for (int w = 0; w < 3; ++w) {
    if (readers_[w]) {
      readers_[w]->read(first, count, world[w]);
    } else {
      std::fill_n(world[w], count, 0);
    }
  }
  const bool stillIsSolid = std::count(layout_.fillValues.begin(), layout_.fillValues.end(), 0) > 0;
  for (int i = 0; i < count && stillIsSolid; ++i) {
    if (world[0][i] == 0 && world[1][i] == 0 && world[2][i] == 0) world[0][i] = notANumber<double>;
  }
  for (int a = 0; a < 3; ++a) {
    if (planes[a] == nullptr) continue;
    std::array<double, 3> row = layout_.toGrid[a];
    for (double& entry : row) entry *= layout_.velocityScale;
    Real* const plane = planes[a];
    host::withBestSimd([&world, row, plane, count] {
      for (int i = 0; i < count; ++i) {
        const double along = row[0] * world[0][i] + row[1] * world[1][i] + row[2] * world[2][i];
        // Zero times infinity is NaN, which would pass for a solid.
        const double size = std::fabs(world[0][i]) + std::fabs(world[1][i]) + std::fabs(world[2][i]);
        plane[i] = Real(choose(size == infinity<double>, size, along));
      }
    });
  }
  for (int i = 0; i < count && !stretch_.empty(); ++i) {
    planes[0][i] *= Real(stretch_[(first + i) / parallelStride_ % stretch_.size()]);
  }
}

template <class Real>
Velocity VelocityReader::upload(Context& context, vtkMTimeType upstreamEditTime) const {
  DeviceArrayCache::Key key{&context.device(), {}, conversion(sizeof(Real))};
  for (const VectorSource::Component& component : source_.components) {
    if (component.found) key.sources.push_back(component.found.array);
  }
  const bool flat = layout_.grid.isFlat();
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    for (std::int64_t done = 0; done < count; done += block) {
      const auto plane = [&](int p) { return static_cast<Real*>(planes[p]) + done; };
      read<Real>(first + done, int(std::min<std::int64_t>(block, count - done)),
                 {plane(0), flat ? nullptr : plane(1), plane(flat ? 1 : 2)});
    }
  };
  const auto make = [&] { return uploadWindow(context, layout_.grid, flat ? 2 : 3, sizeof(Real), fill); };
  // The upload is collective, so several ranks skip the cache: one might have a hit where another has not.
  const std::vector<Buffer> planes =
      context.ranks().isAlone() ? DeviceArrayCache::instance().findOrMake(key, upstreamEditTime, make)
                                : make();
  return {planes[0], flat ? Buffer() : planes[1], planes.back()};
}

std::string VelocityReader::conversion(std::size_t valueBytes) const {
  std::string text = concat("velocity ", valueBytes, layout_.onCells ? " cells" : " points");
  const auto add = [&](double number) { text.append(reinterpret_cast<const char*>(&number), sizeof number); };
  for (int n = 0; n < 3; ++n) {
    add(source_.components[n].found ? source_.components[n].index : -1);
    add(layout_.grid.axes[n].stored());
    add(layout_.grid.axes[n].size);
    std::for_each(layout_.toGrid[n].begin(), layout_.toGrid[n].end(), add);
    std::for_each(layout_.grid.axes[n].nodes.begin(), layout_.grid.axes[n].nodes.end(), add);
  }
  add(layout_.velocityScale);
  add(double(layout_.fillValues.size()));
  std::for_each(layout_.fillValues.begin(), layout_.fillValues.end(), add);
  std::for_each(stretch_.begin(), stretch_.end(), add);
  return text;
}

template Velocity VelocityReader::upload<float>(Context&, vtkMTimeType) const;
template Velocity VelocityReader::upload<double>(Context&, vtkMTimeType) const;

double crossingTime(Ranks& ranks, const GridShape& shape, const GridOptions& options,
                    const VectorSource& source) {
  constexpr int run = 64;
  constexpr std::int64_t mostRuns = 4099;
  constexpr double mostSamplesCrossed = 1000;  // so that the first Apply is quick

  GridLayout layout(shape, source.isOnCells(), options);
  layout.distribute(ranks, 1);
  const VelocityReader reader(shape, layout, source);
  const std::int64_t count = layout.wholeGrid().count();
  const std::int64_t spacing = std::max<std::int64_t>(run, count / mostRuns + 1);

  double sumOfSquares = 0;
  double moving = 0;
  double fastest = 0;
  const auto take = [&](std::int64_t first, int length) {
    double speeds[3][run];
    reader.read<double>(first, length, {speeds[0], speeds[1], speeds[2]});
    for (int i = 0; i < length; ++i) {
      const double speed = std::hypot(speeds[0][i], speeds[1][i], speeds[2][i]);
      if (!std::isnormal(speed)) continue;
      for (int a = 0; a < 3; ++a) sumOfSquares += std::pow(speeds[a][i] / layout.wholeGrid().axes[a].size, 2);
      fastest = std::max(fastest, speed);
      ++moving;
    }
  };
  for (std::int64_t first = 0; first < count; first += spacing)
    forEachOwnedRun(ranks, layout, first, int(std::min<std::int64_t>(run, count - first)), take);
  sumOfSquares = ranks.sum(sumOfSquares);
  moving = ranks.sum(moving);
  fastest = ranks.largest(fastest);
  return moving == 0 ? 0 : std::min(0.5 / std::sqrt(sumOfSquares / moving), mostSamplesCrossed / fastest);
}

}  // namespace kinema
