// diffuse(k, a) on a mesh, where k is known only at the samples and may change with every pass.
#pragma once

#include "balance/mesh/mesh_neighbours.h"

namespace kinema {

template <class Real>
struct FaceConductivities {
  MeshNeighbours mesh;
  const float* shares;  ///< see sharesOfCouplings
  const Real* conductivities;
  bool evolves;

  /// As on a grid: interpolated if it depends on a field, or else that of two resistors in series.
  KINEMA_HOST_DEVICE Real between(std::int64_t sample, std::int64_t neighbour, Real share) const {
    const Real own = conductivities[sample];
    const Real other = conductivities[neighbour];
    const Real mean = (1 - share) * own + share * other;
    return evolves || mean == 0 ? mean : own * (other / mean);
  }
};

/// The least conductivity of each sample's positive couplings.
template <class Real>
struct FindFloors {
  FaceConductivities<Real> faces;
  Real* floors;

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    const SparseRows<double>& rows = faces.mesh.couplings;
    Real least = infinity<Real>;
    for (std::uint32_t n = rows.starts[sample]; n < rows.starts[sample + 1]; ++n) {
      if (faces.shares[n] >= 0)
        least = smaller(least, faces.between(sample, rows.couplings[n].column, faces.shares[n]));
    }
    floors[sample] = least;
  }
};

template <class Real>
struct Conduct {
  FaceConductivities<Real> faces;
  const float* correctionShares;
  const Real* floors;
  const double* volumes;  ///< in multiples of the unit
  double unitVolume;
  const Real* values;
  const Real* atVertices;
  Real* results;
  Real* bounds;  ///< these two may be null; see MeshDerivative
  Real* steepnesses;

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    const MeshNeighbours& mesh = faces.mesh;
    const double perVolume = 1 / (unitVolume * volumes[sample]);
    Real sum = 0;
    Real net = 0;
    Real magnitude = 0;
    Real steepness = 0;
    const auto add = [&](double conductance, Real conductivity, Real value) {
      const auto weight = Real(conductance * perVolume);
      const Real difference = value - values[sample];
      sum += weight * conductivity * difference;
      net += weight * conductivity;
      magnitude += std::fabs(weight * conductivity);
      steepness += std::fabs(weight * difference);
    };
    for (std::uint32_t n = mesh.couplings.starts[sample]; n < mesh.couplings.starts[sample + 1]; ++n) {
      const Coupling<double> coupling = mesh.couplings.couplings[n];
      const Real share = faces.shares[n];
      Real conductivity = faces.between(sample, coupling.column, share >= 0 ? share : Real(0.5));
      // The positive couplings around a negative one must still outweigh it.
      if (share < 0)
        conductivity = smaller(conductivity, -share * smaller(floors[sample], floors[coupling.column]));
      add(coupling.weight, conductivity, values[coupling.column]);
    }
    if (const SparseRows<double>& rows = mesh.corrections; rows.starts != nullptr) {
      for (std::uint32_t n = rows.starts[sample]; n < rows.starts[sample + 1]; ++n) {
        const std::int64_t beyond = mesh.beyond[n] >= 0 ? mesh.beyond[n] : sample;
        add(rows.couplings[n].weight, faces.between(sample, beyond, correctionShares[n]),
            atVertices[rows.couplings[n].column]);
      }
    }
    results[sample] = sum;
    if (bounds == nullptr) return;
    bounds[sample] = (std::fabs(net) + magnitude) / 2;
    steepnesses[sample] = steepness / 2;
  }
};

}  // namespace kinema
