// The passes that find the neighbours of simplices, by sorting their faces.
//
// Two simplices are linked only if they have volume and lie on opposite sides of their face. Any other face
// becomes a BoundaryFace, and is crossed as a seam. So a walk never meets a flat or a folded simplex.
#pragma once

#include "core/counter_random.h"
#include "mesh/simplex_mesh.h"

namespace kinema {

/// Writes the sign of each simplex's volume, which is 0 if round-off could change it.
template <class Real>
struct OrientSimplices {
  SimplexMesh<Real> mesh;
  std::int8_t* signs;

  KINEMA_HOST_DEVICE static Vec3<Real> magnitudes(const Vec3<Real>& v) {
    return {std::fabs(v.x), std::fabs(v.y), std::fabs(v.z)};
  }

  KINEMA_HOST_DEVICE void operator()(std::int64_t simplex) const {
    const Simplex<Real> shape = mesh.shapeOf(mesh.simplices[simplex]);
    const Vec3<Real> normal = cross(shape.edges[0], shape.edges[1]);
    const Vec3<Real> a = magnitudes(shape.edges[0]);
    const Vec3<Real> b = magnitudes(shape.edges[1]);
    const Vec3<Real> terms{a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x};
    Vec3<Real> third = mesh.isSurface() ? normal : shape.edges[2];
    const Real volume = dot(normal, third);
    const Real doubt = 16 * std::numeric_limits<Real>::epsilon() * dot(terms, magnitudes(third));
    const bool isFlat = !(std::fabs(volume) > doubt) || !isFinite(dot(shape.gradient(0), shape.gradient(0)));
    const Real side = mesh.flatAxis >= 0 ? normal[mesh.flatAxis] : volume;
    signs[simplex] = std::int8_t(isFlat ? 0 : side > 0 ? 1 : -1);
  }
};

/// A face is numbered 4 × its simplex + the corner that it is opposite.
struct FaceTable {
  SimplexLinks* simplices;
  const std::int8_t* signs;
  const std::uint32_t* centreTags;
  std::int32_t vertexCount;
  int dimension;
  bool isCurved;

  struct Face {
    Vec3<std::uint32_t> tags;  ///< of its nodes, in order
    int side;                  ///< that its simplex is on: 1 or -1
  };

  /// Each cell has its own node at a face's centre, and their tags are the same.
  KINEMA_HOST_DEVICE std::uint32_t tagOf(std::int32_t node) const {
    return node < vertexCount ? node : centreTags[node - vertexCount];
  }

  KINEMA_HOST_DEVICE Face at(std::int32_t simplex, int corner) const {
    const Vec4<std::int32_t> nodes = simplices[simplex].nodes;
    Face face{{tagOf(corner == 0 ? nodes.y : nodes.x), tagOf(corner <= 1 ? nodes.z : nodes.y),
               dimension == 2 ? ~0U : tagOf(corner <= 2 ? nodes.w : nodes.z)},
              corner % 2 == 0 ? signs[simplex] : -signs[simplex]};
    const auto order = [&face](std::uint32_t& low, std::uint32_t& high) {
      const std::uint32_t least = smaller(low, high);
      face.side = least == low ? face.side : -face.side;
      high = larger(low, high);
      low = least;
    };
    order(face.tags.x, face.tags.y);
    order(face.tags.y, face.tags.z);
    order(face.tags.x, face.tags.y);
    return face;
  }

  /// A curved surface has no sides.
  KINEMA_HOST_DEVICE bool areOpposite(const Face& one, const Face& other) const {
    return one.side * other.side < 0 || (isCurved && one.side * other.side != 0);
  }

  KINEMA_HOST_DEVICE bool isOpen(std::int32_t simplex, int corner) const {
    return signs[simplex] != 0 && simplices[simplex].neighbours[corner] == SimplexLinks::none;
  }
};

/// Counts each simplex's faces that have no neighbour.
struct CountOpenFaces {
  FaceTable faces;
  std::uint32_t* counts;

