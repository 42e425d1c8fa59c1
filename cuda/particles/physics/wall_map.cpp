#include "particles/physics/wall_map.h"

#include "core/algorithms/for_each.h"

namespace kinema {

template <class Real>
void MappedWalls<Real>::update(Context& context, const MeshFlow<Real>& flow, double cellWidth) {
  using Level = std::uint32_t;
  view_ = {};
  const auto found = reduceItems(context, flow.mesh.count, MarkWalls<Real>{flow, view_});
  const Vec3d extent = found.high - found.low;
  // A byte for each simplex, or a little more for a small mesh.
  const double mostVoxels = std::max(flow.mesh.count / 4.0, 4096.0);
  double width = cellWidth / 2;
  while ((extent.x / width + 1) * (extent.y / width + 1) * (extent.z / width + 1) > mostVoxels) width *= 1.1;
  const Vec3<int> size = (1 / width * extent + Vec3d{1, 1, 1}).as<int>();
  const std::int64_t count = std::int64_t(size.x) * size.y * size.z;

  levels_ = context.device().allocate<Level>(count);
  forEachItem(context, count, FillItems<Level>{levels_.as<Level>(), WallMap<Real>::furthest});
  WallMap<Real> map{levels_.as<Level>(), found.low.template as<Real>(), Real(width), size, found.hasOpenings};
  reduceItems(context, flow.mesh.count, MarkWalls<Real>{flow, map});
  for (int a = 0, stride = 1; a < 3; stride *= size[a++]) {
    const Buffer spread = context.device().allocate<Level>(count);
    forEachItem(
        context, count,
        SpreadLevels{levels_.as<Level>(), stride, size[a], WallMap<Real>::furthest, spread.as<Level>()});
    levels_ = spread;
  }
  map.levels = levels_.as<Level>();
  view_ = map;
}

template <class Real>
Buffer findBoundaryNodes(Context& context, const MeshFlow<Real>& flow, std::int64_t nodes) {
  Buffer marks = context.device().allocate<std::uint32_t>(nodes);
  forEachItem(context, nodes, FillItems<std::uint32_t>{marks.as<std::uint32_t>(), 0});
  forEachItem(context, flow.mesh.count, MarkBoundaryNodes<Real>{flow, marks.as<std::uint32_t>()});
  return marks;
}

template Buffer findBoundaryNodes(Context&, const MeshFlow<float>&, std::int64_t);
template Buffer findBoundaryNodes(Context&, const MeshFlow<double>&, std::int64_t);
template class MappedWalls<float>;
template class MappedWalls<double>;

}  // namespace kinema
