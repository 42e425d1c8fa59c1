// The passes that split cells into simplices.
//
// A face with over three corners becomes a fan round its centre, and each triangle is joined to the cell's
// centre. So two cells always split a shared face alike, a thin warped cell stays valid, and no tetrahedron
// of such a cell has all four corners on a wall.
#pragma once

#include "core/counter_random.h"
#include "mesh/cell_list.h"
#include "mesh/simplex_mesh.h"

namespace kinema {

/// A CellList on the device.
struct CellTable {
  const CellShape* shapes;
  const std::uint32_t* starts;
  const std::int32_t* entries;
  const std::int32_t* vertexOfPoint;

  /// The vertices round one face, which may repeat.
  struct Ring {
    const CellTable& table;
    std::uint32_t first;
    unsigned corners;  ///< four of the cell's, a hexadecimal digit each; 0 if the entries are in order
    int size;

    KINEMA_HOST_DEVICE std::int32_t operator[](int n) const {
      n = n == size ? 0 : n;
      return table.vertexAt(first + (corners == 0 ? n : corners >> (4 * n) & 15U));
    }
  };

  KINEMA_HOST_DEVICE std::int32_t vertexAt(std::uint32_t entry) const {
    return vertexOfPoint[entries[entry]];
  }

  template <class Visit>
  KINEMA_HOST_DEVICE void forEachFace(std::int32_t cell, const Visit& visit) const {
    const CellShape shape = shapes[cell];
    const std::uint32_t first = starts[cell];
    const bool isListed = shape == CellShape::Polyhedron || shape == CellShape::Polygon;
    // Three faces a word. A triangle repeats a corner.
    std::uint64_t words[2] = {0x0154'4567'0321U, 0x3047'2376'1265U};
    if (shape == CellShape::Wedge) words[0] = 0x0143'3455'0122U, words[1] = 0x2035'1254U;
    if (shape == CellShape::Pyramid) words[0] = 0x1244'0144'0321U, words[1] = 0x3044'2344U;
    for (std::uint32_t next = first, face = 0; isListed ? next < starts[cell + 1] : face < 6; ++face) {
      Ring ring{*this, first, unsigned((face < 3 ? words[0] : words[1]) >> (16 * (face % 3)) & 0xFFFFU), 4};
      if (isListed) {
        ring.corners = 0;
        ring.size = shape == CellShape::Polygon ? int(starts[cell + 1] - first) : -entries[next++];
        ring.first = next;
        next += ring.size;
      }
      if (isListed || ring.corners != 0) visit(ring);
    }
  }

  /// Calls `sink.centre(tag)` for the index of each new node, and `sink.simplex(nodes)`. A fan's simplices
  /// are consecutive, with the face's centre as node 2. The cell's centre is node 3.
  template <class Sink>
  KINEMA_HOST_DEVICE void split(std::int32_t cell, Sink& sink) const {
    if (const std::uint32_t first = starts[cell]; shapes[cell] == CellShape::Tetrahedron)
      return sink.simplex({vertexAt(first), vertexAt(first + 1), vertexAt(first + 2), vertexAt(first + 3)});
    const std::int32_t apex = shapes[cell] == CellShape::Polygon ? -1 : sink.centre(0);
    forEachFace(cell, [&](const Ring& ring) {
      int distinct = 0;
      Vec3<std::int32_t> triangle{};
      std::uint64_t tag = 0;  // the same for both cells that have this face
      for (int n = 0; n < ring.size; ++n) {
        if (ring[n] == ring[n + 1]) continue;
        ++distinct;
        triangle = {triangle.y, triangle.z, ring[n]};
        tag += CounterRandom::scramble(ring[n] + 1);
      }
      if (distinct == 3) sink.simplex({triangle.x, triangle.y, triangle.z, apex < 0 ? triangle.x : apex});
      if (distinct <= 3) return;
      const std::int32_t centre = sink.centre(std::uint32_t(tag));
      for (int n = 0; n < ring.size; ++n) {
        if (ring[n] != ring[n + 1]) sink.simplex({ring[n], ring[n + 1], centre, apex < 0 ? ring[n] : apex});
      }
    });
  }
};

template <class Real>
struct BoxCells {
  CellTable cells;
  const Vec4<Real>* points;
  BoundingBox* boxes;

  KINEMA_HOST_DEVICE void operator()(std::int64_t cell) const {
    BoundingBox box{};
    bool isFirst = true;
    for (std::uint32_t n = cells.starts[cell]; n < cells.starts[cell + 1]; ++n) {
      if (cells.entries[n] < 0) continue;
      const Vec3<float> place = points[cells.entries[n]].xyz().template as<float>();
      box = isFirst ? BoundingBox{place, place} : unite(box, {place, place});
      isFirst = false;
    }
    boxes[cell] = box;
  }
};

struct CountSimplices {
  CellTable cells;
  const std::int32_t* order;
  std::uint32_t* simplices;
  std::uint32_t* centres;

