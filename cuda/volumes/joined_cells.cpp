#include "volumes/joined_cells.h"

#include <cfloat>
#include <numeric>

#include "core/algorithms/for_each_cpu.h"
#include "core/algorithms/sort.h"
#include "core/error.h"
#include "core/transfers.h"
#include "volumes/boundary_survey.h"

namespace kinema {
namespace {

/// A cell's weights join all its corners, so their number goes as the square.
constexpr std::size_t mostCorners = 256;

struct Widest {
  Vec3d widths{};
  void merge(const Widest& other) {
    for (int a = 0; a < 3; ++a) widths[a] = std::max(widths[a], other.widths[a]);
  }
};

Bounds boxOf(const CellList& cells, const Vec3d* points, std::int64_t cell) {
  Bounds box;
  cells.forEachPointOf(cell, [&](std::int32_t point) { box.add(points[point]); });
  return box;
}

/// What identifies a face, whichever cell lists it.
struct FaceKey {
  std::uint64_t hash;
  std::int32_t lowestVertex;
};

}  // namespace

JoinedCells::JoinedCells(Context& context, MeshSource source)
    : source_(std::move(source)), metric_(source_.survey) {
  const CellSurvey& survey = source_.survey;
  const MeshChart& chart = survey.chart;
  points_ = uploadEach<Vec3d>(cpuDevice(), source_.cells.pointCount, [&](std::int64_t n) {
    return fromSurvey(source_.cells.points.as<Vec3d>()[n]);
  });
  const double reach = std::max(largestMagnitude(survey.bounds.low), largestMagnitude(survey.bounds.high));
  for (int a = 0; a < 3; ++a) {
    const double along = std::max(-survey.bounds.low[a], survey.bounds.high[a]);
    const bool isFloat = survey.hasFloatPoints && !chart.isSpherical;
    rounding_[a] = metric_.unit() * std::max(1e-14 * reach, isFloat ? FLT_EPSILON * along : 0);
  }

  choosePeriods(context);
  weld(context);
  measureCells(context);
  matchFaces(context);
  peelFlatCells(context);
  BoundarySurvey found = surveyBoundary(context, *this);
  boundary_ = std::exchange(found.sides, {});
  roughSides_ = found.roughSides;
  mismatchedFaces_ = found.mismatchedFaces;
  warning_ = describeFaults(context, *this, found);
}

Vec3d JoinedCells::fromSurvey(const Vec3d& place) const {
  const MeshChart& chart = source_.survey.chart;
  if (chart.depthOfCentre > 0) return metric_.toMesh(chart.toInput(place));
  Vec3d scaled = metric_.unit() * place;
  if (const int flat = source_.survey.flatAxis; flat >= 0)
    scaled[flat] = source_.survey.bounds.low[flat] / chart.scale;
  return scaled;
}

Vec3d JoinedCells::between(const Vec3d& from, const Vec3d& to) const {
  Vec3d offset = to - from;
  for (int a = 0; a < 3; ++a) {
    if (periods_[a] > 0) offset[a] -= periods_[a] * std::rint(offset[a] / periods_[a]);
  }
  return offset;
}

// Along an axis that is one cell thick nothing varies, so Periodic changes nothing there.
void JoinedCells::choosePeriods(Context& context) {
  const CellSurvey& survey = source_.survey;
  Widest widest = host::reduceItems(source_.ownCells, [&](std::int64_t cell) {
    return Widest{boxOf(source_.cells, source_.cells.points.as<Vec3d>(), cell).extent()};
  });
  for (int a = 0; a < 3; ++a) {
    const double share = context.ranks().largest(widest.widths[a]) / survey.bounds.extent()[a];
    if (!(source_.periods[a] > 0 && share < 0.999)) continue;
    if (share >= 0.499) {
      throw Error("The mesh is Periodic along ", "XYZ"[a],
                  ", but one cell spans half of it that way. Refine it, ",
                  "or set both faces of that axis to Zero Gradient.");
    }
    periods_[a] = source_.periods[a] / survey.chart.scale;
  }
}

// Points are sorted along a direction that no mesh is aligned with, so that those at one place are
// neighbours.
void JoinedCells::weld(Context& context) {
  const CellSurvey& survey = source_.survey;
  const CellList& cells = source_.cells;
  const double reach = std::max(largestMagnitude(survey.bounds.low), largestMagnitude(survey.bounds.high));
  const double tolerance = std::max(1e-12 * reach, std::min(0.01 * survey.shortestEdge, 1e-6 * reach));
  const auto placeOf = [&](std::int64_t point) {
    Vec3d place = cells.points.as<Vec3d>()[point] - survey.bounds.low;
    for (int a = 0; a < 3; ++a) {
      if (periods_[a] > 0 && place[a] >= source_.periods[a] - tolerance) place[a] = 0;
    }
    return place;
  };
  vertexOfPoint_.assign(cells.pointCount, -1);
  for (std::int64_t cell = 0; cell < cells.cellCount; ++cell)
    cells.forEachPointOf(cell, [&](std::int32_t point) { vertexOfPoint_[point] = point; });
  std::vector<std::int32_t> used;
  std::copy_if(vertexOfPoint_.begin(), vertexOfPoint_.end(), std::back_inserter(used),
               [](std::int32_t point) { return point >= 0; });
  const auto count = std::int64_t(used.size());
  if (count == 0) return;

  constexpr int keyBits = 44;
  const Vec3d direction{0.2137, 0.3313, 0.4547};
  // On the globe, the points of a vertical line are all at one place.
  const double span = std::max(largestMagnitude(survey.bounds.extent()), double(FLT_MIN));
  const double perLength = std::exp2(keyBits - 1) / span;
  Buffer keys = uploadEach<std::uint64_t>(cpuDevice(), count, [&](std::int64_t n) {
    return std::uint64_t(std::max(0.0, perLength * dot(direction, placeOf(used[n]))));
  });
  Buffer order = cpuDevice().upload(used);
  radixSort(context, keys, order, count, keyBits);
  const auto* key = keys.as<std::uint64_t>();
  const auto* sorted = order.as<std::int32_t>();
  const auto window = std::uint64_t(tolerance * perLength) + 1;
  for (std::int64_t n = 1; n < count; ++n) {
    if (n % rowsPerTask == 0) context.poll();
    for (std::int64_t earlier = n - 1; earlier >= 0 && key[n] - key[earlier] <= window; --earlier) {
      if (largestMagnitude(placeOf(sorted[n]) - placeOf(sorted[earlier])) > tolerance) continue;
      vertexOfPoint_[sorted[n]] = vertexOfPoint_[sorted[earlier]];
      break;
    }
  }
  std::vector<std::int32_t> vertexOfLeader(cells.pointCount, -1);
  for (const std::int32_t point : used) {
    std::int32_t& vertex = vertexOfLeader[vertexOfPoint_[point]];
    if (vertex < 0) {
      vertex = std::int32_t(pointOfVertex_.size());
      pointOfVertex_.push_back(point);
    }
    vertexOfPoint_[point] = vertex;
  }
}

CellTable JoinedCells::table() const {
  const CellList& cells = source_.cells;
  return {cells.shapes.as<CellShape>(), cells.starts.as<std::uint32_t>(), cells.entries.as<std::int32_t>(),
          vertexOfPoint_.data()};
}

void JoinedCells::list(std::int64_t cell, CellGeometry& geometry) const {
  geometry.list(table(), points_.as<Vec3d>(), dimension(), std::int32_t(cell));
}

void JoinedCells::measure(std::int64_t cell, CellGeometry& geometry) const {
  geometry.measure(table(), points_.as<Vec3d>(), dimension(), std::int32_t(cell));
}

void JoinedCells::measureCells(Context& context) {
  const auto* starts = source_.cells.starts.as<std::uint32_t>();
  centres_ = ZeroedArray<Vec3d>(cellCount());
  volumes_ = ZeroedArray<double>(cellCount());
  const Rows<std::int32_t> verticesOf = collectRows<std::int32_t, CellGeometry>(
      context, cellCount(), [&](std::int64_t cell, std::vector<std::int32_t>& row, CellGeometry& geometry) {
        const bool isHuge = starts[cell + 1] - starts[cell] > 16 * mostCorners;
        if (!isHuge) measure(cell, geometry);
        if (isHuge || geometry.vertices.size() > mostCorners) {
          throw Error("A cell has over ", mostCorners, " corners, which is the limit. Apply ",
                      dimension() == 2 ? "Triangulate" : "Tetrahedralize", " first.");
        }
        const double width = largestMagnitude(boxOf(source_.cells, points_.as<Vec3d>(), cell).extent());
        double leastVolume = 0;
        for (const CellGeometry::Face& face : geometry.faces) {
          leastVolume = std::max(leastVolume, largestMagnitude(face.area) *
                                                  std::max(1e-9 * width, roundingAlong(face.area) / 8));
        }
        const bool isFlat = !(geometry.volume > leastVolume);
        centres_[cell] = geometry.centre;
        volumes_[cell] = isFlat ? 0 : geometry.volume;
        if (!geometry.faces.empty()) row = geometry.vertices;
      });
  cellsAt_ = groupedBy<std::int32_t>(vertexCount(), [&](const auto& add) {
    for (std::int32_t cell = 0; cell < cellCount(); ++cell) {
      for (const std::int32_t vertex : verticesOf[cell]) add(vertex, cell);
    }
  });

  // A mesh that is one cell thick is as fine as its other widths.
  const Vec3d extent = metric_.unit() * source_.survey.bounds.extent();
  struct Sums {
    double volume = 0;
    double moment = 0;
    void merge(const Sums& other) { volume += other.volume, moment += other.moment; }
  };
  const Sums own = host::reduceItems(source_.ownCells, [&](std::int64_t cell) {
    const Vec3d widths = boxOf(source_.cells, points_.as<Vec3d>(), cell).extent();
    double widest = 0;
    for (int a = 0; a < 3; ++a) widest = std::max(widest, widths[a] < 0.999 * extent[a] ? widths[a] : 0);
    return Sums{volumes_[cell], volumes_[cell] * (widest > 0 ? widest : largestMagnitude(widths))};
  });
  const double volume = context.ranks().sum(own.volume);
  if (!(volume > 0)) {
    throw Error("No cell of the mesh has ",
                dimension() == 3   ? "a volume"
                : dimension() == 2 ? "an area"
                                   : "a length",
                ". Check the coordinates", dimension() == 3 ? ", or apply Extract Surface." : ".");
  }
  // Rounded, so that it does not depend on the order of the sum.
  spacing_ = context.ranks().sum(own.moment) / volume;
  const double quantum = std::exp2(std::ilogb(spacing_) - 30);
  spacing_ = quantum * std::rint(spacing_ / quantum);
}

void JoinedCells::matchFaces(Context& context) {
  const Rows<FaceKey> keys = collectRows<FaceKey, CellGeometry>(
      context, cellCount(), [&](std::int64_t cell, std::vector<FaceKey>& row, CellGeometry& geometry) {
        list(cell, geometry);
        for (const CellGeometry::Face& face : geometry.faces) {
          FaceKey key{0, std::numeric_limits<std::int32_t>::max()};
          for (int n = 0; n < face.size; ++n) {
            const std::int32_t vertex = geometry.vertices[geometry.corners[face.first + n]];
            key = {key.hash + CounterRandom::scramble(vertex + 1), std::min(key.lowestVertex, vertex)};
          }
          row.push_back(key);
        }
      });
  across_ = {keys.starts, cpuDevice().allocate<Side>(keys.entryCount() + 1)};
  using Found = std::vector<std::tuple<std::uint64_t, std::int32_t, std::int32_t>>;
  forEachWith<Found>(context, vertexCount(), [&](std::int64_t vertex, Found& found) {
    found.clear();
    for (const std::int32_t cell : cellsAt(vertex)) {
      std::int32_t face = 0;
      for (const FaceKey& key : keys[cell]) {
        if (key.lowestVertex == vertex) found.emplace_back(key.hash, cell, face);
        ++face;
      }
    }
    std::sort(found.begin(), found.end());
    for (std::size_t n = 0, first = 0; n < found.size(); ++n) {
      const auto [hash, cell, face] = found[n];
      if (hash != std::get<0>(found[first])) first = n;
      const auto& next = found[n + 1 < found.size() && std::get<0>(found[n + 1]) == hash ? n + 1 : first];
      across_.entry(across_.startOf(cell) + face) = {std::get<1>(next), std::get<2>(next)};
    }
  });
}

// A flat cell has no direction of its own, so the faces behind it stand for the boundary there.
void JoinedCells::peelFlatCells(Context& context) {
  isPeeled_.assign(cellCount(), 0);
  std::vector<std::int32_t> waiting;
  for (std::int32_t cell = 0; cell < cellCount(); ++cell) {
    if (volumes_[cell] == 0) waiting.push_back(cell);
  }
  const auto nextOf = [&](const Side& side) -> Side& {
    return across_.entry(across_.startOf(side.cell) + side.face);
  };
  bool hasPeeled = false;
  while (!waiting.empty()) {
    const std::int32_t cell = waiting.back();
    waiting.pop_back();
    const auto sides = across(cell);
    if (std::none_of(sides.begin(), sides.end(), [&](const Side& side) { return side.cell == cell; }))
      continue;
    for (std::int32_t face = 0; face < std::int32_t(sides.size()); ++face) {
      Side last{cell, face};
      forEachSideAcross({cell, face}, [&](const Side& side) { last = side; });
      nextOf(last) = nextOf({cell, face});
      if (last.cell != cell && volumes_[last.cell] == 0) waiting.push_back(last.cell);
    }
    isPeeled_[cell] = 1;
    hasPeeled = true;
  }
  if (!hasPeeled) return;
  cellsAt_ = collectRows<std::int32_t>(context, vertexCount(), [&](std::int64_t vertex, auto& row, char) {
    std::copy_if(cellsAt(vertex).begin(), cellsAt(vertex).end(), std::back_inserter(row),
                 [&](std::int32_t cell) { return isPeeled_[cell] == 0; });
  });
}

}  // namespace kinema
