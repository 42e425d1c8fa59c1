#include "volumes/boundary_survey.h"

#include <numeric>
#include <unordered_map>

#include "core/error.h"
#include "core/transfers.h"
#include "mesh/boundary_faces.h"

namespace kinema {
namespace {

/// Triangles or lines, with a search for those that a place lies over.
class FacetTree {
public:
  FacetTree(Context& context, int dimension, std::vector<PatchFacet> facets) : facets_(std::move(facets)) {
    naming_.mesh.dimension = dimension;
    const auto count = std::int64_t(facets_.size());
    const Buffer boxes = uploadEach<BoundingBox>(cpuDevice(), count, [&](std::int64_t n) {
      Bounds box;
      for (const Vec3d& corner : facets_[n].corners) box.add(corner);
      return boxAround(box.low, box.high, NameFaces<double>::slack * largestMagnitude(box.extent()));
    });
    if (count > 0) tree_ = buildBvh(context, boxes.as<BoundingBox>(), count);
  }

  /// Calls `visit(facet, distance)` for each that is roughly normal to `outward`.
  template <class Visit>
  void visitUnder(const Vec3d& place, const Vec3d& outward, const Visit& visit) const {
    walkBvh(tree_.view(), [&](const BvhNode& node, const LeafRange& leaves) {
      if (!overlap(node.box(), {place.as<float>(), place.as<float>()})) return false;
      if (leaves.end - leaves.first > 1) return true;
      const double distance = naming_.distanceTo(facets_[node.child], place, outward);
      if (std::isfinite(distance)) visit(facets_[node.child], distance);
      return false;
    });
  }

