// Meshes and flows on them for the engine alone, shared by its tests and its benchmarks.
#pragma once

#include <algorithm>
#include <array>

#include "core/counter_random.h"
#include "core/transfers.h"
#include "particles/mesh/mesh_problem.h"
#include "particles/particle_solver.h"

namespace kinema {

/// A box of `size` unit cubes a side, with its inner points moved at random, and each cube filled with cells.
struct CubeLattice {
  int size = 4;
  CellShape shape = CellShape::Tetrahedron;
  double jitter = 0.2;
  /// Only every `parts`th layer of cubes is kept, in slabs of two.
  int part = 0;
  int parts = 1;

  std::int64_t pointCount() const { return std::int64_t(size + 1) * (size + 1) * (size + 1); }

  Vec3d point(std::int64_t index) const {
    CounterRandom random(7, index);
    Vec3d place{};
    for (int a = 0; a < 3; ++a, index /= size + 1) {
      const auto along = int(index % (size + 1));
      place[a] = float(along + (along % size == 0 ? 0 : jitter * (2 * random.uniform() - 1)));
    }
    return place;
  }

  /// The entries of a cube's cells, as its corners. A polyhedron is a cube whose top and bottom are two
  /// triangles.
  std::vector<std::vector<int>> cellsOfCube() const {
    if (shape == CellShape::Hexahedron) return {{0, 1, 3, 2, 4, 5, 7, 6}};
    if (shape == CellShape::Wedge) return {{0, 1, 3, 4, 5, 7}, {0, 3, 2, 4, 7, 6}};
    if (shape == CellShape::Polygon) return {{0, 1, 3, 2}};
    if (shape == CellShape::Tetrahedron)
      return {{0, 1, 3, 7}, {0, 1, 5, 7}, {0, 2, 3, 7}, {0, 2, 6, 7}, {0, 4, 5, 7}, {0, 4, 6, 7}};
    return {{-3, 0, 1, 3,  -3, 0, 3, 2, -3, 4, 5, 7, -3, 4,  7, 6, -4, 0,
             1,  5, 4, -4, 1,  3, 7, 5, -4, 3, 2, 6, 7,  -4, 2, 0, 4,  6}};
  }

  /// Polygons cover the bottom of the box only.
  CellList cells() const {
    const std::int64_t row = size + 1;
    const std::vector<std::vector<int>> ofCube = cellsOfCube();
    std::vector<std::uint32_t> starts{0};
    std::vector<std::int32_t> entries;
    for (int k = 0; k < (shape == CellShape::Polygon ? 1 : size); ++k) {
      for (int n = 0; n < size * size && k / 2 % parts == part; ++n) {
        const std::int64_t first = n % size + row * (n / size + row * k);
        for (const std::vector<int>& cell : ofCube) {
          for (const int c : cell)
            entries.push_back(c < 0 ? c
                                    : std::int32_t(first + (c & 1) + row * ((c >> 1 & 1) + row * (c >> 2))));
          starts.push_back(std::uint32_t(entries.size()));
        }
      }
    }
    Device& host = cpuDevice();
    const auto count = std::int64_t(starts.size() - 1);
    return {shape == CellShape::Polygon ? 2 : 3,
            pointCount(),
            count,
            uploadEach<Vec3d>(host, pointCount(), [this](std::int64_t n) { return point(n); }),
            host.upload(std::vector(count, shape)),
            host.upload(starts),
            host.upload(entries)};
  }
};

/// A prepared mesh, which on several ranks has a halo.
template <class Real>
struct MeshCase {
  CellList cells;
  std::int64_t ownCells;
  CellSurvey survey;
  MeshProblem problem;
  std::shared_ptr<Mesh<Real>> mesh;

  MeshCase(Context& context, CellList given, bool isPeriodic = false, int haloWidth = 3,
           std::vector<PatchFacet> patches = {})
      : cells(std::move(given)),
        ownCells(cells.cellCount),
        survey(surveyCells(context.ranks(), cells, patches, false, true)) {
    if (isPeriodic) problem.periods = survey.bounds.extent();
    if (!context.ranks().isAlone())
      problem.halo = std::make_shared<MeshHalo>(context.ranks(), survey, problem.periods, haloWidth, cells);
    problem.choices.resize(6 + patches.size());
    mesh = std::make_shared<Mesh<Real>>(context, survey, cells, patches, ownCells);
  }

  /// `velocityAt(point)` is in the input's coordinates.
  template <class VelocityAt>
  MeshStep sampled(Device& device, const VelocityAt& velocityAt, bool onCells = false) const {
    const auto at = [&](std::int64_t n) {
      Vec3d place = onCells ? Vec3d{} : cells.points.as<Vec3d>()[n];
      double count = onCells ? 0 : 1;
      if (onCells)
        cells.forEachPointOf(n,
                             [&](std::int32_t point) { place += cells.points.as<Vec3d>()[point], ++count; });
      const Vec3<Real> velocity =
          (survey.chart.scale * velocityAt(survey.chart.toInput(1 / count * place))).template as<Real>();
      return Vec4<Real>{velocity.x, velocity.y, velocity.z, 0};
    };
    return {uploadEach<Vec4<Real>>(device, onCells ? cells.cellCount : cells.pointCount, at), onCells};
  }

  void setSteady(const MeshStep& step) {
    problem.load = [step](int) { return step; };
  }

  ParticleSolver solver(Context& context, const ParticleProblem& particles) const {
    return {context, particles, makeMeshDomain(context, mesh, problem, particles.method)};
  }
};

}  // namespace kinema
