#include "volumes/cell_geometry.h"

#include <algorithm>

namespace kinema {
namespace {

constexpr std::array tetrahedronFaces{1, 2, 3, 0, 3, 2, 0, 1, 3, 0, 2, 1};
constexpr std::array hexahedronFaces{0, 3, 2, 1, 4, 5, 6, 7, 0, 1, 5, 4, 1, 2, 6, 5, 2, 3, 7, 6, 3, 0, 4, 7};

template <class PlaceOf>
Vec3d meanOf(int count, const PlaceOf& placeOf) {
  Vec3d sum{};
  const Vec3d first = placeOf(0);
  for (int n = 1; n < count; ++n) sum += placeOf(n) - first;
  return first + 1.0 / count * sum;
}

}  // namespace

int CellGeometry::addVertex(std::int32_t vertex, const Vec3d& place) {
  const auto known = int(std::find(vertices.begin(), vertices.end(), vertex) - vertices.begin());
  if (known < int(vertices.size())) return known;
  vertices.push_back(vertex);
  places.push_back(place);
  return known;
}

// The corners from `first` on are a ring, in which some may repeat.
void CellGeometry::addFace(int first) {
  corners.erase(std::unique(corners.begin() + first, corners.end()), corners.end());
  if (int(corners.size()) > first + 1 && corners.back() == corners[first]) corners.pop_back();
  const int size = int(corners.size()) - first;
  size >= dimension_ ? faces.push_back({first, size}) : corners.resize(first);
}

// Most cells are like this, and each is listed many times while a mesh is prepared.
template <int Count, int FaceSize, std::size_t Corners>
bool CellGeometry::listPlain(const CellTable& table, const Vec3d* points, std::int32_t cell,
                             const std::array<int, Corners>& rings) {
  const std::int32_t* entries = table.entries + table.starts[cell];
  std::array<std::int32_t, Count> found{};
  int repeats = 0;
  for (int n = 0; n < Count; ++n) {
    found[n] = table.vertexOfPoint[entries[n]];
    for (int earlier = 0; earlier < n; ++earlier) repeats += int(found[earlier] == found[n]);
  }
  if (repeats > 0) return false;
  vertices.resize(Count);
  places.resize(Count);
  corners.resize(Corners);
  faces.resize(Corners / FaceSize);
  std::copy(found.begin(), found.end(), vertices.begin());
  std::copy(rings.begin(), rings.end(), corners.begin());
  for (int n = 0; n < Count; ++n) places[n] = points[entries[n]];
  for (int n = 0; n < int(Corners) / FaceSize; ++n) faces[n] = {n * FaceSize, FaceSize};
  faceSize_ = FaceSize;
  return true;
}

void CellGeometry::list(const CellTable& table, const Vec3d* points, int dimension, std::int32_t cell) {
  dimension_ = dimension;
  if (dimension == 3) {
    const CellShape shape = table.shapes[cell];
    if (shape == CellShape::Tetrahedron && listPlain<4, 3>(table, points, cell, tetrahedronFaces)) return;
    if (shape == CellShape::Hexahedron && listPlain<8, 4>(table, points, cell, hexahedronFaces)) return;
  }
  faceSize_ = 0;
  vertices.clear();
  places.clear();
  corners.clear();
  faces.clear();
  const std::uint32_t first = table.starts[cell];
  const std::uint32_t end = table.starts[cell + 1];
  const auto localOf = [&](std::uint32_t entry) {
    return addVertex(table.vertexAt(entry), points[table.entries[entry]]);
  };
  for (std::uint32_t n = first; n < end; ++n) {
    if (table.entries[n] >= 0) localOf(n);
  }
  if (int(vertices.size()) <= dimension) return;
  const auto add = [&](std::initializer_list<int> ring) {
    const auto begin = int(corners.size());
    for (const int corner : ring) corners.push_back(corner);
    addFace(begin);
  };
  if (dimension == 1) {
    add({0});
    add({1});
  } else if (dimension == 2) {
    for (std::uint32_t n = first; n < end; ++n) add({localOf(n), localOf(n + 1 < end ? n + 1 : first)});
  } else {
    table.forEachFace(cell, [&](const CellTable::Ring& ring) {
      const auto begin = int(corners.size());
      for (int n = 0; n < ring.size; ++n) corners.push_back(addVertex(ring[n], {}));
      addFace(begin);
    });
  }
  if (int(faces.size()) <= dimension) faces.clear();
}

void CellGeometry::measure(const CellTable& table, const Vec3d* points, int dimension, std::int32_t cell) {
  list(table, points, dimension, cell);
  centre = places.empty() ? Vec3d{} : meanOf(int(places.size()), [&](int n) { return places[n]; });
  normal = {};
  volume = 0;
  if (faces.empty()) return;
  if (faceSize_ == 3) return measureSolid<3>(CellShape::Tetrahedron);
  if (faceSize_ == 4) return measureSolid<4>(CellShape::Hexahedron);
  if (dimension == 3) return measureSolid<0>(table.shapes[cell]);
  for (Face& face : faces)
    face.middle = meanOf(face.size, [&](int n) { return places[corners[face.first + n]]; });
  if (dimension == 2) return measurePolygon();
  volume = lengthOf(places[1] - places[0]);
  faces[1].area = unitVector(places[1] - places[0]);
  faces[0].area = -1.0 * faces[1].area;
}

void CellGeometry::measurePolygon() {
  const auto fanOf = [&](const Face& face) {
    return 0.5 * cross(places[cornerOf(face, 0)] - centre, places[cornerOf(face, 1)] - centre);
  };
  Vec3d area{};
  for (const Face& face : faces) area += fanOf(face);
  volume = lengthOf(area);
  normal = unitVector(area);
  Vec3d moment{};
  for (Face& face : faces) {
    face.area = cross(places[cornerOf(face, 1)] - places[cornerOf(face, 0)], normal);
    if (faces.size() > 4) moment += 2 * dot(fanOf(face), normal) / 3 * (face.middle - centre);
  }
  if (volume > 0) centre += 1 / volume * moment;
}

Vec3d CellGeometry::areaOfFan(const Face& face, int n) const {
  return 0.5 * cross(places[cornerOf(face, n)] - face.middle, places[cornerOf(face, n + 1)] - face.middle);
}

// Files list faces either way round. If they close the cell as they are, that is trusted, since it holds for
// a concave cell too.
template <int FaceSize>
void CellGeometry::measureSolid(CellShape shape) {
  const bool isPolyhedron = FaceSize == 0 && shape == CellShape::Polyhedron;
  Vec3d gap{};
  double size = 0;
  double signedVolume = 0;
  for (Face& face : faces) {
    const int count = FaceSize > 0 ? FaceSize : face.size;
    const auto placeOf = [&](int n) -> const Vec3d& { return places[corners[face.first + n]]; };
    const Vec3d middle = meanOf(count, placeOf);
    Vec3d area{};
    for (int n = 2; n < count; ++n) area += 0.5 * cross(placeOf(n - 1) - placeOf(0), placeOf(n) - placeOf(0));
    gap += area;
    size += largestMagnitude(area);
    signedVolume += dot(area, middle - centre);
    face.middle = middle;
    face.area = area;
  }
  const bool isClosed = largestMagnitude(gap) <= 1e-11 * size && !(isPolyhedron && hasRepeatedEdge());
  Vec3d moment{};
  for (Face& face : faces) {
    if ((isClosed ? signedVolume : dot(face.area, face.middle - centre)) < 0) {
      face.area = -1.0 * face.area;
      std::reverse(corners.begin() + face.first, corners.begin() + face.first + face.size);
    }
    volume += dot(face.area, face.middle - centre) / 3;
    for (int n = 0; n < face.size && isPolyhedron; ++n) {
      const Vec3d sum =
          places[cornerOf(face, n)] + places[cornerOf(face, n + 1)] + face.middle - 3.0 * centre;
      moment += dot(areaOfFan(face, n), face.middle - centre) / 12 * sum;
    }
  }
  if (volume > 0) centre += 1 / volume * moment;
}

// Two opposite faces that are both the wrong way round still close the cell.
bool CellGeometry::hasRepeatedEdge() {
  edges_.clear();
  for (const Face& face : faces) {
    for (int n = 0; n < face.size; ++n) edges_.emplace_back(cornerOf(face, n), cornerOf(face, n + 1));
  }
  std::sort(edges_.begin(), edges_.end());
  return std::adjacent_find(edges_.begin(), edges_.end()) != edges_.end();
}

Vec3d CellGeometry::areaOfCorner(const Face& face, int n) const {
  if (face.size <= 3) return 1.0 / face.size * face.area;
  return 0.5 * (areaOfFan(face, n) + areaOfFan(face, n + face.size - 1));
}

Vec3d CellGeometry::areaOfHat(const Face& face, int n) const {
  if (face.size <= 3) return 1.0 / face.size * face.area;
  return 2. / 3 * areaOfCorner(face, n) + 1. / (3 * face.size) * face.area;
}

}  // namespace kinema
