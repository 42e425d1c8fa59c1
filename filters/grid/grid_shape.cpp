#include "filters/grid/grid_shape.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/composite.h"
#include "filters/arrays/points.h"
#include "filters/grid/plain_grid.h"
#include "grid/grid.h"
#include "vtkBoundingBox.h"
#include "vtkImageData.h"
#include "vtkMath.h"
#include "vtkMatrix3x3.h"
#include "vtkRectilinearGrid.h"

namespace kinema {
namespace {

using IndexAxis = GridShape::IndexAxis;

constexpr std::array<char, 3> axisNames{'X', 'Y', 'Z'};

IndexAxis axisOfImage(vtkImageData* image, int a) {
  IndexAxis axis;
  axis.points = image->GetDimensions()[a];
  for (int w = 0; w < 3; ++w) axis.direction[w] = image->GetDirectionMatrix()->GetElement(w, a);
  const double scale = vtkMath::Normalize(axis.direction.data());
  if (!std::isnormal(scale))
    throw Error("The image's direction matrix has no ", axisNames[a], " axis. Correct it.");
  const double spacing = image->GetSpacing()[a] * scale;
  if (axis.points > 1 && !std::isnormal(spacing)) {
    throw Error("The spacing along ", axisNames[a], " is ", image->GetSpacing()[a],
                ". Give the image a finite spacing other than 0, in its file or reader. If Resample To Image "
                "made it from flat data, set its Sampling Dimensions to 1 along ",
                axisNames[a], ".");
  }
  if (axis.points > 1) axis.spacing = spacing;
  axis.first =
      vtkMath::Dot(image->GetOrigin(), axis.direction.data()) + image->GetExtent()[2 * a] * axis.spacing;
  return axis;
}

IndexAxis axisOfCoordinates(vtkDataArray* array, int points, int a) {
  IndexAxis axis;
  axis.points = points;
  axis.direction[a] = 1;
  if (points > 1) requireCoordinates(array, points, a);
  if (array != nullptr && array->GetNumberOfTuples() > 0) readComponent(array, 0, 0, 1, &axis.first);
  if (points == 1) return axis;

  std::vector<double> values(points);
  readComponent(array, 0, 0, points, values.data());
  const double sign = values[1] > values[0] ? 1 : -1;
  for (int i = 1; i < points; ++i) {
    const double step = sign * (values[i] - values[i - 1]);
    if (step > 0 && std::isfinite(step)) continue;
    throw Error("The ", axisNames[a], " coordinates are not monotonic: ", values[i - 1], " at index ", i - 1,
                " is followed by ", values[i], ". Sort them and remove repeats, or use Resample To Image.");
  }
  axis.spacing = (values.back() - axis.first) / (points - 1);

  // Coordinates that are evenly spaced but for rounding in storage count as evenly spaced.
  const double epsilon = array->GetDataType() == VTK_FLOAT ? 1.2e-7 : 1e-14;
  const double rounding =
      epsilon * std::max(std::abs(axis.first), std::abs(values.back())) / std::abs(axis.spacing);
  bool isEven = true;
  for (int i = 0; i < points; ++i) {
    values[i] = (values[i] - axis.first) / axis.spacing;
    isEven = isEven && std::abs(values[i] - i) <= std::min(rounding, 0.01);
  }
  if (!isEven) axis.nodes = std::move(values);
  return axis;
}

void assignWorldAxes(std::array<IndexAxis, 3>& axes) {
  std::array order{0, 1, 2};
  double bestAlignment = -1;
  do {
    double alignment = 0;
    for (int a = 0; a < 3; ++a) alignment += std::abs(axes[a].direction[order[a]]);
    if (alignment <= bestAlignment + 1e-9) continue;
    bestAlignment = alignment;
    for (int a = 0; a < 3; ++a) axes[a].worldAxis = order[a];
  } while (std::next_permutation(order.begin(), order.end()));
}

bool isSameAxis(const IndexAxis& one, const IndexAxis& other) {
  if (one.points == 1) return true;  // a NetCDF reader may put the time on a flat axis
  const double tolerance = 1e-3 * std::abs(one.spacing);
  const int checked = one.nodes.empty() && other.nodes.empty() ? 1 : one.points;
  for (int n = 0; n <= checked; ++n) {
    const int i = n == checked ? one.points - 1 : n;
    const double shift = one.first + one.node(i) * one.spacing - other.first - other.node(i) * other.spacing;
    if (std::abs(shift) > tolerance) return false;
  }
  return vtkMath::Dot(one.direction.data(), other.direction.data()) > 1 - 1e-10;
}

}  // namespace

std::string samplingAdvice(const std::vector<vtkDataSet*>& blocks) {
  vtkBoundingBox box;
  for (vtkDataSet* block : blocks) box.AddBounds(block->GetBounds());
  std::string flat;
  for (int w = 0; w < 3 && box.IsValid() != 0; ++w) {
    if (box.GetLength(w) == 0) flat += concat(flat.empty() ? "" : " and ", axisNames[w]);
  }
  return flat.empty() ? "" : ", with Sampling Dimensions of 1 along " + flat;
}

vtkDataSet* gridIn(vtkDataObject* input) {
  const std::vector<vtkDataSet*> blocks = blocksOf(input);
  const auto remedy = [&] {
    return concat(" Apply Resample To Image first", samplingAdvice(blocks), ": Kinema honours its mask.");
  };
  if (blocks.size() > 1)
    throw Error("The input has ", blocks.size(), " blocks, and this filter needs one grid.", remedy());
  vtkDataObject* only = blocks.empty() ? input : blocks.front();
  if (only->IsA("vtkImageData") != 0 || only->IsA("vtkRectilinearGrid") != 0) return blocks.front();
  throw Error("The input is a ", only->GetClassName(),
              only->IsA("vtkStructuredGrid") != 0 ? " whose points do not lie on lines along the axes" : "",
              ", and this filter needs an image or a rectilinear grid.", remedy(),
              only->IsA("vtkStructuredGrid") != 0
                  ? " For a NetCDF file, turn off Spherical Coordinates instead."
                  : "");
}

GridShape::GridShape(vtkDataSet* grid) {
  if (auto* image = vtkImageData::SafeDownCast(grid)) {
    for (int a = 0; a < 3; ++a) axes[a] = axisOfImage(image, a);
    image->GetPoint(0, firstPoint.data());
  } else {
    auto* rectilinear = vtkRectilinearGrid::SafeDownCast(grid);
    const std::array coordinates{rectilinear->GetXCoordinates(), rectilinear->GetYCoordinates(),
                                 rectilinear->GetZCoordinates()};
    for (int a = 0; a < 3; ++a)
      axes[a] = axisOfCoordinates(coordinates[a], rectilinear->GetDimensions()[a], worldAxesOf(grid)[a]);
    for (int a = 0; a < 3; ++a) firstPoint[worldAxesOf(grid)[a]] = axes[a].first;
  }
  for (int a = 0; a < 3; ++a) {
    if (axes[a].points <= Axis::longest) continue;
    throw Error("The grid has ", axes[a].points, " points along ", axisNames[a], ", and the limit is ",
                Axis::longest, ". Use Extract Subset.");
  }
  assignWorldAxes(axes);

  for (int a = 0; a < 3; ++a) {
    vtkMath::Cross(axes[(a + 1) % 3].direction.data(), axes[(a + 2) % 3].direction.data(), toAxes[a].data());
    const double volume = vtkMath::Dot(toAxes[a].data(), axes[a].direction.data());
    if (!(std::abs(volume) > 1e-6)) throw Error("The image's direction matrix is singular. Correct it.");
    for (double& entry : toAxes[a]) entry /= volume;
  }
}

std::int64_t GridShape::samples(bool onCells) const {
  return std::int64_t(axes[0].samples(onCells)) * axes[1].samples(onCells) * axes[2].samples(onCells);
}

std::array<std::array<double, 2>, 3> GridShape::bounds() const {
  std::array<std::array<double, 2>, 3> ends{};
  for (int w = 0; w < 3; ++w) {
    ends[w].fill(firstPoint[w]);
    for (const IndexAxis& axis : axes) {
      const double reach = (axis.points - 1) * axis.spacing * axis.direction[w];
      ends[w][reach > 0 ? 1 : 0] += reach;
    }
  }
  return ends;
}

void GridShape::requireRightAngles(const char* process) const {
  for (int a = 0; a < 3; ++a) {
    const IndexAxis& next = axes[(a + 1) % 3];
    const double cosine = vtkMath::Dot(axes[a].direction.data(), next.direction.data());
    if (axes[a].points > 1 && next.points > 1 && std::abs(cosine) > 1e-3) {
      throw Error("The image's axes are not at right angles, which ", process,
                  " needs. Apply Resample To Image first.");
    }
  }
}

void GridShape::requireSame(const GridShape& later, double time) const {
  const auto size = [](const GridShape& shape) {
    return concat(shape.axes[0].points, " x ", shape.axes[1].points, " x ", shape.axes[2].points);
  };
  const char* remedy = " Apply Resample To Image with fixed bounds first.";
  if (size(*this) != size(later)) {
    throw Error("The grid changes shape at time ", time, ", from ", size(*this), " points to ", size(later),
                ".", remedy);
  }
  for (int a = 0; a < 3; ++a) {
    if (isSameAxis(axes[a], later.axes[a])) continue;
    throw Error("The grid changes shape at time ", time, ": its points move along ", axisNames[a], ".",
                remedy);
  }
}

}  // namespace kinema
