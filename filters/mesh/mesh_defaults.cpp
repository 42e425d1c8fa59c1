#include "filters/mesh/mesh_defaults.h"

#include <algorithm>

#include "core/earth.h"
#include "core/error.h"
#include "filters/arrays/field_data.h"
#include "vtkDataSet.h"
#include "vtkMath.h"
#include "vtkStructuredGrid.h"

namespace kinema {
namespace {

/// Whether the first few points are all as far from the origin as each other.
bool liesOnSphere(vtkDataSet* data) {
  constexpr vtkIdType looked = 8;
  if (data->GetNumberOfPoints() < looked) return false;
  const auto radiusOf = [&](vtkIdType point) {
    const double* place = data->GetPoint(point);
    return std::hypot(place[0], place[1], place[2]);
  };
  for (vtkIdType point = 1; point < looked; ++point) {
    if (!(std::abs(radiusOf(point) - radiusOf(0)) <= 1e-6 * radiusOf(0))) return false;
  }
  return true;
}

/// A deep layer in degrees lies almost on a sphere too, but at one height.
bool isLayerOfGlobe(vtkDataSet* data) {
  auto* grid = vtkStructuredGrid::SafeDownCast(data);
  if (grid == nullptr || !liesOnSphere(grid)) return false;
  int sizes[3];
  grid->GetDimensions(sizes);
  double first[3];
  double last[3];
  grid->GetPoint(0, first);
  grid->GetPoint(vtkIdType(sizes[0]) * sizes[1] - 1, last);
  const double radius = vtkMath::Norm(first);
  return std::abs(vtkMath::Norm(last) - radius) <= 1e-6 * radius &&
         std::abs(last[2] - first[2]) > 1e-4 * radius;
}

}  // namespace

Bounds boundsOfMesh(Ranks& ranks, const MeshBlocks& blocks) {
  Bounds own;
  for (const MeshBlock& block : blocks.domain) {
    const double* ends = block.data->GetBounds();
    own.merge({{ends[0], ends[2], ends[4]}, {ends[1], ends[3], ends[5]}});
  }
  Bounds all;
  for (const Bounds& bounds : ranks.gather(own)) all.merge(bounds);
  return all;
}

Vec3d trueExtentOf(const Bounds& bounds, bool isLongitudeLatitude) {
  const Vec3d extent = bounds.extent();
  if (!isLongitudeLatitude) return extent;
  constexpr double metres = earthRadius * radiansPerDegree;
  return {metres * extent.x * std::cos(bounds.middle().y * radiansPerDegree), metres * extent.y, extent.z};
}

MeshOptions meshOptionsOf(const GridOptions& options, int haloWidth) {
  options.checkPeriodicPairs();
  MeshOptions made{options.isLongitudeLatitude, {}, haloWidth};
  for (int a = 0; a < 3; ++a) {
    made.isPeriodic[a] = options.boundaries[2 * a] == Boundary::Periodic;
    if (!made.isPeriodic[a] || !options.isLongitudeLatitude) continue;
    throw Error(
        "A mesh in longitude and latitude cannot be Periodic, and one that goes all the way round is joined ",
        "without that. Set its boundaries to Zero Gradient.");
  }
  return made;
}

void requireDegrees(Ranks& ranks, const MeshBlocks& blocks) {
  if (!ranks.any(!blocks.domain.empty() && isLayerOfGlobe(blocks.domain.front().data))) return;
  throw Error("Coordinates is Longitude Latitude, but the points lie on a sphere. ",
              "Turn off the reader's Spherical Coordinates, or set Coordinates to Cartesian.");
}

std::vector<std::string> reviewMeshUnits(const MeshBlocks& blocks, const CellSurvey& survey,
                                         const GridOptions& options,
                                         const std::vector<SubsampledComponent>& columns,
                                         const UnitClues& clues) {
  vtkDataSet* first = blocks.domain.at(0).data;
  const std::string name = columns.at(0).source.found.name();
  if (!options.isLongitudeLatitude && !fieldText(first, (name + "_units").c_str()).empty() &&
      liesOnSphere(first)) {
    return {concat("The reader has laid the file on a sphere, where '", name,
                   "' is taken to point along X and not east. ",
                   "Turn off its Spherical Coordinates, and set Coordinates to Longitude Latitude.")};
  }
  const Bounds& box = survey.inputBounds;
  const double spacing =
      survey.typicalSize / survey.chart.scale * (options.isLongitudeLatitude ? earthRadius : 1);
  return reviewUnits(first,
                     {{{{box.low.x, box.high.x}, {box.low.y, box.high.y}, {box.low.z, box.high.z}}}, spacing},
                     options, columns, clues);
}

double crossingTime(Ranks& ranks, const MeshBlocks& blocks, const MeshMedium& medium) {
  constexpr double mostCrossings = 10;  // by the fastest flow, so that the first Apply is quick
  const GridOptions& options = medium.selection().options;
  const Vec3d extent = trueExtentOf(boundsOfMesh(ranks, blocks), options.isLongitudeLatitude);
  // A thin axis would make any round-off across it look fast.
  const double least = options.isLongitudeLatitude ? 1 : 0.05 * largestMagnitude(extent);
  double sumOfSquares = 0;
  double moving = 0;
  double fastest = 0;
  for (const Vec3d& velocity : medium.samples()) {
    Vec3d rate{};
    for (int a = 0; a < 3; ++a) rate[a] = options.velocityScale() * velocity[a] / std::max(extent[a], least);
    if (!std::isnormal(dot(rate, rate))) continue;
    sumOfSquares += dot(rate, rate);
    fastest = std::max(fastest, lengthOf(rate));
    ++moving;
  }
  return moving == 0 ? 0 : std::min(0.5 / std::sqrt(sumOfSquares / moving), mostCrossings / fastest);
}

}  // namespace kinema
