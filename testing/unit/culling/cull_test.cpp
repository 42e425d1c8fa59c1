// The reference is a separating-axis test, which has no code in common with the engine's clipping.
#include <algorithm>

#include "core/counter_random.h"
#include "core/error.h"
#include "culling/cell_tree.h"
#include "unit/support/cull_problems.h"
#include "unit/support/each_device.h"

namespace kinema {
namespace {

using Points = std::vector<Vec3d>;
using Ids = std::vector<std::uint32_t>;

bool hullsMeet(const FrustumCorners& corners, const Points& simplex) {
  Points frustumEdges;
  for (int c = 0; c < 8; ++c) {
    for (const int bit : {1, 2, 4}) {
      if ((c & bit) == 0) frustumEdges.push_back(corners[c + bit] - corners[c]);
    }
  }
  Points axes;
  for (const int c : {0, 7}) {
    for (const int bit : {1, 2, 4}) {
      axes.push_back(
          cross(corners[c ^ bit] - corners[c], corners[c ^ (bit == 4 ? 1 : 2 * bit)] - corners[c]));
    }
  }
  if (simplex.size() == 3) axes.push_back(cross(simplex[1] - simplex[0], simplex[2] - simplex[0]));
  for (std::size_t i = 0; i < simplex.size(); ++i) {
    for (const Vec3d& edge : frustumEdges)
      axes.push_back(cross(edge, simplex[(i + 1) % simplex.size()] - simplex[i]));
  }
  const auto extent = [&](const auto& points, const Vec3d& axis) {
    std::pair range{infinity<double>, -infinity<double>};
    for (const Vec3d& point : points) {
      const double along = dot(axis, point - corners[0]);
      range = {std::min(range.first, along), std::max(range.second, along)};
    }
    return range;
  };
  return std::none_of(axes.begin(), axes.end(), [&](const Vec3d& axis) {
    const auto one = extent(corners, axis);
    const auto other = extent(simplex, axis);
    return one.second < other.first || other.second < one.first;
  });
}

/// A random mesh that also knows the points, segments and triangles that make up each cell.
template <class Real>
class Scene {
public:
  Scene(int seed, int cellsOfAKind, const Vec3d& centre) : random_(seed, 0), centre_(centre) {
    for (const CellKind kind : {CellKind::Vertices, CellKind::Line, CellKind::Polygon, CellKind::Strip}) {
      for (int cell = 0; cell < cellsOfAKind; ++cell) addCell(kind, seed % 4 == 0 && cell == 2);
    }
  }

  /// A random frustum: sheared, of either handedness, and a parallel projection one time in three.
  FrustumCorners frustum() {
    const Vec3d start = centre_ + vector(0.5);
    const double width = std::pow(10, -1.5 * random_.uniform());
    const Vec3d right = vector(width);
    const Vec3d up = vector(width);
    const Vec3d ahead = vector(1.5);
    const double growth = random_.uniform() < 1.0 / 3 ? 1 : 1 + 3 * random_.uniform();
    FrustumCorners corners{};
    for (int c = 0; c < 8; ++c) {
      const Vec3d aside = (c < 4 ? -1.0 : 1.0) * right + (c % 4 < 2 ? -1.0 : 1.0) * up;
      corners[c] = start + (c % 2 == 0 ? aside : ahead + growth * aside);
    }
    return corners;
  }

  std::array<Ids, 3> keptByBruteForce(const FrustumCorners& corners) const {
    std::array<Ids, 3> kept;
    for (std::uint32_t cell = 0; cell < parts_.size(); ++cell) {
      if (parts_[cell].empty()) continue;
      const bool meets = std::any_of(parts_[cell].begin(), parts_[cell].end(),
                                     [&](const Points& part) { return hullsMeet(corners, part); });
      kept[int(meets ? Keep::Intersecting : Keep::Outside)].push_back(cell);
      const auto* ids = mesh.connectivity.data();
      if (meets && std::all_of(ids + mesh.offsets[cell], ids + mesh.offsets[cell + 1],
                               [&](std::uint32_t id) { return hullsMeet(corners, {stored(id)}); })) {
        kept[int(Keep::Inside)].push_back(cell);
      }
    }
    return kept;
  }

  HostMesh<Real> mesh;

private:
  Vec3d vector(double size) {
    return size * Vec3d{2 * random_.uniform() - 1, 2 * random_.uniform() - 1, 2 * random_.uniform() - 1};
  }
  Vec3d stored(std::uint32_t id) const { return mesh.points[id].template as<double>(); }

