#include "volumes/point_shares.h"

#include "volumes/least_squares.h"

namespace kinema {
namespace {

/// How far beyond a cell a place is, in the cell's widths. A flat surface stands in for a curved one, so a
/// distance across it counts less.
double distanceBeyond(const CellGeometry& geometry, const Vec3d& place, double width) {
  double beyond = 0;
  for (const CellGeometry::Face& face : geometry.faces)
    beyond = std::max(beyond, dot(unitVector(face.area), place - face.middle));
  const Vec3d offset = place - geometry.centre;
  const double aside = geometry.dimension() == 1 ? lengthOf(cross(offset, geometry.faces[0].area))
                                                 : std::abs(dot(offset, geometry.normal));
  return (beyond + aside / 5) / width;
}

/// Barycentric in a simplex, and trilinear in a box: the product of the distances from the faces that lack
/// it.
double weightOfCorner(const CellGeometry& geometry, int corner, const Vec3d& place) {
  double weight = 1;
  for (const CellGeometry::Face& face : geometry.faces) {
    const auto first = geometry.corners.begin() + face.first;
    const double full = dot(face.area, face.middle - geometry.places[corner]);
    if (std::count(first, first + face.size, corner) == 0 && full > 1e-9 * geometry.volume)
      weight *= std::max(1e-12, dot(face.area, face.middle - place) / full);
  }
  return weight;
}

/// A cell and the neighbours that a place lies toward, with weights that would be linear on a grid.
std::vector<Coupling<double>> cellsToward(const ControlVolumes& volumes, std::int32_t sample,
                                          const Vec3d& place) {
  GradientFit fit;
  for (const VolumeLink& link : volumes.links()[sample]) fit.add(unitVector(volumes.offsetOf(link)), 1);
  for (const VolumeFace& face : volumes.faces()[sample]) fit.add(unitVector(face.area), 1);
  const Vec3d pull =
      fit.solve(place - volumes.place(sample), fit.factorDirections(volumes.cells().dimension()));
  std::vector<Coupling<double>> cells{{sample, 1}};
  for (const VolumeLink& link : volumes.links()[sample]) {
    const Vec3d offset = volumes.offsetOf(link);
    const double weight = std::min(2 * dot(pull, offset) / dot(offset, offset), 0.5);
    if (!(weight > 0)) continue;
    cells.push_back({link.other, weight});
    cells.front().weight = std::max(cells.front().weight - weight, 0.1);
  }
  return cells;
}

}  // namespace

// The cells that hold the point, or are nearest to holding it, share it evenly.
std::vector<Coupling<double>> samplesAround(Context& context, const ControlVolumes& volumes,
                                            const Vec3d& point) {
  constexpr double furthest = 0.05;
  const JoinedCells& cells = volumes.cells();
  const CellSurvey& survey = cells.source().survey;
  Vec3d inPlane = point;
  if (survey.flatAxis >= 0) inPlane[survey.flatAxis] = survey.inputBounds.low[survey.flatAxis];
  const Vec3d place = cells.metric().toMesh(inPlane);
  const auto fill = [&](std::int64_t cell, std::vector<Coupling<double>>& row, CellGeometry& geometry) {
    Bounds box;
    cells.source().cells.forEachPointOf(cell, [&](std::int32_t each) { box.add(cells.placeOfPoint(each)); });
    const double width = largestMagnitude(box.extent());
    if (cells.volumeOf(cell) == 0 || !(largestMagnitude(place - box.middle()) < width)) return;
    cells.measure(cell, geometry);
    row.push_back({std::int32_t(cell), distanceBeyond(geometry, place, width)});
  };
  const auto near = collectRows<Coupling<double>, CellGeometry>(context, cells.cellCount(), fill);
  double nearest = infinity<double>;
  for (std::int64_t n = 0; n < near.entryCount(); ++n) nearest = std::min(nearest, near.entry(n).weight);
  nearest = context.ranks().smallest(nearest);

  std::vector<Coupling<double>> shares;
  const auto add = [&](std::int32_t sample, double weight) {
    if (sample < volumes.ownCount() && weight > 1e-9) addWeight(shares, sample, weight);
  };
  CellGeometry geometry;
  for (std::int64_t n = 0; n < near.entryCount() && nearest <= furthest; ++n) {
    if (near.entry(n).weight > nearest + 1e-6) continue;
    if (volumes.onCells()) {
      for (const auto& [sample, weight] : cellsToward(volumes, volumes.sampleOf(near.entry(n).column), place))
        add(sample, weight);
      continue;
    }
    cells.measure(near.entry(n).column, geometry);
    double sum = 0;
    for (int k = 0; k < int(geometry.vertices.size()); ++k) sum += weightOfCorner(geometry, k, place);
    for (int k = 0; k < int(geometry.vertices.size()); ++k)
      add(volumes.sampleOf(geometry.vertices[k]), weightOfCorner(geometry, k, place) / sum);
  }
  return shares;
}

}  // namespace kinema
