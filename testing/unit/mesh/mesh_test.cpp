// Runs each pass that prepares a mesh, and compares the result with counts and searches that need no
// preparing.
#include "unit/support/each_device.h"
#include "unit/support/mesh_problems.h"

namespace kinema {
namespace {

constexpr std::array volumeShapes{CellShape::Tetrahedron, CellShape::Wedge, CellShape::Hexahedron,
                                  CellShape::Polyhedron};

class Meshes : public EachDevice {};

TEST_P(Meshes, OnlyTheBoxsSidesAreBoundary) {
  // The triangles on one cube's side, and on its top.
  const std::array<std::array<int, 2>, 4> triangles{{{2, 2}, {4, 2}, {4, 4}, {4, 2}}};
  for (std::size_t n = 0; n < volumeShapes.size(); ++n) {
    const MeshCase<float> made(context(), CubeLattice{5, volumeShapes[n]}.cells());
    std::array<int, 6> onSide{};
    for (const BoundaryFace& face : made.mesh->facesOnHost(device())) {
      ASSERT_GE(face.side, 0);
      ++onSide[face.side];
    }
    for (int side = 0; side < 6; ++side) EXPECT_EQ(onSide[side], 25 * triangles[n][side / 4]);
    EXPECT_EQ(made.mesh->vertexCount(), 216);
    EXPECT_EQ(made.mesh->view().count, sizeOf(made.cells).simplices);
    EXPECT_EQ(made.mesh->flatCells(), 0);
  }
}

TEST_P(Meshes, PointsAtOnePlaceAreJoined) {
  CellList cells = CubeLattice{4, CellShape::Hexahedron}.cells();
  // Every cell gets points of its own.
  const CellList shared = cells;
  cells.pointCount = shared.entryCount();
  cells.points = uploadEach<Vec3d>(cpuDevice(), cells.pointCount, [&](std::int64_t n) {
    return shared.points.as<Vec3d>()[shared.entries.as<std::int32_t>()[n]];
  });
  cells.entries =
      uploadEach<std::int32_t>(cpuDevice(), cells.pointCount, [](std::int64_t n) { return std::int32_t(n); });
  const MeshCase<double> made(context(), cells);
  EXPECT_EQ(made.mesh->vertexCount(), 125);
  EXPECT_EQ(made.mesh->faceCount(), 6 * 16 * 4);
}

TEST_P(Meshes, AFaceIsExposedUnlessACellIsNearBeyondIt) {
  const auto hiddenFaces = [&](double gap) {
    // Two cubes in a row, sheared so that no face is in a plane of the bounds.
    const CellList one = CubeLattice{1, CellShape::Hexahedron}.cells();
    Device& host = cpuDevice();
    const auto pointAt = [&](std::int64_t n) {
      const Vec3d place = one.points.as<Vec3d>()[n % 8] + Vec3d{n < 8 ? 0 : 1 + gap, 0, 0};
      return place + 0.1 * Vec3d{place.y, place.z, place.x};
    };
    const auto entryAt = [&](std::int64_t n) {
      return one.entries.as<std::int32_t>()[n % 8] + (n < 8 ? 0 : 8);
    };
    const MeshCase<float> made(
        context(),
        {3, 16, 2, uploadEach<Vec3d>(host, 16, pointAt), host.upload(std::vector(2, CellShape::Hexahedron)),
         host.upload(std::vector<std::uint32_t>{0, 8, 16}), uploadEach<std::int32_t>(host, 16, entryAt)});
    const std::vector<BoundaryFace> faces = made.mesh->facesOnHost(device());
    return std::count_if(faces.begin(), faces.end(),
                         [](const BoundaryFace& face) { return !face.isExposed; });
  };
  // The two sides that face each other have four triangles each.
  EXPECT_GE(hiddenFaces(0.01), 8);
  EXPECT_GE(hiddenFaces(0.2), 8);
  EXPECT_EQ(hiddenFaces(2), 0);
}

TEST_P(Meshes, APatchNamesTheFacesThatItLiesOn) {
  const std::vector<PatchFacet> patches{{{{0, 0, 4}, {4, 0, 4}, {4, 4, 4}}, 0},
                                        {{{0, 0, 4}, {4, 4, 4}, {0, 4, 4}}, 0}};
  const MeshCase<float> made(context(), CubeLattice{4, CellShape::Wedge}.cells(), false, 0, patches);
  for (const BoundaryFace& face : made.mesh->facesOnHost(device()))
    EXPECT_EQ(face.patch, face.side == 5 ? 0 : -1);
}

TEST_P(Meshes, SeedsAreFoundInTheTetrahedronThatHoldsThem) {
  const CubeLattice lattice{6, CellShape::Tetrahedron, 0.24};
  MeshCase<float> made(context(), lattice.cells());
  made.setSteady(made.sampled(device(), [](const Vec3d&) { return Vec3d{1, 0, 0}; }));
  ParticleProblem particles;
  particles.seedCount = 500;
  const auto seedAt = [](std::int64_t n) {
    CounterRandom random(1, n);
    return Vec3d{7 * random.uniform() - 0.5, 6 * random.uniform(), 6 * random.uniform()}.as<float>();
  };
  particles.seedPoints = uploadEach<Vec3<float>>(device(), particles.seedCount, seedAt);
  ParticleSolver solver = made.solver(context(), particles);
  const Buffer numbers =
      uploadEach<float>(device(), made.cells.cellCount, [](std::int64_t n) { return float(n); });
  const Buffer found = solver.snapshot(solver.initialState()).sample({{numbers}, true});

  const CellList cells = lattice.cells();
  for (int seed = 0; seed < particles.seedCount; ++seed) {
    const Vec3d place = seedAt(seed).as<double>();
    std::vector<float> holders;
    for (std::int64_t cell = 0; cell < cells.cellCount; ++cell) {
      std::vector<Vec3d> to;
      cells.forEachPointOf(cell, [&](std::int32_t point) { to.push_back(lattice.point(point) - place); });
      const std::array volumes{dot(to[1], cross(to[2], to[3])), -dot(to[0], cross(to[2], to[3])),
                               dot(to[0], cross(to[1], to[3])), -dot(to[0], cross(to[1], to[2]))};
      const auto [least, most] = std::minmax_element(volumes.begin(), volumes.end());
      if (*least > -1e-5 || *most < 1e-5) holders.push_back(float(cell));
    }
    const float cell = found.as<float>()[seed];
    EXPECT_TRUE(holders.empty() ? std::isnan(cell) : std::count(holders.begin(), holders.end(), cell) == 1)
        << seed;
  }
}

KINEMA_ON_EACH_DEVICE(Meshes);

}  // namespace
}  // namespace kinema