  void addCell(CellKind kind, bool empty) {
    const int span = kind == CellKind::Vertices ? 1 : kind == CellKind::Line ? 2 : 3;
    const int count = empty ? 0 : span + int(7 * random_.uniform() * random_.uniform());
    const Vec3d middle = centre_ + vector(1);
    const double size = 4 * std::pow(10, -2.5 * random_.uniform());
    const Vec3d u = vector(size);
    const Vec3d v = vector(size);
    const bool isStar = kind == CellKind::Polygon && count > 3;
    Ids ids;
    Points points;
    for (int corner = 0; corner < count; ++corner) {
      const double angle = 2 * M_PI * corner / count;
      const Vec3d spoke = (0.05 + random_.uniform()) * (std::cos(angle) * u + std::sin(angle) * v);
      ids.push_back(std::uint32_t(mesh.points.size()));
      mesh.points.push_back((middle + (isStar ? spoke : vector(size))).template as<Real>());
      points.push_back(stored(ids.back()));
    }
    mesh.addCell(kind, ids);
    std::vector<Points>& parts = parts_.emplace_back();
    for (int corner = 0; corner < count; ++corner) {
      if (isStar) parts.push_back({middle, points[corner], points[(corner + 1) % count]});
      if (!isStar && corner + span <= count) parts.emplace_back(&points[corner], &points[corner] + span);
    }
  }

  CounterRandom random_;
  Vec3d centre_;
  std::vector<std::vector<Points>> parts_;
};

class Culling : public EachDevice {
protected:
  template <class Real>
  void compareWithBruteForce(const Vec3d& centre) {
    std::array<std::size_t, 3> totals{};
    for (int seed = 0; seed < 12; ++seed) {
      Scene<Real> scene(seed, seed == 11 ? 700 : seed * seed, centre);
      const CellTree tree(context(), scene.mesh.upload(device()));
      for (int trial = 0; trial < 6; ++trial) {
        const FrustumCorners corners = scene.frustum();
        const std::array<Ids, 3> expected = scene.keptByBruteForce(corners);
        for (int keep = 0; keep < 3; ++keep) {
          ASSERT_EQ(tree.cull(context(), frustumFrom(corners), Keep(keep)), expected[keep])
              << "seed " << seed << ", trial " << trial << ", keep " << keep;
          totals[keep] += expected[keep].size();
        }
      }
    }
    for (const std::size_t total : totals) EXPECT_GT(total, 50U);
  }
};

TEST_P(Culling, MatchesBruteForceInSingle) {
  compareWithBruteForce<float>({0, 0, 0});
}

TEST_P(Culling, MatchesBruteForceInDoubleFarFromTheOrigin) {
  compareWithBruteForce<double>({3e7, -6e7, 1e6});
}

TEST_P(Culling, OneCellOrManyAtOnePlace) {
  for (const std::uint32_t count : {1, 2, 300}) {
    HostMesh<float> mesh;
    mesh.points = {{0.5F, 0.5F, 0}};
    Ids all;
    for (std::uint32_t cell = 0; cell < count; ++cell) {
      mesh.addCell(CellKind::Vertices, {0});
      all.push_back(cell);
    }
    const CellTree tree(context(), mesh.upload(device()));
    EXPECT_EQ(tree.cull(context(), frustumFrom(lookingDown(0.5, 0.5, 0.1)), Keep::Inside), all);
    EXPECT_EQ(tree.cull(context(), frustumFrom(lookingDown(0.7, 0.5, 0.1)), Keep::Intersecting), Ids());
  }
}

KINEMA_ON_EACH_DEVICE(Culling);

TEST(CullingCost, FollowsWhatIsKeptEvenBesideAFarOutlier) {
  Context context(cpuDevice());
  const auto nodesTested = [&](std::uint32_t side, Keep keep) {
    HostMesh<float> mesh = terrain(side);
    mesh.addCell(CellKind::Polygon, Ids(3, std::uint32_t(mesh.points.size())));
    mesh.points.push_back({1e20F, 0, 0});
    const CellTree tree(context, mesh.upload(cpuDevice()));
    const Frustum tenCellsWide = frustumFrom(lookingDown(0.4, 0.6, 10.0 / side));
    return tree.walk<float>(tenCellsWide, keep).walkChunk(0, 1, [](const LeafRange&) {});
  };
  for (const Keep keep : {Keep::Intersecting, Keep::Inside, Keep::Outside}) {
    // A hundred times the cells.
    EXPECT_LT(nodesTested(300, keep), 2 * nodesTested(30, keep));
  }
}

}  // namespace
}  // namespace kinema
