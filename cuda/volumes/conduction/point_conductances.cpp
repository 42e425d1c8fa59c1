// Linear finite elements on simplices, and virtual elements on other cells.
#include "volumes/conduction/intrinsic_delaunay.h"
#include "volumes/conduction/material.h"
#include "volumes/least_squares.h"
#include "volumes/vertex_rows.h"

namespace kinema {
namespace {

/// The weights between each two corners of one cell.
class CellWeights {
public:
  CellGeometry geometry;

  /// The energy is V·|G|² + Σ s·(difference along an edge − G·edge)², for the cell's mean gradient G. So it
  /// is exact for a linear field, and on a box it is the grid's stencil.
  void find(const ControlVolumes& volumes, const MaterialView& material, std::int32_t cell) {
    volumes.cells().measure(cell, geometry);
    count_ = int(geometry.vertices.size());
    weights_.assign(count_ * count_, 0);
    corners_.clear();
    for (const std::int32_t vertex : geometry.vertices)
      corners_.push_back(material.ofCorner(volumes.sampleOf(vertex)));
    const auto [least, most] = std::minmax_element(corners_.begin(), corners_.end());
    const bool jumps = !isSameMaterial(*least, *most);
    double mean = 0;
    for (const double corner : corners_) mean += corner / count_;
    const double factor = material.ofCell(cell) * (jumps || *most == *least ? *least : mean);

    if (jumps || !geometry.isSimplex()) findEdges(material);
    if (factor > 0) findConsistent(material, factor);
    // What an edge conducts beyond the poorest corner can only add to the energy, so the sum stays stable.
    for (std::size_t n = 0; n < edges_.size() && jumps; ++n) {
      const double one = corners_[edges_[n].a];
      const double other = corners_[edges_[n].b];
      const double series = one > 0 && other > 0 ? 2 / (1 / one + 1 / other) : 0;
      at(edges_[n].a, edges_[n].b) += material.ofCell(cell) * (series - *least) * edges_[n].weight;
    }
  }

  double& at(int a, int b) { return weights_[std::min(a, b) * count_ + std::max(a, b)]; }

private:
  struct Edge {
    int a;
    int b;
    double weight;
  };

  void findEdges(const MaterialView& material) {
    edges_.clear();
    geometry.forEachDualPiece([&](int a, int b, const Vec3d&, double volume) {
      const Vec3d edge = geometry.places[b] - geometry.places[a];
      const double square = dot(edge, edge);
      const double along = dot(edge, material.stretched(geometry.centre, edge)) / square;
      edges_.push_back({a, b, geometry.dimension() * std::abs(volume) / square * along});
    });
  }

  void findConsistent(const MaterialView& material, double factor) {
    slopes_.assign(count_, {});
    for (const CellGeometry::Face& face : geometry.faces) {
      for (int n = 0; n < face.size; ++n)
        slopes_[geometry.cornerOf(face, n)] += 1 / geometry.volume * geometry.areaOfHat(face, n);
    }
    // The energy's slope at corner a is Σ s·(difference) + pulls[a]·G − slopes[a]·Σ moments·x.
    moments_.assign(count_, {});
    Vec3d spread[3] = {};
    double weakest = infinity<double>;
    for (std::size_t n = 0; n < edges_.size() && !geometry.isSimplex(); ++n) {
      const auto [a, b, weight] = edges_[n];
      const Vec3d edge = geometry.places[b] - geometry.places[a];
      at(a, b) += weight;
      moments_[b] += weight * edge;
      moments_[a] += -weight * edge;
      for (int w = 0; w < 3; ++w) spread[w] += weight * edge[w] * edge;
      if (weight > 0) weakest = std::min(weakest, weight);
    }
    for (int a = 0; a < count_; ++a) {
      const Vec3d& slope = slopes_[a];
      const Vec3d pull = geometry.volume * material.stretched(geometry.centre, slope) - moments_[a] +
                         Vec3d{dot(spread[0], slope), dot(spread[1], slope), dot(spread[2], slope)};
      for (int b = a + 1; b < count_; ++b) {
        const double weight = at(a, b) - dot(pull, slopes_[b]) + dot(slope, moments_[b]);
        const double noise = geometry.isSimplex()
                                 ? 1e-13 * largestMagnitude(pull) * largestMagnitude(slopes_[b])
                                 : 1e-7 * weakest;
        at(a, b) = std::abs(weight) > noise ? factor * weight : 0;
      }
    }
  }

