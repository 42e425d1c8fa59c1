#include "culling/cell_tree.h"

#include <algorithm>

#include "core/algorithms/for_each.h"
#include "culling/cull_cpu.h"
#include "culling/cull_gpu.h"

namespace kinema {
namespace {

BoxFrame frameOf(const Mesh& mesh) {
  // The farthest point maps to a large float, which leaves the small floats to resolve a cluster far from an
  // outlier.
  constexpr int farthestExponent = 40;
  int exponent = 0;
  std::frexp(std::max(mesh.reach, 1e-200), &exponent);
  return {mesh.middle, std::ldexp(1.0, exponent - farthestExponent)};
}

template <class Real>
std::vector<std::uint32_t> findKeptCells(Context& context, const CullWalk<Real>& walk) {
  return withCuda(
      context.device(), [&] { return device::findKeptCells(context, walk); },
      [&] { return host::findKeptCells(context, walk); });
}

}  // namespace

double CellTree::keptBytes(std::int64_t cells) {
  return Bvh::keptBytes * double(cells);
}

double CellTree::temporaryBytes(std::int64_t cells) {
  return std::max(sizeof(BoundingBox) + Bvh::peakBytes - Bvh::keptBytes, device::cullBytes) * double(cells);
}

CellTree::CellTree(Context& context, Mesh mesh) : mesh_(std::move(mesh)), frame_(frameOf(mesh_)) {
  const std::int64_t cells = mesh_.cellCount();
  if (cells == 0) return;
  const Buffer buffer = context.device().allocate<BoundingBox>(cells);
  auto* boxes = buffer.as<BoundingBox>();
  if (mesh_.isDouble) {
    forEachItem(context, cells, BoundCells<double>{mesh_.view<double>(), frame_, boxes});
  } else {
    forEachItem(context, cells, BoundCells<float>{mesh_.view<float>(), frame_, boxes});
  }
  tree_ = buildBvh(context, boxes, cells);
}

std::vector<std::uint32_t> CellTree::cull(Context& context, const Frustum& frustum, Keep keep) const {
  if (tree_.count == 0) return {};
  return mesh_.isDouble ? findKeptCells(context, walk<double>(frustum, keep))
                        : findKeptCells(context, walk<float>(frustum, keep));
}

}  // namespace kinema