  /// Calls `visit(facet)` for each that a segment crosses well between its ends. Lines stand for walls along
  /// `upright`.
  template <class Visit>
  void visitCrossed(const Vec3d& from, const Vec3d& to, const Vec3d& upright, const Visit& visit) const {
    Bounds span;
    span.add(from);
    span.add(to);
    const BoundingBox box = boxAround(span.low, span.high, 0.0);
    const bool hasLines = naming_.mesh.dimension == 2;
    walkBvh(tree_.view(), [&](const BvhNode& node, const LeafRange& leaves) {
      if (!overlap(node.box(), box)) return false;
      if (leaves.end - leaves.first > 1) return true;
      const auto& corners = facets_[node.child].corners;
      const Vec3d one = corners[1] - corners[0];
      const Vec3d other = hasLines ? upright : corners[2] - corners[0];
      const Vec3d back = from - to;
      const Vec3d offset = from - corners[0];
      const double scale = 1 / dot(back, cross(one, other));
      const double along = scale * dot(offset, cross(one, other));
      const double u = scale * dot(back, cross(offset, other));
      const double v = hasLines ? 0 : scale * dot(back, cross(one, offset));
      if (along > 0.02 && along < 0.98 && u >= 0 && v >= 0 && u + v <= 1) visit(facets_[node.child]);
      return false;
    });
  }

private:
  std::vector<PatchFacet> facets_;
  NameFaces<double> naming_{};
  Bvh tree_;
};

struct OpenFace {
  OuterSide side;
  Vec3d middle;
  Vec3d outward;
  double width;
  double depth;  ///< from the cell's centre
  std::uint8_t nearSides = 0;
  bool touches = false;
  bool isCrossed = false;  ///< by another part's boundary
};

/// A face that a mesher has left slightly tilted counts too, if it is within `slack` of its own width.
std::uint8_t sidesOf(const JoinedCells& cells, const CellGeometry& geometry, const CellGeometry::Face& face,
                     const OpenFace& open, double slack) {
  const Bounds& bounds = cells.source().survey.inputBounds;
  const Metric& metric = cells.metric();
  unsigned sides = 0;
  for (int side = 0; side < 6; ++side) {
    const int a = side / 2;
    Vec3d axis{};
    axis[a] = 1;
    const double exact = std::max(2 * cells.roundingAlong(axis), 1e-3 * open.depth);
    const bool faces = !metric.isInDegrees() && cells.dimension() > 1 &&
                       (side % 2 == 0 ? -1 : 1) * open.outward[a] > 1 - slack / 4;
    const double gap = faces ? std::max(exact, slack * std::min(open.width, bounds.extent()[a] / 20)) : exact;
    bool lies = bounds.extent()[a] > (metric.isInDegrees() ? 0 : gap) && a != cells.source().survey.flatAxis;
    for (int n = 0; n < face.size && lies; ++n) {
      const Vec3d& place = geometry.places[geometry.cornerOf(face, n)];
      Vec3d moved = metric.toInput(place);
      moved[a] = side % 2 == 0 ? bounds.low[a] : bounds.high[a];
      lies = largestMagnitude(metric.toMesh(moved) - place) <= gap;
    }
    sides |= unsigned(lies) << side;
  }
  return std::uint8_t(sides);
}

/// Collective. See JoinedCells::roughSides.
unsigned findRoughSides(Ranks& ranks, const JoinedCells& cells, const Rows<OpenFace>& open) {
  unsigned rough = 0;
  for (int side = 0; side < 6; ++side) {
    double within = 0;
    double near = 0;
    for (std::int64_t n = 0; n < open.entryCount(); ++n) {
      const OpenFace& face = open.entry(n);
      const double area =
          face.side.cell < cells.source().ownCells ? std::pow(face.width, cells.dimension() - 1) : 0;
      within += (face.side.sides >> side & 1) * area;
      near += (face.nearSides >> side & 1) * area;
    }
    within = ranks.sum(within);
    rough |= unsigned(ranks.sum(near) > 1.3 * within && within > 0) << side;
  }
  return rough;
}

std::vector<std::uint8_t> rimOf(const MeshSource& source) {
  std::vector<std::uint8_t> isRim(source.cells.cellCount);
  if (!source.halo) return isRim;
  std::vector<std::int32_t> each(isRim.size());
  std::iota(each.begin(), each.end(), 0);
  const std::vector<SimplexHome> homes = source.halo->homesOf(each.data(), source.cells.cellCount);
  for (std::size_t cell = 0; cell < isRim.size(); ++cell)
    isRim[cell] = std::uint8_t(homes[cell].rank == SimplexHome::rim);
  return isRim;
}

Rows<OpenFace> listOpenFaces(Context& context, const JoinedCells& cells) {
  const std::vector<std::uint8_t> isRim = rimOf(cells.source());
  return collectRows<OpenFace, CellGeometry>(
      context, cells.cellCount(), [&](std::int64_t cell, std::vector<OpenFace>& row, CellGeometry& geometry) {
        for (std::int32_t n = 0; n < std::int32_t(cells.across(cell).size()) && isRim[cell] == 0; ++n) {
          const JoinedCells::Side next = cells.across(cell).begin()[n];
          if (next.cell != cell || next.face != n) continue;
          if (row.empty()) cells.measure(cell, geometry);
          const CellGeometry::Face& face = geometry.faces[n];
          const Vec3d outward = unitVector(face.area);
          const double depth = std::abs(dot(outward, face.middle - geometry.centre));
          const double size = lengthOf(face.area);
          OpenFace open{{std::int32_t(cell), n, -1, 0},
                        face.middle,
                        outward,
                        cells.dimension() == 3 ? std::sqrt(size) : size,
                        depth};
          open.nearSides = sidesOf(cells, geometry, face, open, 0.4);
          open.side.sides = open.nearSides != 0 ? sidesOf(cells, geometry, face, open, 0.08) : 0;
          row.push_back(open);
        }
      });
}

void namePatches(Context& context, const JoinedCells& cells, const Rows<OpenFace>& open) {
  std::vector<PatchFacet> facets = cells.source().patches;
  if (facets.empty()) return;
  for (PatchFacet& facet : facets) {
    for (Vec3d& corner : facet.corners) corner = cells.fromSurvey(corner);
  }
  const FacetTree tree(context, cells.dimension(), std::move(facets));
  forEachWith<char>(context, open.entryCount(), [&](std::int64_t n, char) {
    OpenFace& face = open.entry(n);
    double nearest = infinity<double>;
    tree.visitUnder(face.middle, face.outward, [&](const PatchFacet& facet, double distance) {
      if (std::pair(distance, facet.patch) >= std::pair(nearest, face.side.patch)) return;
      nearest = distance;
      face.side.patch = facet.patch;
    });
  });
}

bool shareVertex(const JoinedCells& cells, const CellGeometry& one, std::int32_t other) {
  return std::any_of(one.vertices.begin(), one.vertices.end(), [&](std::int32_t vertex) {
    return std::count(cells.cellsAt(vertex).begin(), cells.cellsAt(vertex).end(), other) > 0;
  });
}

// Blocks that do not match overlap a little where their shared boundary is curved.
void markTouching(Context& context, const JoinedCells& cells, const Rows<OpenFace>& open) {
  std::vector<PatchFacet> facets;
  CellGeometry geometry;
  const auto mayTouch = [&](const OpenFace& face) {
    return face.side.sides == 0 && cells.volumeOf(face.side.cell) > 0;
  };
  for (std::int32_t n = 0; n < open.entryCount(); ++n) {
    if (!mayTouch(open.entry(n))) continue;
    cells.list(open.entry(n).side.cell, geometry);
    const CellGeometry::Face& face = geometry.faces[open.entry(n).side.face];
    const auto corner = [&](int k) { return geometry.places[geometry.cornerOf(face, k)]; };
    if (face.size <= 3) facets.push_back({{corner(0), corner(1), corner(face.size - 1)}, n});
    for (int k = 0; k < face.size && face.size > 3; ++k)
      facets.push_back({{corner(k), corner(k + 1), open.entry(n).middle}, n});
  }
  const FacetTree tree(context, cells.dimension(), std::move(facets));
  Vec3d upright{};
  if (const int flat = cells.source().survey.flatAxis; flat >= 0) upright[flat] = 1;
  forEachWith<CellGeometry>(context, open.entryCount(), [&](std::int64_t n, CellGeometry& own) {
    OpenFace& face = open.entry(n);
    if (!mayTouch(face)) return;
    cells.list(face.side.cell, own);
    const CellGeometry::Face& listed = own.faces[face.side.face];
    for (int k = 0; k < listed.size; ++k) {
      tree.visitCrossed(
          face.middle, own.places[own.cornerOf(listed, k)], upright, [&](const PatchFacet& facet) {
            const OpenFace& other = open.entry(facet.patch);
            face.isCrossed = face.isCrossed || (std::abs(dot(other.outward, face.outward)) < 0.85 &&
                                                !shareVertex(cells, own, other.side.cell));
          });
    }
    // The two sides of a thin sheet are back to back, and as close.
    const double slit =
        std::max(std::min(1e-3 * face.width, face.depth / 2), 2 * cells.roundingAlong(face.outward));
    tree.visitUnder(face.middle, face.outward, [&](const PatchFacet& facet, double distance) {
      const OpenFace& other = open.entry(facet.patch);
      if (other.side.cell == face.side.cell || dot(other.outward, face.outward) > -0.85) return;
      const double within = dot(other.middle - face.middle, other.outward);
      const bool overlaps = within > 0.9 * distance && distance < std::min(face.depth, other.depth) / 2;
      face.touches = face.touches || distance <= slit || overlaps;
    });
  });
}

/// For each face, whether it touches others that have all its vertices, as when a quadrilateral is split two
/// ways.
std::vector<bool> findMismatched(const JoinedCells& cells, const Rows<OpenFace>& open) {
  std::unordered_map<std::int32_t, std::vector<Vec3d>> outwardsAt;
  std::vector<bool> isMismatched(open.entryCount());
  CellGeometry geometry;
  for (const bool isListed : {false, true}) {
    for (std::int64_t n = 0; n < open.entryCount(); ++n) {
      const OpenFace& face = open.entry(n);
      if (!face.touches || cells.dimension() < 3) continue;
      cells.list(face.side.cell, geometry);
      isMismatched[n] = true;
      for (int k = 0; k < geometry.faces[face.side.face].size; ++k) {
        std::vector<Vec3d>& outwards =
            outwardsAt[geometry.vertices[geometry.cornerOf(geometry.faces[face.side.face], k)]];
        const auto opposes = [&](const Vec3d& other) { return dot(other, face.outward) < -0.5; };
        if (!isListed) outwards.push_back(face.outward);
        if (isListed && std::none_of(outwards.begin(), outwards.end(), opposes)) isMismatched[n] = false;
      }
    }
  }
  return isMismatched;
}

void requirePeriodicFaces(Ranks& ranks, const JoinedCells& cells, const Rows<OpenFace>& open) {
  for (int a = 0; a < 3; ++a) {
    if (cells.periods()[a] == 0) continue;
    bool isOpen = false;
    for (std::int64_t n = 0; n < open.entryCount(); ++n)
      isOpen = isOpen || (open.entry(n).side.sides >> (2 * a) & 3) != 0;
    bool isJoined = false;
    for (std::int64_t cell = 0; cell < cells.cellCount() && !isJoined; ++cell) {
      for (const JoinedCells::Side& side : cells.across(cell))
        isJoined = isJoined ||
                   std::abs(cells.centreOf(side.cell)[a] - cells.centreOf(cell)[a]) > cells.periods()[a] / 2;
    }
    if (ranks.any(isOpen) || !ranks.any(isJoined)) {
      throw Error("The mesh is Periodic along ", "XYZ"[a],
                  ", but its faces in those two planes of its bounds do not ",
                  "match. Set both faces of that axis to Zero Gradient, or apply Resample To Image first.");
    }
  }
}

}  // namespace

BoundarySurvey surveyBoundary(Context& context, const JoinedCells& cells) {
  Ranks& ranks = context.ranks();
  const Rows<OpenFace> open = listOpenFaces(context, cells);
  requirePeriodicFaces(ranks, cells, open);
  if (cells.dimension() > 1) {
    namePatches(context, cells, open);
    markTouching(context, cells, open);
  }
  const std::vector<bool> isMismatched = findMismatched(cells, open);
  BoundarySurvey survey;
  survey.roughSides = findRoughSides(ranks, cells, open);
  std::string where;
  for (std::int64_t n = 0; n < open.entryCount(); ++n) {
    const OpenFace& face = open.entry(n);
    if (!isMismatched[n]) survey.sides.push_back(face.side);
    if (face.side.cell >= cells.source().ownCells) continue;
    survey.crossings += int(face.isCrossed && !face.touches);
    if (!face.touches) continue;
    ++(isMismatched[n] ? survey.mismatchedFaces : survey.cracks);
    if (!isMismatched[n] && where.empty()) where = describePoint(cells.metric().toInput(face.middle));
  }
  survey.mismatchedFaces = std::int64_t(ranks.sum(double(survey.mismatchedFaces)));
  survey.crossings = std::int64_t(ranks.sum(double(survey.crossings)));
  survey.cracks = std::int64_t(ranks.sum(double(survey.cracks)));
  // A few cracks in one block are a fault of the scan or the mesher, and the field goes round them.
  const double crossSection =
      std::pow(ranks.sum(double(cells.source().ownCells)), 1 - 1.0 / cells.dimension());
  const bool areFew = double(survey.cracks) < crossSection / 4;
  if (survey.cracks == 0 || (!cells.source().hasBlocks && areFew)) return survey;
  for (const std::string& place : ranks.gatherBytes(where)) where = place.empty() ? where : place;
  throw Error(
      "Parts of the mesh touch without sharing faces, at ", survey.cracks, " faces such as the one at ",
      where, ", so nothing could cross there. ",
      cells.dimension() == 3 || cells.source().survey.flatAxis >= 0
          ? "Apply Resample To Image first, or keep one part with Extract Block."
          : "Keep one part with Extract Block or Connectivity, or mesh the surface again.",
      areFew ? " If the parts are joined elsewhere and these are only cracks, apply Merge Blocks." : "");
}

}  // namespace kinema
