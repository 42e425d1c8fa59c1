#include "balance/mesh/mesh_geometry.h"
#include "unit/support/each_device.h"
#include "unit/support/mesh_problems.h"
#include "unit/support/steady_problems.h"
#include "unit/support/thread_ranks.h"
#include "volumes/sample_search.h"

namespace kinema {
namespace {

constexpr std::array shapes{CellShape::Tetrahedron, CellShape::Wedge, CellShape::Hexahedron,
                            CellShape::Polyhedron, CellShape::Polygon};

std::shared_ptr<const ControlVolumes> volumesIn(Ranks& ranks, const CubeLattice& lattice, bool onCells) {
  Context host(cpuDevice(), {}, ranks);
  MeshSource source{{}, lattice.cells()};
  source.ownPoints = source.cells.pointCount;
  source.ownCells = source.cells.cellCount;
  source.survey = surveyCells(ranks, source.cells, source.patches, false, false);
  if (!ranks.isAlone())
    source.halo = std::make_shared<MeshHalo>(ranks, source.survey, Vec3d{}, fieldHalo, source.cells);
  return std::make_shared<ControlVolumes>(host, std::make_shared<JoinedCells>(host, source), onCells);
}

template <class Check>
void forEachKindOfMesh(const Check& check) {
  for (const CellShape shape : shapes) {
    for (const bool onCells : {false, true}) {
      SCOPED_TRACE(concat("shape ", int(shape), onCells ? " on cells" : " on points"));
      check(shape, onCells);
    }
  }
}

SteadyField settledOn(Context& context, const Grid& grid, const std::string& conditions) {
  return settled(context, grid, conditions, 1e-9);
}

class MeshVolumes : public EachDevice {};

TEST(ControlVolumes, FillTheMeshAndAreClosed) {
  forEachKindOfMesh([](CellShape shape, bool onCells) {
    const auto volumes = volumesIn(oneRank(), {5, shape}, onCells);
    double total = 0;
    for (std::int64_t sample = 0; sample < volumes->count(); ++sample) {
      total += volumes->volume(sample);
      Vec3d gap{};
      for (const VolumeLink& link : volumes->links()[sample])
        gap += link.area - volumes->links().entry(link.twin).area;
      for (const VolumeFace& face : volumes->faces()[sample]) gap += face.area;
      ASSERT_LT(largestMagnitude(gap), 1e-12);
    }
    EXPECT_NEAR(total, shape == CellShape::Polygon ? 25 : 125, 1e-10);
    EXPECT_EQ(volumes->cells().warning(), "");
  });
}

TEST(ControlVolumes, OfCubesHaveTheStencilOfAGrid) {
  Context host(cpuDevice());
  for (const bool onCells : {false, true}) {
    const auto volumes = volumesIn(oneRank(), {4, CellShape::Hexahedron, 0}, onCells);
    const Conductances found = conductancesOf(host, *volumes, {});
    EXPECT_EQ(found.vertices.count(), 0);
    for (std::int64_t sample = 0; sample < volumes->count(); ++sample) {
      if (volumes->faces()[sample].size() > 0) continue;
      ASSERT_EQ(found.couplings[sample].size(), 6U);
      for (const Coupling<double>& coupling : found.couplings[sample]) EXPECT_NEAR(coupling.weight, 1, 1e-12);
    }
  }
}

TEST_P(MeshVolumes, TheOperatorConservesAndIsZeroForALinearField) {
  forEachKindOfMesh([&](CellShape shape, bool onCells) {
    const auto volumes = volumesIn(oneRank(), {5, shape}, onCells);
    Context host(cpuDevice());
    const MeshOperator<double> diffusion(context(), *volumes, conductancesOf(host, *volumes, {}));
    const auto appliedTo = [&](const auto& valueAt) {
      const Buffer out = device().allocate<double>(volumes->count());
      diffusion.apply(uploadEach<double>(device(), volumes->count(), valueAt).template as<double>(),
                      StoreScaled<double>{diffusion.unit(), out.as<double>()});
      return valuesOf<double>(device(), out);
    };
    const auto ofLinear = appliedTo([&](std::int64_t n) { return dot(volumes->point(n), Vec3d{1, 2, 3}); });
    const auto ofNoise = appliedTo([](std::int64_t n) { return CounterRandom(1, n).uniform(); });
    double total = 0;
    double size = 0;
    for (std::int64_t sample = 0; sample < volumes->count(); ++sample) {
      if (volumes->faces()[sample].size() == 0) {
        ASSERT_NEAR(ofLinear[sample], 0, 1e-4) << volumes->placeOf(sample);
      }
      total += volumes->volume(sample) * ofNoise[sample];
      size += volumes->volume(sample) * std::abs(ofNoise[sample]);
    }
    EXPECT_LT(std::abs(total), 1e-12 * size);
  });
}

TEST_P(MeshVolumes, ALinearFieldOnTheBoundaryIsTheSteadyState) {
  forEachKindOfMesh([&](CellShape shape, bool onCells) {
    const auto volumes = volumesIn(oneRank(), {6, shape}, onCells);
    const Grid grid = gridOf(volumes, {1, 3, 0.5});
    const SteadyField field = settledOn(context(), grid, "T = x + 2*y + 3*z on boundary");
    const auto values = valuesOf<float>(device(), field.values);
    const auto flux = valuesOf<float>(device(), field.flux[1]);
    for (std::int64_t sample = 0; sample < volumes->count(); ++sample) {
      ASSERT_NEAR(values[sample], dot(volumes->point(sample), Vec3d{1, 2, 3}), 1e-4);
      ASSERT_NEAR(flux[sample], -6, 1e-3) << volumes->placeOf(sample);
    }
  });
}

TEST_P(MeshVolumes, RanksGiveTheAnswerOfOne) {
  const std::string conditions = "T = 1 on XMin\nflux(T) = -T on YMax\nsource(T) = 3 at (2.2, 3, 0)";
  forEachKindOfMesh([&](CellShape shape, bool onCells) {
    const auto whole = volumesIn(oneRank(), {8, shape}, onCells);
    const SteadyField alone = settledOn(context(), gridOf(whole), conditions);
    const auto expected = valuesOf<float>(device(), alone.values);
    std::vector<Vec3d> points;
    points.reserve(whole->count());
    for (std::int64_t sample = 0; sample < whole->count(); ++sample) points.push_back(whole->point(sample));
    // The fifth rank has no cells.
    const auto failures = ThreadRanks::run(5, [&](Ranks& ranks) {
      Context shared(device(), {}, ranks);
      Context host(cpuDevice(), {}, ranks);
      const auto part = volumesIn(ranks, {8, shape, 0.2, ranks.rank(), ranks.size()}, onCells);
      const SteadyField field = settledOn(shared, gridOf(part), conditions);
      const std::vector<float> found =
          NearestSamples(host, *part, points).fetch(valuesOf<float>(device(), field.values).data());
      double worst = 0;
      for (std::size_t n = 0; n < found.size(); ++n)
        worst = std::max<double>(worst, std::abs(found[n] - expected[n]));
      EXPECT_LT(worst, 1e-5);
      EXPECT_NEAR(field.total, alone.total, 1e-5 * alone.total);
      EXPECT_NEAR(field.fluxes.entering[0] + field.fluxes.entering[3], -3, 1e-5);
    });
    EXPECT_EQ(failures, std::vector<std::string>(5));
  });
}

KINEMA_ON_EACH_DEVICE(MeshVolumes);

}  // namespace
}  // namespace kinema
