#include "volumes/conduction/intrinsic_delaunay.h"

namespace kinema {
namespace {

/// A triangle whose height is under this share of its longest edge is flat, as far as its lengths can tell.
constexpr double leastHeight = 1e-7;

/// Four times the area, by Kahan's form of Heron's rule, over the square of the longest edge.
double fullness(std::array<double, 3> lengths) {
  std::sort(lengths.begin(), lengths.end());
  const double b = lengths[1] / lengths[2];
  const double c = lengths[0] / lengths[2];
  return std::sqrt(std::max(0.0, (1 + (b + c)) * (c - (1 - b)) * (c + (1 - b)) * (1 + (b - c))));
}

/// Edge 3t + k is that of triangle t opposite its corner k.
class Triangulation {
public:
  std::vector<IntrinsicTriangle> triangles;
  std::vector<std::int64_t> twins;  ///< -1 if the edge must stay

  bool isDelaunay(std::int64_t edge) const {
    if (twins[edge] < 0) return true;
    const auto cotangentAt = [&](std::int64_t at) { return triangles[at / 3].cotangents()[at % 3]; };
    return cornerAt(edge) == cornerAt(twins[edge]) || cotangentAt(edge) + cotangentAt(twins[edge]) > -1e-9;
  }

  /// The edge ab between c and d becomes cd. The two triangles need not run the same way round.
  void flip(std::int64_t edge) {
    const std::int64_t twin = twins[edge];
    const auto next = [](std::int64_t at, int steps) { return at / 3 * 3 + (at + steps) % 3; };
    const std::int64_t bc = next(edge, 1);
    const std::int64_t ac = next(edge, 2);
    const bool isAlike = cornerAt(next(twin, 1)) == cornerAt(bc);
    const std::int64_t bd = next(twin, isAlike ? 1 : 2);
    const std::int64_t ad = next(twin, isAlike ? 2 : 1);
    const auto apexOver = [&](std::int64_t fromA, std::int64_t fromB) {
      const double base = lengthAt(edge);
      const std::array lengths{base, lengthAt(fromA), lengthAt(fromB)};
      const double longest = *std::max_element(lengths.begin(), lengths.end());
      return std::array{(lengths[1] - lengths[2]) * (lengths[1] + lengths[2]) / (2 * base),
                        fullness(lengths) * longest * longest / (2 * base)};
    };
    const std::array c = apexOver(ac, bc);
    const std::array d = apexOver(ad, bd);
    const double diagonal = std::hypot(c[0] - d[0], c[1] + d[1]);
    const IntrinsicTriangle atA{{cornerAt(bc), cornerAt(edge), cornerAt(twin)},
                                {diagonal, lengthAt(ad), lengthAt(ac)}};
    const IntrinsicTriangle atB{{cornerAt(ac), cornerAt(edge), cornerAt(twin)},
                                {diagonal, lengthAt(bd), lengthAt(bc)}};
    const std::array outer{twins[ad], twins[ac], twins[bd], twins[bc]};
    triangles[edge / 3] = atA;
    triangles[twin / 3] = atB;
    join(edge / 3 * 3, twin / 3 * 3);
    for (int n = 0; n < 4; ++n) join((n < 2 ? edge : twin) / 3 * 3 + 1 + n % 2, outer[n]);
  }

private:
  std::int32_t cornerAt(std::int64_t edge) const { return triangles[edge / 3].vertices[edge % 3]; }
  double lengthAt(std::int64_t edge) const { return triangles[edge / 3].lengths[edge % 3]; }
  void join(std::int64_t edge, std::int64_t twin) {
    twins[edge] = twin;
    if (twin >= 0) twins[twin] = edge;
  }
};

}  // namespace

bool IntrinsicTriangle::isFlat() const {
  return !(fullness(lengths) > 2 * leastHeight);
}

std::array<double, 3> IntrinsicTriangle::cotangents() const {
  const double longest = *std::max_element(lengths.begin(), lengths.end());
  const double divisor = std::max(fullness(lengths), 2 * leastHeight) * longest * longest;
  std::array<double, 3> result{};
  for (int k = 0; k < 3; ++k) {
    const auto [shorter, longer] = std::minmax(lengths[(k + 1) % 3], lengths[(k + 2) % 3]);
    result[k] = (shorter * shorter + (longer - lengths[k]) * (longer + lengths[k])) / divisor;
  }
  return result;
}

FlippedTriangles flipToDelaunay(Context& context, const JoinedCells& cells,
                                const std::function<double(std::int32_t, const CellGeometry&)>& kindOf) {
  const std::int64_t count = cells.cellCount();
  Triangulation mesh{std::vector<IntrinsicTriangle>(count), std::vector<std::int64_t>(3 * count, -1)};
  std::vector<double> kinds(count, -1);
  forEachWith<CellGeometry>(context, count, [&](std::int64_t cell, CellGeometry& geometry) {
    if (cells.across(cell).size() != 3) return;
    cells.list(cell, geometry);
    kinds[cell] = kindOf(std::int32_t(cell), geometry);
    for (int k = 0; k < 3; ++k) {
      const CellGeometry::Face& face = geometry.faces[k];
      mesh.triangles[cell].vertices[k] = geometry.vertices[geometry.cornerOf(geometry.faces[(k + 1) % 3], 1)];
      mesh.triangles[cell].lengths[k] =
          lengthOf(geometry.places[geometry.cornerOf(face, 1)] - geometry.places[geometry.cornerOf(face, 0)]);
    }
  });
  const Rows<std::int64_t> faulty =
      collectRows<std::int64_t>(context, count, [&](std::int64_t cell, auto& row, char) {
        for (int k = 0; k < 3 && kinds[cell] >= 0; ++k) {
          const JoinedCells::Side other = cells.across(cell).begin()[k];
          if (other.cell == cell || cells.across(other.cell).begin()[other.face].cell != cell ||
              kinds[other.cell] != kinds[cell])
            continue;
          mesh.twins[3 * cell + k] = 3 * std::int64_t(other.cell) + other.face;
          if (other.cell > cell && !mesh.isDelaunay(3 * cell + k)) row.push_back(3 * cell + k);
        }
      });

  // Flipping always ends, but for round-off. The limit leaves a few weights negative, which is still
  // consistent.
  FlippedTriangles flipped{{}, std::vector<bool>(count)};
  std::vector<std::int64_t> waiting(&faulty.entry(0), &faulty.entry(0) + faulty.entryCount());
  for (std::int64_t flips = 0; !waiting.empty() && flips < 100 * count + 100000;) {
    const std::int64_t edge = waiting.back();
    waiting.pop_back();
    if (mesh.isDelaunay(edge)) continue;
    const std::array pair{edge / 3, mesh.twins[edge] / 3};
    mesh.flip(edge);
    for (const std::int64_t triangle : pair) {
      flipped.isReplaced[triangle] = true;
      waiting.insert(waiting.end(), {3 * triangle + 1, 3 * triangle + 2});
    }
    if (++flips % rowsPerTask == 0) context.poll();
  }
  for (std::int32_t cell = 0; cell < count; ++cell) {
    if (flipped.isReplaced[cell]) flipped.triangles.emplace_back(cell, mesh.triangles[cell]);
  }
  return flipped;
}

}  // namespace kinema
