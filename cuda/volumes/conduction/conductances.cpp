#include "volumes/conduction/conductances.h"

#include <cfloat>

#include "volumes/conduction/material.h"
#include "volumes/least_squares.h"

namespace kinema {
namespace {

/// The diffusivity along a link, whose parts are resistors in series.
double diffusivityAlong(const ControlVolumes& volumes, const MaterialView& material, std::int64_t sample,
                        const VolumeLink& link) {
  const auto series = [](double own, double other, double share) {
    return own > 0 && other > 0 ? 1 / (share / own + (1 - share) / other) : 0;
  };
  if (material.isUniform()) return 1;
  if (volumes.onCells()) {
    const auto depthOf = [](const VolumeLink& half) {
      return std::abs(dot(half.toFace.as<double>(), unitVector(half.area)));
    };
    const double own = depthOf(link) + DBL_MIN;
    const double other = depthOf(volumes.links().entry(link.twin)) + DBL_MIN;
    return series(material.at(sample), material.at(link.other), own / (own + other));
  }
  const JoinedCells& cells = volumes.cells();
  const auto theirs = cells.cellsAt(volumes.itemOf(link.other));
  double volume = 0;
  double moment = 0;
  for (const std::int32_t cell : cells.cellsAt(volumes.itemOf(sample))) {
    if (!std::binary_search(theirs.begin(), theirs.end(), cell)) continue;
    volume += cells.volumeOf(cell);
    moment += cells.volumeOf(cell) * material.ofCell(cell);
  }
  return moment / volume * series(material.ofCorner(sample), material.ofCorner(link.other), 0.5);
}

}  // namespace

Conductances conductancesOf(Context& context, const ControlVolumes& volumes, const MeshMaterial& material) {
  const MaterialView view(context, volumes, material);
  return volumes.onCells() ? conductancesOfCells(context, volumes, view, material.keepsFacesApart)
                           : conductancesOfPoints(context, volumes, view);
}

// A cell has a correction for each of its vertices, and a weight in each. A point is coupled to all the other
// corners of its cells, of which a hexahedron has 26 to its 6 edges.
double couplingBound(const ControlVolumes& volumes) {
  const JoinedCells& cells = volumes.cells();
  const auto links = double(volumes.links().entryCount());
  const auto corners = double(cells.source().cells.entryCount());
  if (volumes.onCells()) return links + 2 * corners;
  return links * (corners > double((cells.dimension() + 1) * cells.cellCount()) ? 4.5 : 1);
}

// The flux is fitted to what passes along each link, since that is continuous where materials meet.
std::array<Buffer, 3> diffusiveFluxOf(Context& context, const ControlVolumes& volumes,
                                      const MeshMaterial& material, const Conductances& conductances,
                                      double scale, const double* values, const double* entering) {
  const MaterialView view(context, volumes, material);
  const int dimension = volumes.cells().dimension();
  std::array<Buffer, 3> components;
  for (Buffer& component : components) component = cpuDevice().allocate<double>(volumes.count());
  const std::vector<FaceConductance>& faces = conductances.faces;
  forEachWith<char>(context, volumes.count(), [&](std::int64_t sample, char) {
    const Vec3d& place = volumes.place(sample);
    GradientFit fit;
    Vec3d sum{};
    const auto add = [&](const Vec3d& offset, double drop) {
      const double square = dot(offset, offset);
      if (!(square > 0)) return;
      fit.add(offset, 1 / square);
      sum += drop / square * offset;
    };
    if (sample < volumes.ownCount() && view.isFluid(sample)) {
      const auto dropAlong = [&](std::int64_t from, const VolumeLink& link) {
        return scale * diffusivityAlong(volumes, view, from, link) * (values[from] - values[link.other]);
      };
      for (const VolumeLink& link : volumes.links()[sample]) {
        if (view.isFluid(link.other)) add(volumes.offsetOf(link), dropAlong(sample, link));
      }
      // A node within an edge or a face of a cell has neighbours only along that.
      const bool isShort = !volumes.onCells() && (GradientFit(fit).factorDirections(dimension) < dimension ||
                                                  volumes.links()[sample].size() < 3);
      for (const VolumeLink& link : volumes.links()[sample]) {
        if (!isShort || dimension == 1 || !view.isFluid(link.other)) continue;
        for (const VolumeLink& next : volumes.links()[link.other]) {
          if (view.isFluid(next.other) && next.other != sample)
            add(volumes.offsetOf(link) + volumes.offsetOf(next),
                dropAlong(sample, link) + dropAlong(link.other, next));
        }
      }
      auto face = std::partition_point(faces.begin(), faces.end(),
                                       [&](const FaceConductance& each) { return each.sample < sample; });
      for (; face != faces.end() && face->sample == sample; ++face) {
        if (face->conductance > 0 && std::isfinite(face->conductance))
          add(face->foot - place, -view.at(sample) * entering[face - faces.begin()] / face->conductance);
      }
    }
    const Vec3d flux = view.stretched(place, fit.solve(sum, fit.factorDirections(dimension)));
    const Vec3d along = volumes.cells().metric().vectorToInput(place, flux);
    for (int w = 0; w < 3; ++w) components[w].as<double>()[sample] = along[w];
  });
  return components;
}

}  // namespace kinema
