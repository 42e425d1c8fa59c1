// The diamond scheme: a flux is the difference between two centres, less the part of it that lies along the
// face, which the face's vertices give.
#include "volumes/conduction/material.h"
#include "volumes/least_squares.h"

namespace kinema {
namespace {

/// From a cell's centre to one of its faces.
struct HalfLink {
  double conductance;
  /// From the face's middle to the place on it that the flux from the centre reaches.
  Vec3<float> foot;
};

HalfLink halfLinkOf(const CellGeometry& geometry, int index, bool isFlat, double diffusivity,
                    const MaterialView& material) {
  const CellGeometry::Face& face = geometry.faces[index];
  const Vec3d toFace = face.middle - geometry.centre;
  const Vec3d edge =
      geometry.places[geometry.cornerOf(face, 1)] - geometry.places[geometry.cornerOf(face, 0)];
  const Vec3d normal = unitVector(face.area);
  const Vec3d conormal = material.stretched(face.middle, normal);
  const double across = largestMagnitude(normal) > 0 ? dot(conormal, normal) : 1;
  if (!(across > 1e-12 * lengthOf(conormal))) return {};
  // The centre of a concave cell may lie behind a face.
  double depth = dot(toFace, normal);
  if (isFlat || !(depth > 1e-7 * lengthOf(toFace)))
    depth = 0.01 * std::max(lengthOf(toFace), 0.1 * lengthOf(edge));
  Vec3d foot = depth / across * conormal - toFace;
  foot = geometry.dimension() == 3 ? foot - dot(foot, normal) * normal
                                   : dot(foot, unitVector(edge)) * unitVector(edge);
  const double area = geometry.dimension() == 2 ? lengthOf(edge) : lengthOf(face.area);
  return {depth > 0 ? area * diffusivity * across / depth : 0, foot.as<float>()};
}

/// A cell, and the weights of one face's corners in the change along that face.
struct FaceStencil : CellGeometry {
  std::vector<double> weights;

  /// Returns the sum of their magnitudes.
  double weigh(const Face& face, const Vec3d& along) {
    const auto corner = [&](int n) { return places[cornerOf(face, n)]; };
    const Vec3d edge = corner(1) - corner(0);
    const Vec3d turned = face.size == 2 ? 1 / dot(edge, edge) * along
                                        : 0.5 / dot(face.area, face.area) * cross(face.area, along);
    weights.clear();
    double leverage = 0;
    for (int n = 0; n < face.size; ++n) {
      const Vec3d across =
          face.size == 2 ? corner(n) - corner(n + 1) : corner(n + 1) - corner(n + face.size - 1);
      leverage += std::abs(weights.emplace_back(dot(across, turned)));
    }
    return leverage;
  }
};

/// Past this sum of the weights of a face's vertices, over that of its cells, the diamond scheme can be
/// unstable.
/// They are no round numbers, which a regular mesh would meet exactly.
constexpr double mostLeverage = 3.0917;
constexpr double mostLeverageBesideSimplex = 1.2713;

struct Correction {
  std::int32_t vertex;  ///< or the complement of a link, for a fitted slope
  std::int32_t beyond;
  double weight;
};

class CellConductances {
public:
  CellConductances(Context& context, const ControlVolumes& volumes, const MaterialView& material)
      : context_(context),
        volumes_(volumes),
        cells_(volumes.cells()),
        links_(volumes.links()),
        material_(material),
        halves_(links_.entryCount()),
        weights_(links_.entryCount()) {}

  /// Also finds the halves of the links.
  std::vector<FaceConductance> findFaces() {
    const auto fill = [&](std::int64_t index, std::vector<FaceConductance>& row, CellGeometry& geometry) {
      const auto sample = std::int32_t(index);
      const std::int32_t cell = volumes_.itemOf(sample);
      if (cell < 0 || !material_.isFluid(sample)) return;
      cells_.measure(cell, geometry);
      const auto halfOf = [&](int face) {
        return halfLinkOf(geometry, face, cells_.volumeOf(cell) == 0, material_.at(sample), material_);
      };
      const auto addFace = [&](std::int32_t outer, std::int64_t place, int number) {
        const CellGeometry::Face& face = geometry.faces[number];
        const HalfLink half = halfOf(number);
        row.push_back({sample, outer, place, lengthOf(face.area), unitVector(face.area), half.conductance,
                       face.middle, face.middle + half.foot.as<double>()});
      };
      for (const VolumeFace& face : volumes_.faces()[sample])
        addFace(face.outer, &face - &volumes_.faces().entry(0), cells_.boundary()[face.outer].face);
      for (const VolumeLink& link : links_[sample]) {
        halves_[numberOf(link)] = halfOf(link.face);
        if (!material_.isFluid(link.other)) addFace(-1, numberOf(link), link.face);
      }
    };
    const auto faces = collectRows<FaceConductance, CellGeometry>(context_, volumes_.count(), fill);
    return {&faces.entry(0), &faces.entry(0) + faces.entryCount()};
  }

