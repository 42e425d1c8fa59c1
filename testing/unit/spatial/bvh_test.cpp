#include "spatial/bvh.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "core/counter_random.h"
#include "spatial/morton_order.h"
#include "unit/support/each_device.h"

namespace kinema {
namespace {

using Boxes = std::vector<BoundingBox>;

Vec3d inUnitCube(CounterRandom& random) {
  return {random.uniform(), random.uniform(), random.uniform()};
}

Boxes pointsAt(int count, const std::function<Vec3d(int, const Vec3d&)>& place) {
  Boxes boxes;
  for (int item = 0; item < count; ++item) {
    CounterRandom random(count, item);
    const Vec3<float> point = place(item, inUnitCube(random)).as<float>();
    boxes.push_back({point, point});
  }
  return boxes;
}

Boxes randomBoxes(int count) {
  Boxes boxes = pointsAt(count, [](int, const Vec3d& drawn) { return drawn - Vec3d{0.5, 0.5, 0.5}; });
  for (int item = 0; item < count; ++item) {
    CounterRandom random(3, item);
    boxes[item].high += (0.1 * inUnitCube(random)).as<float>();
  }
  return boxes;
}

class BvhTree : public EachDevice {
protected:
  /// Checks every node, and queries against brute force. Returns the nodes visited to find an item, on
  /// average.
  double check(const Boxes& boxes) {
    const int count = int(boxes.size());
    const Buffer input = device().upload(boxes);
    const Bvh built = buildBvh(context(), input.as<BoundingBox>(), count);
    const Bvh onHost{device().download(built.nodes), device().download(built.order), built.count};
    const BvhView tree = onHost.view();
    checkNodes(tree, boxes);

    double visits = 0;
    int queries = 0;
    for (int item = 0; item < count; item += 1 + count / 40, ++queries) {
      visits += checkQuery(tree, boxes, boxes[item]);
      checkQuery(tree, boxes, unite(boxes[item], boxes[(7 * item + 1) % count]));
    }
    return visits / queries;
  }

private:
  static void checkNodes(const BvhView& tree, const Boxes& boxes) {
    int nodes = 0;
    int next = rootNode(tree.count);
    walkBvh(tree, [&](const BvhNode& node, const LeafRange& leaves) {
      BoundingBox fitted = boxes[tree.order[leaves.first]];
      for (int leaf = leaves.first; leaf < leaves.end; ++leaf)
        fitted = unite(fitted, boxes[tree.order[leaf]]);
      for (int axis = 0; axis < 3; ++axis) {
        EXPECT_TRUE(node.low[axis] == fitted.low[axis] && node.high[axis] == fitted.high[axis]);
      }
      EXPECT_TRUE(tree.leavesOf(next).first == leaves.first && tree.leavesOf(next).end == leaves.end);
      EXPECT_EQ(isLeafNode(next), leaves.end - leaves.first == 1);
      next = isLeafNode(next) ? node.skip : node.child;
      return ++nodes < 2 * tree.count;
    });
    EXPECT_EQ(nodes, 2 * int(boxes.size()) - 1);
  }

