#include "steady/mesh/gradient_part.h"

#include "core/transfers.h"
#include "linear/vectors.h"
#include "steady/mesh/host_system.h"
#include "volumes/conduction/conductances.h"
#include "volumes/least_squares.h"
#include "volumes/mesh_medium.h"

namespace kinema {
namespace {

/// Laplace's equation on the vertices, with the velocity's divergence as its source.
class Potential {
public:
  Potential(Context& onHost, const ControlVolumes& points, const MeshMaterial& material, const Buffer& flows,
            const Openings& openings)
      : points_(points),
        couplings_(conductancesOf(onHost, points, material).couplings),
        isUnknown_(points.count()),
        inflows_(points.count()) {
    const auto isFluid = [&](std::int64_t sample) {
      return material.isFluid == nullptr || material.isFluid[sample] != 0;
    };
    for (std::int64_t sample = 0; sample < points.ownCount(); ++sample) {
      const auto faces = points.faces()[sample];
      const auto isOpen = [&](const VolumeFace& face) {
        return openings.gateAt(face.outer, points.itemOf(sample)).isOpen;
      };
      if (!isFluid(sample) || std::any_of(faces.begin(), faces.end(), isOpen)) continue;
      isUnknown_[sample] = 1;
      for (std::uint32_t n = points.links().startOf(sample); n < points.links().startOf(sample + 1); ++n) {
        if (isFluid(points.links().entry(n).other))
          inflows_[sample] -= points.unitVolume() * flows.as<double>()[n];
      }
    }
    points.ghostsOn(cpuDevice()).refresh(onHost, isUnknown_.data());
  }

  double addRow(std::int64_t sample, std::vector<Coupling<double>>& row) const {
    if (isUnknown_[sample] == 0) return 0;
    double leak = 0;
    for (const Coupling<double>& coupling : couplings_[sample]) {
      if (isUnknown_[coupling.column] != 0) {
        row.push_back(coupling);
      } else {
        leak += coupling.weight;
      }
    }
    return leak;
  }

  Buffer residualOf(const double* potential) const {
    return uploadEach<double>(cpuDevice(), points_.count(), [&](std::int64_t sample) {
      if (sample >= points_.ownCount() || isUnknown_[sample] == 0) return 0.0;
      double sum = inflows_[sample];
      for (const Coupling<double>& coupling : couplings_[sample])
        sum += coupling.weight * (potential[coupling.column] - potential[sample]);
      return sum;
    });
  }

private:
  const ControlVolumes& points_;
  const Rows<Coupling<double>> couplings_;
  std::vector<std::int32_t> isUnknown_;
  std::vector<double> inflows_;
};

Vec3d gradientIn(const CellGeometry& cell, const ControlVolumes& points, const double* potential) {
  const auto at = [&](std::size_t n) { return potential[std::max(points.sampleOf(cell.vertices[n]), 0)]; };
  Vec3d middle{};
  for (const Vec3d& place : cell.places) middle += 1 / double(cell.places.size()) * (place - cell.places[0]);
  GradientFit fit;
  Vec3d moments{};
  for (std::size_t n = 0; n < cell.places.size(); ++n) {
    const Vec3d offset = cell.places[n] - cell.places[0] - middle;
    fit.add(offset, 1);
    moments += (at(n) - at(0)) * offset;
  }
  return fit.solve(moments, fit.factor(points.cells().dimension()));
}

}  // namespace

// The adjoint is exact for a linear field if this tensor is a projection onto the mesh's directions.
bool distortsGradients(Context& onHost, const ControlVolumes& volumes) {
  constexpr double tolerableDefect = 0.01;
  const auto defectAt = [&](std::int64_t sample) -> TwoSums {
    const double volume = volumes.volume(sample);
    Vec3d rows[3] = {};
    const auto add = [&](const Vec3d& area, const Vec3d& offset) {
      for (int a = 0; a < 3; ++a) rows[a] += area[a] / volume * offset;
    };
    for (const VolumeLink& link : volumes.links()[sample])
      add(evenAreaOf(volumes, link), volumes.offsetOf(link));
    for (const VolumeFace& face : volumes.faces()[sample]) {
      if (!volumes.onCells()) return {};
      add(face.area, volumes.cells().between(volumes.place(sample), face.middle));
    }
    double squares = 0;
    for (int n = 0; n < 9; ++n) squares += std::pow(dot(rows[n / 3], rows[n % 3]) - rows[n / 3][n % 3], 2);
    return {volume, volume * squares};
  };
  const TwoSums sums = mergedOverParts(onHost.ranks(), onHost.ranks().size(),
                                       host::reduceItems(volumes.ownCount(), defectAt, {64}));
  return volumes.cells().dimension() > 1 && sums.second > tolerableDefect * tolerableDefect * sums.first;
}

std::vector<Vec3d> gradientPartOf(Context& context, const ControlVolumes& volumes,
                                  const MeshVectors& velocity, const Openings& openings,
                                  const std::uint8_t* solids, double throughput) {
  // The projection that follows removes what this leaves.
  constexpr double tolerance = 1e-4;
  Context onHost = hostContextOf(context);
  const JoinedCells& cells = volumes.cells();
  std::optional<ControlVolumes> dual;
  if (volumes.onCells())
    dual.emplace(onHost, std::shared_ptr<const JoinedCells>(std::shared_ptr<void>(), &cells), false);
  const ControlVolumes& points = dual ? *dual : volumes;
  MeshMaterial material;
  std::vector<std::uint32_t> isFluid;
  if (solids != nullptr && dual) {
    material.diffusivity = {uploadEach<double>(cpuDevice(), cells.cellCount(),
                                               [&](std::int64_t cell) {
                                                 return double(volumes.sampleOf(cell) >= 0 &&
                                                               solids[volumes.sampleOf(cell)] == 0);
                                               }),
                            true};
  } else if (solids != nullptr) {
    for (std::int64_t sample = 0; sample < points.count(); ++sample)
      isFluid.push_back(solids[sample] == 0 ? 1 : 0);
    material.isFluid = isFluid.data();
  }
  const Potential equation(onHost, points, material, flowsThrough(onHost, points, velocity, openings),
                           openings);
  const HostSolution found =
      solveFromHost(context, points,
                    {[&](std::int64_t sample, auto& row) { return equation.addRow(sample, row); },
                     [&](const double* values) { return equation.residualOf(values); }, throughput},
                    tolerance);
  const auto* potential = found.values.as<double>();

  std::vector<Vec3d> gradients(volumes.count());
  if (!found.report.hasConverged) return gradients;
  const Buffer weights = dual ? Buffer() : gradientWeights(onHost, points, material.isFluid, false);
  forEachWith<CellGeometry>(onHost, volumes.count(), [&](std::int64_t sample, CellGeometry& cell) {
    const std::int32_t item = volumes.itemOf(sample);
    if (item < 0 || (solids != nullptr && solids[sample] != 0)) return;
    if (dual) {
      cells.list(item, cell);
      if (cells.volumeOf(item) > 0) gradients[sample] = gradientIn(cell, points, potential);
      return;
    }
    for (std::uint32_t n = points.links().startOf(sample); n < points.links().startOf(sample + 1); ++n)
      gradients[sample] +=
          (potential[points.links().entry(n).other] - potential[sample]) * weights.as<Vec3d>()[n];
  });
  return gradients;
}

}  // namespace kinema