  /// Also finds the links' weights.
  Rows<Correction> findCorrections(bool keepsFacesApart) {
    const auto fill = [&](std::int64_t sample, std::vector<Correction>& row, FaceStencil& geometry) {
      bool isMeasured = false;
      for (std::uint32_t n = links_.startOf(sample);
           n < links_.startOf(sample + 1) && sample < volumes_.ownCount(); ++n) {
        const VolumeLink& link = links_.entry(n);
        weights_[n] = seriesWeight(sample, link);
        const Vec3d apart = apartAt(link);
        if (weights_[n] == 0 || isStraight(apart, volumes_.offsetOf(link))) continue;
        if (!std::exchange(isMeasured, true)) cells_.measure(volumes_.itemOf(sample), geometry);
        const CellGeometry::Face& face = geometry.faces[link.face];
        const double leverage = geometry.weigh(face, apart);
        weights_[n] *= warpFactor(geometry, face, volumes_.offsetOf(link));
        if (leverage > (touchesSimplex(sample, link) ? mostLeverageBesideSimplex : mostLeverage) &&
            isSameMaterial(material_.at(sample), material_.at(link.other))) {
          row.push_back({~std::int32_t(n), link.other, weights_[n]});
          continue;
        }
        for (int k = 0; k < face.size; ++k) {
          const Correction fresh{geometry.vertices[geometry.cornerOf(face, k)],
                                 keepsFacesApart ? link.other : 0, 0};
          const auto isIt = [&](const Correction& known) {
            return known.vertex == fresh.vertex && known.beyond == fresh.beyond;
          };
          findOrAdd(row, isIt, fresh).weight -= weights_[n] * geometry.weights[k];
        }
      }
    };
    return collectRows<Correction, FaceStencil>(context_, volumes_.count(), fill);
  }

  /// The columns are vertices of the mesh.
  Rows<Coupling<double>> slopesOf(const std::vector<FaceConductance>& faces) const {
    const auto fill = [&](std::int64_t n, std::vector<Coupling<double>>& row, FaceStencil& geometry) {
      const FaceConductance& face = faces[n];
      const Vec3d apart = face.middle - face.foot;
      if (face.sample >= volumes_.ownCount() || face.conductance == 0 ||
          isStraight(apart, face.foot - volumes_.place(face.sample)))
        return;
      cells_.measure(volumes_.itemOf(face.sample), geometry);
      const CellGeometry::Face& side =
          geometry.faces[face.outer >= 0 ? cells_.boundary()[face.outer].face : links_.entry(face.face).face];
      const double share = std::min(1.0, mostLeverageBesideSimplex / geometry.weigh(side, apart));
      for (int k = 0; k < side.size; ++k)
        row.push_back({geometry.vertices[geometry.cornerOf(side, k)], share * geometry.weights[k]});
    };
    return collectRows<Coupling<double>, FaceStencil>(context_, std::int64_t(faces.size()), fill);
  }

  /// Between slivers a face is too narrow for its vertices to give the slope along it, so that is fitted to
  /// the cells all round. This gives the sample's value, less what the slope adds between the two feet.
  std::vector<Coupling<double>> fittedValue(const VolumeLink& link, const double* conductivity,
                                            CellGeometry& geometry) const {
    const std::int32_t sample = links_.entry(link.twin).other;
    cells_.list(volumes_.itemOf(sample), geometry);
    std::vector<std::int32_t> vertices(geometry.faces[link.face].size);
    for (int k = 0; k < int(vertices.size()); ++k)
      vertices[k] = geometry.vertices[geometry.cornerOf(geometry.faces[link.face], k)];
    // Both cells must find the same fit, or the flux would not be kept.
    const bool leads = volumes_.comesBefore(sample, link.other);
    std::vector<Coupling<double>> row = derivativeWeights(volumes_, conductivity, leads ? sample : link.other,
                                                          vertices, -1.0 * apartAt(link));
    addWeight(row, sample, 1);
    return row;
  }

  Rows<Coupling<double>> couplings() const {
    return collectRows<Coupling<double>>(context_, volumes_.count(),
                                         [&](std::int64_t sample, auto& row, char) {
                                           for (const VolumeLink& link : links_[sample]) {
                                             if (weights_[numberOf(link)] > 0)
                                               addWeight(row, link.other, weights_[numberOf(link)]);
                                           }
                                         });
  }

private:
  std::int64_t numberOf(const VolumeLink& link) const { return &link - &links_.entry(0); }

  bool isStraight(const Vec3d& apart, const Vec3d& across) const {
    return !(lengthOf(apart) > std::max(1e-6 * lengthOf(across), 2 * cells_.roundingAlong(apart)));
  }

  bool touchesSimplex(std::int64_t sample, const VolumeLink& link) const {
    const auto isSimplex = [&](std::int64_t each) {
      return int(cells_.across(volumes_.itemOf(each)).size()) == cells_.dimension() + 1;
    };
    return isSimplex(sample) || isSimplex(link.other);
  }

