// The faces, volume and median dual of one cell of any shape and dimension.
#pragma once

#include <array>
#include <vector>

#include "mesh/splitting.h"

namespace kinema {

/// A face with over three corners is a fan round their mean, so two cells agree on a warped face. A surface's
/// faces are its edges, and a line's are its ends.
class CellGeometry {
public:
  struct Face {
    int first;  ///< in `corners`
    int size;
    Vec3d middle{};  ///< the mean of its corners
    Vec3d area{};    ///< points out of the cell
  };

  std::vector<std::int32_t> vertices;  ///< each once
  std::vector<Vec3d> places;           ///< of those
  std::vector<int> corners;            ///< indices into those, anticlockwise as seen from outside
  std::vector<Face> faces;             ///< none if the cell has collapsed to a lower dimension
  Vec3d centre{};
  Vec3d normal{};  ///< of a polygon
  double volume = 0;

  /// Only the vertices, places, corners and the faces' sizes. The corners may run either way.
  void list(const CellTable& table, const Vec3d* points, int dimension, std::int32_t cell);
  /// Everything.
  void measure(const CellTable& table, const Vec3d* points, int dimension, std::int32_t cell);

  int dimension() const { return dimension_; }
  bool isSimplex() const { return int(vertices.size()) == dimension_ + 1; }
  /// `n` may go round once.
  int cornerOf(const Face& face, int n) const {
    return corners[face.first + (n < face.size ? n : n - face.size)];
  }
  /// The part of a face that belongs to its nth corner.
  Vec3d areaOfCorner(const Face& face, int n) const;
  /// The integral over a face of the field that is 1 at that corner, 0 at the others, and linear in the fan.
  Vec3d areaOfHat(const Face& face, int n) const;

  /// Calls `visit(a, b, area, volume)` for each piece of the median dual: the area points from vertex a to
  /// vertex b, and half of the volume belongs to each. An edge of a solid has two pieces.
  template <class Visit>
  void forEachDualPiece(const Visit& visit) const {
    if (dimension_ == 1 && !faces.empty()) return visit(0, 1, faces[1].area, volume);
    for (const Face& face : faces) {
      for (int n = 0; n < (dimension_ == 3 ? face.size : 1); ++n) {
        const int a = cornerOf(face, n);
        const int b = cornerOf(face, n + 1);
        const Vec3d middle = 0.5 * (places[a] + places[b]);
        const Vec3d area = dimension_ == 3 ? 0.5 * cross(centre - middle, face.middle - middle)
                                           : cross(centre - middle, normal);
        visit(a, b, area, dot(area, places[b] - places[a]) / dimension_);
      }
    }
  }

private:
  int addVertex(std::int32_t vertex, const Vec3d& place);
  void addFace(int first);
  Vec3d areaOfFan(const Face& face, int n) const;
  void measurePolygon();
  template <int Count, int FaceSize, std::size_t Corners>
  bool listPlain(const CellTable& table, const Vec3d* points, std::int32_t cell,
                 const std::array<int, Corners>& rings);
  /// `FaceSize` is that of every face, or 0 if that is not known.
  template <int FaceSize>
  void measureSolid(CellShape shape);
  bool hasRepeatedEdge();

  int dimension_ = 3;
  int faceSize_ = 0;  ///< of a tetrahedron or a hexahedron whose vertices all differ, else 0
  std::vector<std::pair<int, int>> edges_;
};

}  // namespace kinema
