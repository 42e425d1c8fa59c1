#include "mesh/cell_survey.h"

#include <cfloat>
#include <iomanip>

#include "core/algorithms/for_each_cpu.h"
#include "core/device.h"
#include "core/error.h"
#include "mesh/simplex_mesh.h"
#include "spatial/bvh.h"

namespace kinema {
namespace {

constexpr std::int64_t pointsPerTask = 1 << 14;
/// Logarithms are summed as whole numbers, so that the sum is the same however the cells are distributed.
constexpr double stepsPerOctave = 64;

struct CellSums {
  Bounds bounds;
  std::int64_t logWidths = 0;
  std::int64_t measured = 0;
  double shortestEdge = infinity<double>;
  std::int64_t notFinite = 0;

  void merge(const CellSums& other) {
    bounds.merge(other.bounds);
    logWidths += other.logWidths;
    measured += other.measured;
    shortestEdge = std::min(shortestEdge, other.shortestEdge);
    notFinite += other.notFinite;
  }
};

CellSums sumCells(Ranks& ranks, const CellList& cells, const Vec3d* points) {
  const CellSums own = host::reduceItems(cells.cellCount, [&](std::int64_t cell) {
    CellSums sums;
    const auto* entries = cells.entries.as<std::int32_t>() + cells.starts.as<std::uint32_t>()[cell];
    const std::uint32_t count =
        cells.starts.as<std::uint32_t>()[cell + 1] - cells.starts.as<std::uint32_t>()[cell];
    const auto addEdge = [&](std::int32_t from, std::int32_t to) {
      const double length = from < 0 || to < 0 ? 0 : largestMagnitude(points[from] - points[to]);
      if (length > 0) sums.shortestEdge = std::min(sums.shortestEdge, length);
    };
    double sum = 0;
    for (std::uint32_t n = 0; n < count; ++n) {
      if (entries[n] < 0) continue;
      const Vec3d& point = points[entries[n]];
      sums.bounds.add(point);
      sum += point.x + point.y + point.z;
      if (n > 0) addEdge(entries[n - 1], entries[n]);
    }
    if (count > 0) addEdge(entries[0], entries[count / 2]);  // from a prism's base to its top
    if (!std::isfinite(sum)) return CellSums{{}, 0, 0, infinity<double>, 1};
    if (const double width = largestMagnitude(sums.bounds.extent()); std::isnormal(width)) {
      sums.logWidths = std::llrint(std::log2(width) * stepsPerOctave);
      sums.measured = 1;
    }
    return sums;
  });
  CellSums all;
  for (const CellSums& sums : ranks.gather(own)) all.merge(sums);
  return all;
}

template <class Map>
Buffer mapped(const CellList& cells, const Map& map) {
  Buffer result = cpuDevice().allocate<Vec3d>(cells.pointCount);
  parallelForRanges(cells.pointCount, pointsPerTask, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t n = begin; n < end; ++n) result.as<Vec3d>()[n] = map(cells.points.as<Vec3d>()[n]);
  });
  return result;
}

void checkLongitudeLatitude(const Bounds& bounds) {
  if (const double degrees = std::max(-bounds.low.y, bounds.high.y); degrees > 90.001) {
    throw Error("Y reaches ", degrees,
                ", which is no latitude in degrees. Set Coordinates to Cartesian. If the ",
                "file packs its coordinates into integers, unpack them with Calculator first.");
  }
  if (bounds.extent().x > 721) {
    throw Error("X spans ", bounds.extent().x,
                ", which is no longitude in degrees. Set Coordinates to Cartesian.");
  }
}

}  // namespace

bool CellSurvey::isTooFineForSingle() const {
  const double reach = std::max(largestMagnitude(bounds.low), largestMagnitude(bounds.high));
  return (!hasFloatPoints || chart.isSpherical) && reach * FLT_EPSILON / 2 > 1e-3 * shortestEdge;
}