  Vec3d apartAt(const VolumeLink& link) const {
    return halves_[link.twin].foot.as<double>() - halves_[numberOf(link)].foot.as<double>();
  }

  /// The halves are resistors in series. Where more than two meet at a face, they are a star.
  double seriesWeight(std::int64_t sample, const VolumeLink& link) const {
    const double own = halves_[numberOf(link)].conductance;
    const double other = halves_[link.twin].conductance;
    if (own == 0 || other == 0) return 0;
    double sum = own;
    for (const VolumeLink& each : links_[sample])
      sum += each.face == link.face ? halves_[each.twin].conductance : 0;
    return std::min(own, other) * (std::max(own, other) / sum);
  }

  /// The corners of a warped face also see some of the gradient across it. A quadrilateral's cancel.
  static double warpFactor(const FaceStencil& geometry, const CellGeometry::Face& face, const Vec3d& offset) {
    if (face.size <= 4) return 1;
    double seen = 0;
    for (int k = 0; k < face.size; ++k)
      seen += geometry.weights[k] * dot(geometry.places[geometry.cornerOf(face, k)] - face.middle, face.area);
    const double across = dot(offset, face.area);
    return across > 0 ? 1 / std::clamp(1 - seen / across, 0.5, 2.0) : 1;
  }

  Context& context_;
  const ControlVolumes& volumes_;
  const JoinedCells& cells_;
  const Rows<VolumeLink>& links_;
  const MaterialView& material_;
  ZeroedArray<HalfLink> halves_;
  ZeroedArray<double> weights_;
};

}  // namespace

Conductances conductancesOfCells(Context& context, const ControlVolumes& volumes,
                                 const MaterialView& material, bool keepsFacesApart) {
  CellConductances found(context, volumes, material);
  std::vector<FaceConductance> faces = found.findFaces();
  const Rows<Correction> corrections = found.findCorrections(keepsFacesApart);
  Conductances result{found.couplings()};
  result.faces = std::move(faces);
  const std::int64_t count = corrections.entryCount();
  const Rows<Coupling<double>> slopes = found.slopesOf(result.faces);
  if (count + slopes.entryCount() == 0) return result;

  // Vertices are numbered as the samples meet them, which keeps neighbours close in memory.
  std::vector<std::int32_t> numbers(volumes.cells().vertexCount(), -1);
  std::vector<std::int32_t> used;
  const auto numberOf = [&](std::int32_t vertex) {
    if (vertex >= 0 && numbers[vertex] >= 0) return numbers[vertex];
    if (vertex >= 0) numbers[vertex] = std::int32_t(used.size());
    used.push_back(vertex);
    return std::int32_t(used.size() - 1);
  };
  result.corrections = {corrections.starts, cpuDevice().allocate<Coupling<double>>(count + 1)};
  if (keepsFacesApart) result.beyond = cpuDevice().allocate<std::int32_t>(count + 1);
  std::vector<std::int64_t> fitted;
  for (std::int64_t n = 0; n < count; ++n) {
    if (corrections.entry(n).vertex >= 0) {
      numberOf(corrections.entry(n).vertex);
    } else {
      fitted.push_back(n);
    }
  }
  for (std::int64_t n = 0; n < slopes.entryCount(); ++n)
    slopes.entry(n).column = numberOf(slopes.entry(n).column);
  // Fitted slopes come last, since their rows are longer and a slice is padded to its longest.
  for (const std::int64_t n : fitted)
    result.corrections.entry(n).column = numberOf(corrections.entry(n).vertex);
  forEachWith<char>(context, count, [&](std::int64_t n, char) {
    const Correction& correction = corrections.entry(n);
    if (correction.vertex >= 0) result.corrections.entry(n).column = numbers[correction.vertex];
    result.corrections.entry(n).weight = correction.weight;
    if (keepsFacesApart) result.beyond.as<std::int32_t>()[n] = correction.beyond;
  });
  result.faceSlopes = slopes;
  std::vector<double> conductivity(material.isUniform() ? 0 : volumes.count());
  for (std::size_t sample = 0; sample < conductivity.size(); ++sample)
    conductivity[sample] = material.at(std::int64_t(sample));
  const double* strengths = conductivity.empty() ? nullptr : conductivity.data();
  const Rows<Coupling<double>> weights =
      vertexWeights(context, volumes, strengths, [&](std::int64_t vertex) { return numbers[vertex] >= 0; });
  result.vertices = collectRows<Coupling<double>, CellGeometry>(
      context, std::int64_t(used.size()), [&](std::int64_t n, auto& row, CellGeometry& geometry) {
        if (used[n] >= 0) return row.assign(weights[used[n]].begin(), weights[used[n]].end());
        row = found.fittedValue(volumes.links().entry(~used[n]), strengths, geometry);
      });
  return result;
}

}  // namespace kinema