  struct Counter {
    std::uint32_t simplices = 0;
    std::uint32_t centres = 0;

    KINEMA_HOST_DEVICE std::int32_t centre(std::uint32_t) { return std::int32_t(centres++); }
    KINEMA_HOST_DEVICE void simplex(const Vec4<std::int32_t>&) { ++simplices; }
  };

  KINEMA_HOST_DEVICE void operator()(std::int64_t position) const {
    Counter counter;
    cells.split(order[position], counter);
    simplices[position] = counter.simplices;
    centres[position] = counter.centres;
  }
};

/// Writes each cell's simplices, and links them to each other.
struct SplitCells {
  CellTable cells;
  const std::int32_t* order;
  const std::uint32_t* firstSimplex;
  const std::uint32_t* firstCentre;
  std::int32_t vertexCount;
  int dimension;
  SimplexLinks* simplices;
  std::int32_t* cellOf;
  std::uint32_t* centreTags;

  struct Writer {
    const SplitCells& to;
    std::uint32_t nextSimplex;
    std::uint32_t nextCentre;

    KINEMA_HOST_DEVICE std::int32_t centre(std::uint32_t tag) {
      to.centreTags[nextCentre] = tag | 1U << 31U;
      return to.vertexCount + std::int32_t(nextCentre++);
    }
    KINEMA_HOST_DEVICE void simplex(const Vec4<std::int32_t>& nodes) {
      constexpr std::int32_t none = SimplexLinks::none;
      to.simplices[nextSimplex++] = {nodes, {none, none, none, none}};
    }
  };

  KINEMA_HOST_DEVICE void operator()(std::int64_t position) const {
    const auto first = std::int32_t(firstSimplex[position]);
    const auto end = std::int32_t(firstSimplex[position + 1]);
    Writer writer{*this, firstSimplex[position], firstCentre[position]};
    cells.split(order[position], writer);
    for (std::int32_t s = first; s < end; ++s) {
      cellOf[s] = order[position];
      for (int face = 0; face < dimension && s + 1 < end; ++face) {
        if (simplices[s].neighbours[face] == SimplexLinks::none) linkWithin(s, face, end);
      }
    }
  }

  /// Every inner face has the cell's centre, so its other nodes identify it.
  KINEMA_HOST_DEVICE void linkWithin(std::int32_t s, int face, std::int32_t end) const {
    const std::int32_t a = simplices[s].nodes[(face + 1) % 3];
    const std::int32_t b = simplices[s].nodes[(face + 2) % 3];
    for (std::int32_t other = s + 1; other < end; ++other) {
      const Vec4<std::int32_t> nodes = simplices[other].nodes;
      const int shared = int(nodes.x == a || nodes.x == b) + 2 * int(nodes.y == a || nodes.y == b) +
                         4 * int(nodes.z == a || nodes.z == b);
      const int theirs = shared == 6 ? 0 : shared == 5 ? 1 : shared == 3 ? 2 : -1;
      if (theirs < 0 || simplices[other].neighbours[theirs] != SimplexLinks::none) continue;
      simplices[s].link(face, other);
      simplices[other].link(theirs, s);
      return;
    }
  }
};

/// Gives the centres of each cell the means of its vertices' values. Places are filled in the same way, so a
/// linear field stays exact. It divides, since only one back end would fuse a product with the sum, and seeds
/// depend on every bit of a place.
template <class Real, class Value>
struct FillCentres {
  const SimplexLinks* simplices;
  const std::uint32_t* firstSimplex;
  std::int32_t vertexCount;
  Value* values;

  KINEMA_HOST_DEVICE void operator()(std::int64_t position) const {
    const std::uint32_t first = firstSimplex[position];
    const std::uint32_t end = firstSimplex[position + 1];
    for (std::uint32_t s = first; s < end;) {
      const std::int32_t centre = simplices[s].nodes.z;
      const Value base = values[simplices[s].nodes.x];
      Value sum{};
      int count = 1;
      for (++s; s < end && centre >= vertexCount && simplices[s].nodes.z == centre; ++s, ++count)
        sum = sum + (values[simplices[s].nodes.x] - base);
      if (centre >= vertexCount) values[centre] = base + sum / Real(count);
    }
    if (first == end || simplices[first].nodes.w < vertexCount) return;
    const Value base = values[simplices[first].nodes.x];
    Value sum{};
    for (std::uint32_t s = first; s < end; ++s) {
      const Vec4<std::int32_t> nodes = simplices[s].nodes;
      sum = sum + (values[nodes.x] - base) + (values[nodes.y] - base) + (values[nodes.z] - base);
    }
    values[simplices[first].nodes.w] = base + sum / Real(3 * (end - first));
  }
};

}  // namespace kinema
