#include "mesh/mesh.h"

#include <cfloat>

#include "core/transfers.h"
#include "mesh/boundary_faces.h"
#include "mesh/linking.h"
#include "mesh/splitting.h"
#include "mesh/welding.h"
#include "spatial/morton_order.h"

namespace kinema {
namespace {

constexpr ItemCost cellCost{256};
constexpr ItemCost searchCost{1024};

template <class T>
Buffer uploadList(Device& device, const Buffer& onHost, std::int64_t count) {
  if (!device.isGpu()) return onHost;
  return uploadEach<T>(device, count, [values = onHost.as<T>()](std::int64_t n) { return values[n]; });
}

Buffer mortonOrderOf(Context& context, const Buffer& boxes, std::int64_t count) {
  return count > 0 ? sortByMortonKeys(context, boxes.as<BoundingBox>(), count).order : Buffer();
}

}  // namespace

template <class Real>
struct Mesh<Real>::Split {
  Buffer order;
  Buffer centreTags;
};

template <class Real>
Mesh<Real>::Mesh(Context& context, const CellSurvey& survey, const CellList& cells,
                 const std::vector<PatchFacet>& patches, std::int64_t ownCells)
    : survey_(survey), cellCount_(cells.cellCount) {
  view_.dimension = survey.dimension;
  view_.flatAxis = survey.flatAxis;
  const MeshChart& chart = survey.chart;
  const bool isRounded = survey.hasFloatPoints || std::is_same_v<Real, float>;
  const double reach = std::max(largestMagnitude(survey.bounds.low), largestMagnitude(survey.bounds.high));
  view_.rounding = Real(std::min(reach * (isRounded ? FLT_EPSILON : 1e-12), 0.01 * survey.typicalSize));
  view_.sag = Real(chart.isSpherical ? survey.typicalSize * survey.typicalSize / chart.scale : 0);

  link(context, split(context, cells), ownCells);
  const std::int64_t leaves = divideRoundingUp(view_.count, simplicesPerLeaf);
  const Buffer boxes = context.device().template allocate<BoundingBox>(leaves);
  forEachItem(context, leaves, BoxLeaves<Real>{view_, boxes.as<BoundingBox>()}, cellCost);
  tree_ = buildBvh(context, boxes.as<BoundingBox>(), leaves);
  view_.tree = tree_.view();
  describeBoundary(context, patches);
}

// Points are snapped far below any cell's size, so that sin(2 pi) and 0 are one place.
template <class Real>
Buffer Mesh<Real>::uploadPoints(Context& context, const CellList& cells) const {
  const Bounds& bounds = survey_.bounds;
  const double quantum = std::exp2(std::ceil(std::log2(largestMagnitude(bounds.extent()))) - 44);
  return uploadEach<Vec4<Real>>(context.device(), cells.pointCount, [&](std::int64_t n) {
    Vec3d point = cells.points.as<Vec3d>()[n];
    for (int a = 0; a < 3; ++a)
      point[a] = a != survey_.flatAxis ? quantum * std::rint(point[a] / quantum) : bounds.low[a];
    return Vec4<Real>{Real(point.x), Real(point.y), Real(point.z), 0};
  });
}

// Returns each point's vertex.
template <class Real>
Buffer Mesh<Real>::weld(Context& context, const Buffer& points, std::int64_t count) {
  Device& device = context.device();
  const Buffer boxes = device.allocate<BoundingBox>(count);
  const auto aside = (survey_.bounds.low - 0.01 * survey_.bounds.extent()).template as<Real>();
  forEachItem(
      context, count,
      BoxPoints<Real>{points.as<Vec4<Real>>(), {aside.x, aside.y, aside.z, 0}, boxes.as<BoundingBox>()});
  const Buffer order = mortonOrderOf(context, boxes, count);
  Counts firsts(context, count);
  forEachItem(context, count,
              MarkVertices<Real>{points.as<Vec4<Real>>(), order.as<std::int32_t>(), firsts.data()});
  view_.vertexCount = std::int32_t(firsts.scan());
  pointOfVertex_ = device.allocate<std::int32_t>(vertexCount());
  Buffer vertexOfPoint = device.allocate<std::int32_t>(count);
  forEachItem(context, count,
              NumberVertices{order.as<std::int32_t>(), firsts.data(), vertexOfPoint.as<std::int32_t>(),
                             pointOfVertex_.as<std::int32_t>()});
  return vertexOfPoint;
}

template <class Real>
typename Mesh<Real>::Split Mesh<Real>::split(Context& context, const CellList& cells) {
  Device& device = context.device();
  const Buffer points = uploadPoints(context, cells);
  const Buffer shapes = uploadList<CellShape>(device, cells.shapes, cellCount_);
  const Buffer starts = uploadList<std::uint32_t>(device, cells.starts, cellCount_ + 1);
  const Buffer entries = uploadList<std::int32_t>(device, cells.entries, cells.entryCount());
  forEachItem(context, cells.entryCount(),
              MarkUsedPoints<Real>{entries.as<std::int32_t>(), points.as<Vec4<Real>>()});
  const Buffer vertexOfPoint = weld(context, points, cells.pointCount);
  const CellTable table{shapes.as<CellShape>(), starts.as<std::uint32_t>(), entries.as<std::int32_t>(),
                        vertexOfPoint.as<std::int32_t>()};

  Buffer boxes = device.allocate<BoundingBox>(cellCount_);
  forEachItem(context, cellCount_, BoxCells<Real>{table, points.as<Vec4<Real>>(), boxes.as<BoundingBox>()});
  const Buffer order = mortonOrderOf(context, std::exchange(boxes, {}), cellCount_);
  Counts simplices(context, cellCount_);
  Counts centres(context, cellCount_);
  forEachItem(context, cellCount_,
              CountSimplices{table, order.as<std::int32_t>(), simplices.data(), centres.data()}, cellCost);
  view_.count = std::int32_t(simplices.scan());
  nodeCount_ = vertexCount() + centres.scan();
  firstSimplex_ = simplices.buffer();
  simplices_ = device.allocate<SimplexLinks>(view_.count);
  cellOf_ = device.allocate<std::int32_t>(view_.count);
  const Buffer tags = device.allocate<std::uint32_t>(nodeCount_ - vertexCount());
  forEachItem(context, cellCount_,
              SplitCells{table, order.as<std::int32_t>(), simplices.data(), centres.data(), view_.vertexCount,
                         view_.dimension, simplices_.as<SimplexLinks>(), cellOf_.as<std::int32_t>(),
                         tags.as<std::uint32_t>()},
              cellCost);
  view_.simplices = simplices_.as<SimplexLinks>();
  view_.cellOf = cellOf_.as<std::int32_t>();
  nodes_ = nodesFromPoints<Vec4<Real>>(context, points);
  view_.nodes = nodes_.as<Vec4<Real>>();
  return {order, tags};
}

template <class Real>
void Mesh<Real>::link(Context& context, const Split& split, std::int64_t ownCells) {
  Device& device = context.device();
  const std::int64_t count = view_.count;
  const Buffer signs = device.allocate<std::int8_t>(count);
  forEachItem(context, count, OrientSimplices<Real>{view_, signs.as<std::int8_t>()});
  flatCells_ =
      reduceItems(context, cellCount_,
                  CountFlatCells{split.order.template as<std::int32_t>(), firstSimplex_.as<std::uint32_t>(),
                                 signs.as<std::int8_t>(), ownCells})
          .count;
  const FaceTable table{simplices_.as<SimplexLinks>(),
                        signs.as<std::int8_t>(),
                        split.centreTags.template as<std::uint32_t>(),
                        view_.vertexCount,
                        view_.dimension,
                        view_.isCurved()};

  Counts open(context, count);
  const auto countOpenFaces = [&] {
    forEachItem(context, count, CountOpenFaces{table, open.data()});
    forEachItem(context, 1, FillItems<std::uint32_t>{open.data() + count, 0});
    return open.scan();
  };
  if (nodeCount_ > vertexCount()) forEachItem(context, count, CutBadLinks{table});
  const std::int64_t outer = countOpenFaces();
  Buffer keys = device.allocate<std::uint64_t>(outer);
  Buffer numbers = device.allocate<std::int32_t>(outer);
  forEachItem(context, count,
              KeyFaces{table, open.data(), keys.as<std::uint64_t>(), numbers.as<std::int32_t>()});
  radixSort(context, keys, numbers, outer, bitsToCount(vertexCount()) + int(faceHashBits));
  forEachItem(context, outer, MatchFaces{table, keys.as<std::uint64_t>(), numbers.as<std::int32_t>(), outer});
  keys = numbers = {};

  faceCount_ = countOpenFaces();
  faces_ = device.allocate<BoundaryFace>(faceCount_);
  view_.faces = faces_.as<BoundaryFace>();
  forEachItem(context, count, ListBoundaryFaces{table, open.data(), faces_.as<BoundaryFace>()});
}

template <class Real>
void Mesh<Real>::describeBoundary(Context& context, const std::vector<PatchFacet>& patches) {
  Device& device = context.device();
  auto* faces = faces_.as<BoundaryFace>();
  const Buffer normals = device.allocate<Vec3<Real>>(faceCount_);
  forEachItem(context, faceCount_,
              PlaceFaces<Real>{view_, survey_.chart.isSpherical ? survey_.inputBounds : survey_.bounds,
                               survey_.chart, vertexCount(), faces, normals.as<Vec3<Real>>()},
              searchCost);
  forEachItem(context, faceCount_, FindExposedFaces<Real>{view_, normals.as<Vec3<Real>>(), faces},
              searchCost);
  const NodesOfFace nodesOf{view_.simplices, faces, view_.dimension};
  const Incidence facesAt = findIncidence(context, nodesOf, faceCount_, nodeCount_);
  forEachItem(context, faceCount_,
              MeasureBends<Real>{nodesOf, facesAt.view(), normals.as<Vec3<Real>>(), faces}, cellCost);
  if (patches.empty()) return;

  const auto count = std::int64_t(patches.size());
  const Buffer boxes = uploadEach<BoundingBox>(device, count, [&](std::int64_t n) {
    Bounds box;
    for (const Vec3d& corner : patches[n].corners) box.add(corner);
    return boxAround(box.low, box.high, NameFaces<Real>::slack * largestMagnitude(box.extent()));
  });
  const Bvh tree = buildBvh(context, boxes.as<BoundingBox>(), count);
  const Buffer facets = device.upload(patches);
  forEachItem(context, faceCount_,
              NameFaces<Real>{view_, tree.view(), facets.as<PatchFacet>(), normals.as<Vec3<Real>>(), faces},
              searchCost);
}

template <class Real>
std::vector<BoundaryFace> Mesh<Real>::facesOnHost(Device& device) const {
  return listOnHost<BoundaryFace>(device, faces_);
}

template <class Real>
template <class Value>
Buffer Mesh<Real>::nodesFromPoints(Context& context, const Buffer& atPoints) const {
  Buffer values = context.device().template allocate<Value>(nodeCount_);
  forEachItem(
      context, vertexCount(),
      GatherItems<Value>{atPoints.as<Value>(), pointOfVertex_.as<std::int32_t>(), values.as<Value>()});
  fillCentres(context, values.as<Value>());
  return values;
}

template <class Real>
template <class Value>
void Mesh<Real>::fillCentres(Context& context, Value* values) const {
  if (nodeCount_ == vertexCount()) return;
  forEachItem(
      context, cellCount_,
      FillCentres<Real, Value>{view_.simplices, firstSimplex_.as<std::uint32_t>(), view_.vertexCount, values},
      cellCost);
}

template <class Real>
CellWeights<Real> Mesh<Real>::cellWeights(Context& context) {
  const auto* firstSimplex = firstSimplex_.as<std::uint32_t>();
  if (!cellWeights_) {
    const auto vertices = view_.vertexCount;
    cellsAtVertices_ =
        findIncidence(context, VerticesOfCell{view_.simplices, firstSimplex, vertices, view_.dimension},
                      cellCount_, vertexCount());
    const Buffer weights = context.device().template allocate<Real>(cellsAtVertices_.count);
    forEachItem(context, vertexCount(),
                WeighCells<Real>{view_, firstSimplex, cellsAtVertices_.view(), vertices, weights.as<Real>()},
                searchCost);
    cellWeights_ = weights;
  }
  return {cellsAtVertices_.view(), cellWeights_.as<Real>(), firstSimplex, view_.cellOf};
}

#define KINEMA_INSTANTIATE_FOR(Real)                                                      \
  template class Mesh<Real>;                                                              \
  template Buffer Mesh<Real>::nodesFromPoints<Real>(Context&, const Buffer&) const;       \
  template Buffer Mesh<Real>::nodesFromPoints<Vec4<Real>>(Context&, const Buffer&) const; \
  template void Mesh<Real>::fillCentres(Context&, Real*) const;                           \
  template void Mesh<Real>::fillCentres(Context&, Vec4<Real>*) const;
KINEMA_INSTANTIATE_FOR(float)
KINEMA_INSTANTIATE_FOR(double)

}  // namespace kinema