  int count_ = 0;
  std::vector<double> weights_;
  std::vector<double> corners_;
  std::vector<Edge> edges_;
  std::vector<Vec3d> slopes_;
  std::vector<Vec3d> moments_;
};

/// The weights of the triangles that flips have made, for each sample.
Rows<Coupling<double>> flippedWeights(const ControlVolumes& volumes, const MaterialView& material,
                                      const FlippedTriangles& flipped) {
  return groupedBy<Coupling<double>>(volumes.count(), [&](const auto& add) {
    for (const auto& [cell, triangle] : flipped.triangles) {
      if (triangle.isFlat()) continue;
      std::array<std::int32_t, 3> samples{};
      double mean = 0;
      for (int k = 0; k < 3; ++k)
        mean += material.ofCorner(samples[k] = volumes.sampleOf(triangle.vertices[k])) / 3;
      const double factor = material.stretched({}, {1, 0, 0}).x * material.ofCell(cell) * mean / 2;
      const std::array<double, 3> cotangents = triangle.cotangents();
      for (int k = 0; k < 3; ++k) {
        add(samples[(k + 1) % 3], {samples[(k + 2) % 3], factor * cotangents[k]});
        add(samples[(k + 2) % 3], {samples[(k + 1) % 3], factor * cotangents[k]});
      }
    }
  });
}

FlippedTriangles flipWithinMaterials(Context& context, const ControlVolumes& volumes,
                                     const MaterialView& material) {
  return flipToDelaunay(context, volumes.cells(), [&](std::int32_t cell, const CellGeometry& geometry) {
    double least = infinity<double>;
    double most = 0;
    for (const std::int32_t vertex : geometry.vertices) {
      const std::int32_t sample = volumes.sampleOf(vertex);
      least = std::min(least, sample >= 0 ? material.ofCorner(sample) : 0);
      most = std::max(most, sample >= 0 ? material.ofCorner(sample) : 0);
    }
    return isSameMaterial(least, most) ? material.ofCell(cell) : -1;
  });
}

std::vector<FaceConductance> facesOfPoints(const ControlVolumes& volumes, const MaterialView& material) {
  std::vector<FaceConductance> faces;
  for (std::int32_t sample = 0; sample < volumes.count(); ++sample) {
    if (!material.isFluid(sample)) continue;
    const Vec3d& place = volumes.place(sample);
    for (const VolumeFace& face : volumes.faces()[sample]) {
      faces.push_back({sample, face.outer, &face - &volumes.faces().entry(0), face.share,
                       unitVector(face.area), infinity<double>, face.middle, place});
    }
    if (material.isUniform()) continue;
    for (const VolumeLink& link : volumes.links()[sample]) {
      if (material.isFluid(link.other)) continue;
      const Vec3d normal = unitVector(link.area);
      const Vec3d half = link.toFace.as<double>();
      const double area = 2 * lengthOf(link.area);
      faces.push_back(
          {sample, -1, &link - &volumes.links().entry(0), area, normal,
           area * material.at(sample) * dot(normal, material.stretched(place, normal)) / lengthOf(half),
           place + half, place + half});
    }
  }
  return faces;
}

}  // namespace

Conductances conductancesOfPoints(Context& context, const ControlVolumes& volumes,
                                  const MaterialView& material) {
  const JoinedCells& cells = volumes.cells();
  const bool flips = cells.dimension() == 2 && material.isIsotropic();
  const FlippedTriangles flipped =
      flips ? flipWithinMaterials(context, volumes, material) : FlippedTriangles();
  const Rows<Coupling<double>> intrinsic = flippedWeights(volumes, material, flipped);
  const auto addCell = [&](std::int32_t cell, const auto& rowOf, CellWeights& weights) {
    if (cells.volumeOf(cell) == 0 || (flips && flipped.isReplaced[cell])) return;
    weights.find(volumes, material, cell);
    const std::vector<std::int32_t>& vertices = weights.geometry.vertices;
    for (int a = 0; a < int(vertices.size()); ++a) {
      std::vector<Coupling<double>>* row = rowOf(vertices[a]);
      for (int b = 0; b < int(vertices.size()) && row != nullptr; ++b) {
        if (b != a && weights.at(a, b) != 0) addWeight(*row, volumes.sampleOf(vertices[b]), weights.at(a, b));
      }
    }
  };
  const auto finish = [&](std::int64_t sample, std::vector<Coupling<double>>& row) {
    for (const Coupling<double>& coupling : intrinsic[sample])
      addWeight(row, coupling.column, coupling.weight);
    std::sort(row.begin(), row.end(), [](const auto& a, const auto& b) { return a.column < b.column; });
  };
  Conductances result{
      assembleRows<Coupling<double>, CellWeights>(context, volumes, volumes.ownCount(), addCell, finish)};
  result.faces = facesOfPoints(volumes, material);
  return result;
}

}  // namespace kinema
