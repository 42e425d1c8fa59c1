#include "volumes/point_shares.h"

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
  const auto add = [&](std::int32_t item, double weight) {
    if (volumes.sampleOf(item) < volumes.ownCount() && weight > 1e-9)
      addWeight(shares, volumes.sampleOf(item), weight);
  };
  CellGeometry geometry;
  for (std::int64_t n = 0; n < near.entryCount() && nearest <= furthest; ++n) {
    if (near.entry(n).weight > nearest + 1e-6) continue;
    if (volumes.onCells()) {
      add(near.entry(n).column, 1);
      continue;
    }
    cells.measure(near.entry(n).column, geometry);
    double sum = 0;
    for (int k = 0; k < int(geometry.vertices.size()); ++k) sum += weightOfCorner(geometry, k, place);
    for (int k = 0; k < int(geometry.vertices.size()); ++k)
      add(geometry.vertices[k], weightOfCorner(geometry, k, place) / sum);
  }
  return shares;
}

}  // namespace kinema