  KINEMA_HOST_DEVICE void operator()(std::int64_t simplex) const {
    std::uint32_t count = 0;
    for (int corner = 0; corner <= faces.dimension; ++corner) count += faces.isOpen(simplex, corner) ? 1 : 0;
    counts[simplex] = count;
  }
};

/// Cuts the links within a cell that lead to a flat or a folded simplex. Fans turn either way, so two that
/// meet at an edge are compared by their faces.
struct CutBadLinks {
  FaceTable faces;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const auto simplex = std::int32_t(index);
    SimplexLinks& links = faces.simplices[simplex];
    for (int corner = 0; corner <= faces.dimension; ++corner) {
      const std::int32_t other = links.neighbours[corner];
      if (other == SimplexLinks::none) continue;
      const Vec4<std::int32_t> theirs = faces.simplices[other].nodes;
      const std::int32_t a = links.nodes[(corner + 1) % 3];
      const std::int32_t b = links.nodes[(corner + 2) % 3];
      const int opposite = theirs.x != a && theirs.x != b ? 0 : theirs.y != a && theirs.y != b ? 1 : 2;
      if (!faces.areOpposite(faces.at(simplex, corner), faces.at(other, opposite)))
        links.link(corner, SimplexLinks::none);
    }
  }
};

/// A key is the face's lowest vertex, which keeps nearby faces together, and then a hash of the others.
inline constexpr unsigned faceHashBits = 16;

struct KeyFaces {
  FaceTable faces;
  const std::uint32_t* firstOpenFace;
  std::uint64_t* keys;
  std::int32_t* numbers;

  KINEMA_HOST_DEVICE void operator()(std::int64_t simplex) const {
    std::uint32_t place = firstOpenFace[simplex];
    for (int corner = 0; corner <= faces.dimension; ++corner) {
      if (!faces.isOpen(simplex, corner)) continue;
      const Vec3<std::uint32_t> tags = faces.at(simplex, corner).tags;
      keys[place] = std::uint64_t(tags.x) << faceHashBits |
                    CounterRandom::scramble(std::uint64_t(tags.y) << 32U | tags.z) >> (64 - faceHashBits);
      numbers[place++] = std::int32_t(4 * simplex + corner);
    }
  }
};

struct MatchFaces {
  FaceTable faces;
  const std::uint64_t* keys;
  const std::int32_t* numbers;
  std::int64_t count;

  KINEMA_HOST_DEVICE void operator()(std::int64_t position) const {
    constexpr int mostLooked = 16;
    const std::int32_t own = numbers[position];
    const FaceTable::Face face = faces.at(own / 4, own % 4);
    for (int way = -1; way <= 1; way += 2) {
      for (std::int64_t n = position + way; n >= 0 && n < count && keys[n] == keys[position]; n += way) {
        if ((n - position) * way > mostLooked) break;
        const FaceTable::Face other = faces.at(numbers[n] / 4, numbers[n] % 4);
        const bool isSame = other.tags.y == face.tags.y && other.tags.z == face.tags.z;
        if (isSame && faces.areOpposite(face, other))
          return faces.simplices[own / 4].link(own % 4, numbers[n] / 4);
      }
    }
  }
};

struct ListBoundaryFaces {
  FaceTable faces;
  const std::uint32_t* firstOpenFace;
  BoundaryFace* boundary;

  KINEMA_HOST_DEVICE void operator()(std::int64_t simplex) const {
    auto place = std::int32_t(firstOpenFace[simplex]);
    for (int corner = 0; corner <= faces.dimension; ++corner) {
      if (!faces.isOpen(simplex, corner)) continue;
      boundary[place] = {std::int32_t(simplex), 0, -1, std::int8_t(corner), -1, false, false};
      faces.simplices[simplex].link(corner, -1 - place++);
    }
  }
};

struct FlatCells {
  std::int64_t count;
  KINEMA_HOST_DEVICE void merge(const FlatCells& other) { count += other.count; }
};

/// Counts the cells, of the first `ownCells`, none of whose simplices has volume.
struct CountFlatCells {
  using Result = FlatCells;
  const std::int32_t* order;
  const std::uint32_t* firstSimplex;
  const std::int8_t* signs;
  std::int64_t ownCells;

  KINEMA_HOST_DEVICE Result operator()(std::int64_t position) const {
    for (std::uint32_t s = firstSimplex[position]; s < firstSimplex[position + 1]; ++s) {
      if (signs[s] != 0) return {0};
    }
    return {order[position] < ownCells ? 1 : 0};
  }
};

}  // namespace kinema
