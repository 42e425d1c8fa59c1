// Building a BVH over the boxes of small triangles in random order, and walking it in two layouts.
#include "spatial/bvh.h"

#include <cmath>
#include <vector>

#include "bench.h"
#include "bvh_queries.h"
#include "core/algorithms/for_each.h"
#include "core/counter_random.h"
#include "core/error.h"

namespace kinema::bench {
namespace {

std::vector<BoundingBox> boxesOnASphere(std::int64_t count) {
  std::vector<BoundingBox> boxes(count);
  const double side = std::sqrt(4 * M_PI / double(count));
  Context onHost(cpuDevice());
  host::forEachItem(onHost, count, [&](std::int64_t item) {
    CounterRandom random(1, item);
    const Vec3d direction{random.normal(), random.normal(), random.normal()};
    const Vec3d low = (1 / std::sqrt(dot(direction, direction))) * direction;
    boxes[item] = {low.as<float>(), (low + Vec3d{side, side, side}).as<float>()};
  });
  return boxes;
}

double millisecondsToBuild(Context& context, const std::vector<BoundingBox>& boxes) {
  const Buffer input = context.device().upload(boxes);
  return 1e3 * bestSeconds(context,
                           [&] { buildBvh(context, input.as<BoundingBox>(), std::int64_t(boxes.size())); });
}

void build(Context& context) {
  const double millions = sized(context, 10.0, 2.0, 0.02);
  std::vector<BoundingBox> boxes = boxesOnASphere(std::int64_t(millions * 1e6));
  const double plain = millisecondsToBuild(context, boxes);
  const std::string job = concat("LBVH build, ", millions, " M triangles");
  if (context.device().isGpu()) report(context, {job, "ms", plain, "budget", 5});
  boxes[0] = {{1e20F, 0, 0}, {1e20F, 0, 0}};
  report(context,
         {job + ", one far outlier", "ms", millisecondsToBuild(context, boxes), "no outlier", plain});
}

template <class T, class Word>
Buffer uploadWord(Device& device, const Buffer& nodes, const Word& word) {
  std::vector<T> values(nodes.bytes() / sizeof(BvhNode));
  // The last slot but one holds no node.
  for (std::size_t node = 0; node < values.size(); ++node) {
    if (node != values.size() - 2) values[node] = word(nodes.as<BvhNode>()[node]);
  }
  return device.upload(values);
}

void layout(Context& context) {
  Device& device = context.device();
  const std::int64_t count = sized(context, 10000000, 2000000, 20000);
  const std::int64_t queryCount = count / 10;
  const std::vector<BoundingBox> boxes = boxesOnASphere(count);
  const Buffer input = device.upload(boxes);
  const Bvh tree = buildBvh(context, input.as<BoundingBox>(), count);

  const Buffer nodes = device.download(tree.nodes);
  const Buffer children =
      uploadWord<std::int32_t>(device, nodes, [](const BvhNode& node) { return node.child; });
  const Buffer skips = uploadWord<std::int32_t>(device, nodes, [](const BvhNode& node) { return node.skip; });
  SeparateArrays separate{{}, children.as<std::int32_t>(), skips.as<std::int32_t>(), tree.count};
  Buffer bounds[6];
  for (int word = 0; word < 6; ++word) {
    bounds[word] = uploadWord<float>(
        device, nodes, [=](const BvhNode& node) { return (word < 3 ? node.low : node.high)[word % 3]; });
    separate.bounds[word] = bounds[word].as<float>();
  }

  const Buffer order = device.download(tree.order);
  std::vector<BoundingBox> neighbours(queryCount);
  for (std::int64_t query = 0; query < queryCount; ++query)
    neighbours[query] = boxes[order.as<std::int32_t>()[10 * query]];

  const auto compare = [&](const char* name, const Buffer& queries) {
    std::int64_t found[2] = {};
    const auto rate = [&](auto view, std::int64_t& overlaps) {
      const CountOverlaps<decltype(view)> operation{view, queries.as<BoundingBox>()};
      return 1e-6 * queryCount /
             bestSeconds(context, [&] { overlaps = reduceItems(context, queryCount, operation).count; });
    };
    const Row row{concat("BVH walks, packed nodes, ", name), "Mquery/s", rate(tree.view(), found[0]),
                  "separate arrays", rate(separate, found[1])};
    checkAgreement("The number of overlaps", std::abs(double(found[0] - found[1])), 0);
    report(context, row);
  };
  compare("queries in random order", input);
  compare("queries in Morton order", device.upload(neighbours));
}

const bool added = addJob("bvh-build", build) && addJob("bvh-layout", layout);

}  // namespace
}  // namespace kinema::bench