CellSurvey surveyCells(Ranks& ranks, CellList& cells, std::vector<PatchFacet>& patches, bool isSpherical,
                       bool hasFloatPoints) {
  CellSums sums = sumCells(ranks, cells, cells.points.as<Vec3d>());
  if (sums.notFinite > 0) {
    throw Error("The coordinates of a point are not finite in ", sums.notFinite,
                " of the mesh's cells. Correct the file, or remove those cells with Threshold.");
  }
  if (sums.measured == 0) {
    throw Error(
        "Every cell of the mesh has all its points at one place. Check that the reader has found the "
        "coordinates.");
  }
  CellSurvey survey;
  survey.dimension = cells.dimension;
  survey.inputBounds = sums.bounds;
  survey.hasFloatPoints = hasFloatPoints;
  MeshChart& chart = survey.chart;
  if (isSpherical) {
    checkLongitudeLatitude(sums.bounds);
    chart.isSpherical = true;
    chart.top = sums.bounds.high.z;
    chart.depthOfCentre = cells.dimension == 3 ? 2 * sums.bounds.extent().z : 0;
    chart.middleLongitude = sums.bounds.middle().x;
    const CellSums level = sumCells(ranks, cells, mapped(cells, MeshChart::onUnitSphere).as<Vec3d>());
    sums = sumCells(ranks, cells, mapped(cells, [&](const Vec3d& p) { return chart.toMesh(p); }).as<Vec3d>());
    sums.logWidths = level.logWidths;
    sums.measured = std::max<std::int64_t>(level.measured, 1);
  }
  const double octaves = double(sums.logWidths) / double(sums.measured) / stepsPerOctave;
  // Floats stay where they are, since moving them would round them again.
  if (isSpherical || !hasFloatPoints) chart.origin = sums.bounds.middle();
  chart.scale = std::exp2(-std::round(octaves));
  survey.typicalSize = std::exp2(octaves) * chart.scale;
  survey.shortestEdge = sums.shortestEdge * chart.scale;
  survey.bounds = {chart.scale * (sums.bounds.low - chart.origin),
                   chart.scale * (sums.bounds.high - chart.origin)};
  for (int a = 0; a < 3 && cells.dimension == 2 && !isSpherical; ++a) {
    if (survey.bounds.extent()[a] <= 1e-6 * survey.typicalSize) survey.flatAxis = a;
  }
  constexpr double mostWidths = 1e12;
  if (std::max(largestMagnitude(survey.bounds.low), largestMagnitude(survey.bounds.high)) > mostWidths) {
    throw Error("The mesh reaches over ", mostWidths,
                " times as far as its usual cell is wide. Remove its stray ",
                "points, with Clip for example.");
  }
  cells.points = mapped(cells, [&](const Vec3d& point) { return chart.toMesh(point); });
  for (PatchFacet& facet : patches) {
    for (Vec3d& corner : facet.corners) corner = chart.toMesh(corner);
  }
  return survey;
}

void MeshSize::merge(const MeshSize& other) {
  simplices += other.simplices;
  centres += other.centres;
  outerFaces += other.outerFaces;
}

double MeshSize::keptBytes(bool usesDouble) const {
  constexpr double index = sizeof(std::int32_t);
  // The boundary is not known yet. This allows for a mesh that is one cell thick.
  const double boundary = outerFaces * sizeof(BoundaryFace) / (centres > 0 ? 3 : 16);
  return simplices * (sizeof(SimplexLinks) + index + Bvh::keptBytes / simplicesPerLeaf) +
         (points + centres) * (usesDouble ? sizeof(Vec4<double>) : sizeof(Vec4<float>)) +
         (points + cells) * index + boundary;
}

double MeshSize::peakBytes(bool usesDouble) const {
  constexpr double index = sizeof(std::int32_t);
  constexpr double sortedItem = 2 * (sizeof(std::uint64_t) + index);
  const double splitting =
      entries * index + (cells + points) * (sizeof(BoundingBox) + sortedItem + 3 * index);
  const double linking = outerFaces * sortedItem + simplices * (index + 1) + centres * index;
  return keptBytes(usesDouble) + std::max(splitting, linking);
}

MeshSize sizeOf(const CellList& cells) {
  MeshSize size = host::reduceItems(cells.cellCount, [&](std::int64_t cell) {
    const auto* first = cells.starts.as<std::uint32_t>() + cell;
    const double count = first[1] - first[0];
    const auto split = [](double simplices, double centres) {
      return MeshSize{0, 0, 0, simplices, centres, simplices};
    };
    switch (cells.shapes.as<CellShape>()[cell]) {
      case CellShape::Tetrahedron:
        return MeshSize{0, 0, 0, 1, 0, 4};
      case CellShape::Pyramid:
        return split(8, 2);
      case CellShape::Wedge:
        return split(14, 4);
      case CellShape::Hexahedron:
        return split(24, 7);
      case CellShape::Polygon:
        return count == 3 ? MeshSize{0, 0, 0, 1, 0, 3} : split(count, 1);
      default:
        break;
    }
    MeshSize faces = split(0, 1);
    for (std::uint32_t n = first[0]; n < first[1]; ++n) {
      const std::int32_t corners = -cells.entries.as<std::int32_t>()[n];
      if (corners >= 3) faces.merge(corners == 3 ? split(1, 0) : split(corners, 1));
    }
    return faces;
  });
  size.points = double(cells.pointCount);
  size.cells = double(cells.cellCount);
  size.entries = double(cells.entryCount());
  if (size.simplices > mostSimplices) {
    throw Error("The mesh's ", cells.cellCount, " cells split into ", std::fixed, std::setprecision(0),
                size.simplices, " tetrahedra or triangles, and the limit is ", mostSimplices,
                " on one rank. Run on more ranks, or Clip the mesh.");
  }
  return size;
}

}  // namespace kinema
