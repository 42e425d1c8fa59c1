#include "particles/crossings/crossing_finder.h"

#include <algorithm>
#include <tuple>

#include "core/devices/device_choice.h"
#include "core/error.h"
#include "core/transfers.h"
#include "mesh/cell_list.h"
#include "mesh/simplex_mesh.h"
#include "particles/particle_set.h"

namespace kinema {
namespace {

PlaneFacet prepared(const SurfaceFacet& facet) {
  const Vec3d first = facet.firstEdge();
  const Vec3d second = facet.secondEdge();
  const Vec3d normal = unitVector(facet.normal());
  const double inverse = 1 / lengthOf(facet.normal());
  return {facet.corners[0],
          normal,
          {inverse * cross(second, normal), inverse * cross(normal, first)},
          float(facet.isStrip ? lengthOf(first) : std::max(lengthOf(first), lengthOf(second))),
          facet.surface,
          facet.isStrip};
}

BoundingBox boxOf(const SurfaceFacet& facet, const Vec3d& origin) {
  constexpr float far = 1e30F;
  Bounds bounds;
  for (int n = 0; n < facet.cornerCount(); ++n) bounds.add(facet.corners[n] - origin);
  BoundingBox box = boxAround(bounds.low, bounds.high, 4 * PlaneFacet::overlap * lengthOf(bounds.extent()));
  for (int a = 0; a < 3 && facet.isStrip; ++a) {
    if (facet.corners[2][a] == 0) continue;
    box.low[a] = -far;
    box.high[a] = far;
  }
  return box;
}

}  // namespace

std::int64_t CrossingLog::count() const {
  std::int64_t total = 0;
  for (const auto& batch : batches_) total += std::int64_t(batch->size());
  return total;
}

void CrossingLog::add(std::vector<Crossing> crossings) {
  for (; !batches_.empty() && batches_.back()->size() < 2 * crossings.size(); batches_.pop_back())
    crossings.insert(crossings.end(), batches_.back()->begin(), batches_.back()->end());
  batches_.push_back(std::make_shared<const std::vector<Crossing>>(std::move(crossings)));
}

std::vector<Crossing> CrossingLog::all() const {
  std::vector<Crossing> crossings;
  crossings.reserve(count());
  for (const auto& batch : batches_) crossings.insert(crossings.end(), batch->begin(), batch->end());
  return crossings;
}

std::vector<Crossing> distinctCrossings(std::vector<Crossing> crossings) {
  const auto sortBy = [&](const auto& keyOf) {
    std::sort(crossings.begin(), crossings.end(),
              [&](const Crossing& a, const Crossing& b) { return keyOf(a) < keyOf(b); });
  };
  sortBy([](const Crossing& c) {
    return std::tie(c.id, c.surface, c.elapsed, c.direction, c.point.x, c.point.y, c.point.z, c.slack);
  });
  const auto areOne = [](const Crossing& a, const Crossing& b) {
    return a.id == b.id && a.surface == b.surface && a.direction == b.direction &&
           b.elapsed - a.elapsed <= std::max(a.slack, b.slack);
  };
  crossings.erase(std::unique(crossings.begin(), crossings.end(), areOne), crossings.end());
  sortBy([](const Crossing& c) { return std::tie(c.elapsed, c.id, c.surface, c.direction); });
  return crossings;
}

CrossingFinder::CrossingFinder(Context& context, const std::vector<SurfaceFacet>& facets, double budgetBytes)
    : context_(context), budgetBytes_(budgetBytes) {
  constexpr std::int64_t firstRoom = 1 << 12;
  Device& device = context.device();
  Bounds bounds;
  for (const SurfaceFacet& facet : facets) bounds.add(facet.corners[0]);
  const auto count = std::int64_t(facets.size());
  const Buffer boxes = uploadEach<BoundingBox>(
      device, count, [&](std::int64_t n) { return boxOf(facets[n], bounds.middle()); });
  tree_ = buildBvh(context, boxes.as<BoundingBox>(), count);
  facets_ = uploadEach<PlaneFacet>(device, count, [&](std::int64_t n) { return prepared(facets[n]); });
  view_ = {tree_.view(), facets_.as<PlaneFacet>(), bounds.middle(), nullptr, nullptr, 0};
  makeRoom(firstRoom);
}

void CrossingFinder::makeRoom(std::int64_t count) {
  view_.capacity = 0;
  found_ = {};
  found_ = context_.device().allocate<Crossing>(count);
  view_.found = found_.as<Crossing>();
  view_.capacity = std::uint32_t(count);
}

bool CrossingFinder::collect(std::int64_t count, CrossingLog& log) {
  if (count == 0) return true;
  const std::int64_t total = log.count() + count;
  if (const double need = CrossingLog::bytesEach * double(total); need > budgetBytes_) {
    throw Error("Not enough memory: the ", total, " crossings so far need ", toMebibytes(need), " MiB and ",
                std::int64_t(budgetBytes_) >> 20,
                " MiB is available. Use fewer seeds or Surfaces, shorten Duration, or raise MemoryLimit if "
                "it is set.");
  }
  if (count > view_.capacity) {
    makeRoom(roundedCapacity(count + count / 2));
    return false;
  }
  log.add(listOnHost<Crossing>(context_.device(), found_.part(0, count * sizeof(Crossing))));
  return true;
}

}  // namespace kinema