  static int checkQuery(const BvhView& tree, const Boxes& boxes, const BoundingBox& query) {
    std::vector<int> expected;
    for (int item = 0; item < tree.count; ++item) {
      if (overlap(boxes[item], query)) expected.push_back(item);
    }
    std::vector<int> found;
    int visits = 0;
    walkBvh(tree, [&](const BvhNode& node, const LeafRange& leaves) {
      ++visits;
      if (!overlap(node.box(), query)) return false;
      if (leaves.end - leaves.first == 1) found.push_back(node.child);
      return true;
    });
    std::sort(found.begin(), found.end());
    EXPECT_EQ(found, expected);
    return visits;
  }
};
KINEMA_ON_EACH_DEVICE(BvhTree);

/// Twice the visits that a balanced tree of 5,000 points needs, at two nodes for each level.
constexpr double fewVisits = 52;

TEST_P(BvhTree, AnEmptyTreeHasNoNodes) {
  walkBvh(buildBvh(context(), nullptr, 0).view(), [](const BvhNode&, const LeafRange&) {
    ADD_FAILURE();
    return false;
  });
}

TEST_P(BvhTree, RandomBoxesMatchBruteForce) {
  for (const int count : {1, 2, 3, 4, 9, 255, 256, 257, 40001}) check(randomBoxes(count));
}

TEST_P(BvhTree, IdenticalPositionsMatchBruteForce) {
  for (const int count : {2, 3, 9, 17, 1000}) {
    check(pointsAt(count, [](int, const Vec3d&) { return Vec3d{1, -2, 0}; }));
    check(pointsAt(count, [](int item, const Vec3d&) {
      return Vec3d{item % 3 * 1e-20, item == 1 ? 1 : -0.0, 0};
    }));
  }
}

TEST_P(BvhTree, FlatAndCollinearSetsStayFast) {
  EXPECT_LT(check(pointsAt(5000, [](int, const Vec3d& at) { return Vec3d{at.x, 3, at.z}; })), fewVisits);
  EXPECT_LT(check(pointsAt(5000, [](int, const Vec3d& at) { return Vec3d{0, 0, at.z}; })), fewVisits);
  EXPECT_LT(check(pointsAt(5000, [](int, const Vec3d& at) { return Vec3d{at.x, -at.x, at.x}; })), fewVisits);
}

TEST_P(BvhTree, ClustersWithFarOutliersStayFast) {
  for (const double far : {1e5, 1e6, -1e12, 3e38}) {
    const auto place = [=](int item, const Vec3d& at) { return item == 77 ? Vec3d{far, far, 0} : at; };
    EXPECT_LT(check(pointsAt(5000, place)), fewVisits) << far;
  }
  const auto nested = [](int item, const Vec3d& at) { return std::pow(1e10, item < 6 ? item - 2 : -3) * at; };
  EXPECT_LT(check(pointsAt(5000, nested)), fewVisits);
}

TEST_P(BvhTree, ATreeHundredsDeepAndInfiniteBoxesMatchBruteForce) {
  check(pointsAt(250, [](int item, const Vec3d&) { return Vec3d{std::ldexp(1.0, item - 125), 0, 0}; }));
  Boxes boxes = randomBoxes(100);
  boxes[5].high.x = boxes[6].high.y = infinity<float>;
  boxes[6].low.y = -infinity<float>;
  check(boxes);
}

TEST_P(BvhTree, BuildingStaysWithinItsMemoryEstimate) {
  constexpr int count = 100000;
  const Buffer input = device().upload(randomBoxes(count));
  const std::size_t before = device().pool().usedBytes();
  device().pool().takePeakBytes();
  buildBvh(context(), input.as<BoundingBox>(), count);
  EXPECT_LE(device().pool().takePeakBytes() - before, 1.02 * Bvh::peakBytes * count);
}

TEST_P(BvhTree, TheSortIsStable) {
  constexpr int count = 70001;
  std::vector<std::uint64_t> keys;
  keys.reserve(count);
  for (int item = 0; item < count; ++item) {
    keys.push_back(std::uint64_t(CounterRandom(5, item).uniform() * 3000) * 0x9E3779B97F4A7C15U & ~0xFF00ULL);
  }
  std::vector<std::int32_t> expected(count);
  std::iota(expected.begin(), expected.end(), 0);
  Buffer sortedKeys = device().upload(keys);
  Buffer values = device().upload(expected);
  radixSort(context(), sortedKeys, values, count);
  std::stable_sort(expected.begin(), expected.end(), [&](int a, int b) { return keys[a] < keys[b]; });
  EXPECT_EQ(valuesOf<std::int32_t>(device(), values), expected);
}

}  // namespace
}  // namespace kinema
