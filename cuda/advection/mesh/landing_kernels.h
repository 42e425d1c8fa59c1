// Where each sample's path ends, as a row of weights, and the steps that read those rows.
#pragma once

#include "advection/mesh/weight_rows.h"
#include "particles/mesh/mesh_field.h"
#include "particles/particle.h"

namespace kinema {

/// Counts each row's entries, or with `entries` writes them.
template <class Real>
struct FlattenLandings {
  using P = Particle<Real, MeshCell>;
  static constexpr int mostHeld = 24;

  SimplexMesh<Real> mesh;
  const std::int32_t* columnOfVertex;  ///< -1 for one that has no value
  std::int32_t vertexCount;
  const std::int32_t* sampleOfCell;  ///< null if the samples are points, and -1 for a solid
  const P* from;
  const P* to;
  bool mustStayInside;
  std::uint32_t* starts;
  Coupling<Real>* entries;

  /// Joins the weights of each column, as far as a small list can hold them.
  struct Row {
    Coupling<Real>* out;
    std::uint32_t length = 0;
    int held = 0;
    Real total = 0;
    Coupling<Real> list[mostHeld];

    KINEMA_HOST_DEVICE void add(std::int32_t column, Real weight) {
      // Round-off decides which simplex holds a place on a face, and must not decide whose values count.
      if (column < 0 || !(weight > Real(2e-5))) return;
      total += weight;
      addCoupling(list, held, column, weight);
      if (held == mostHeld) flush();
    }

    KINEMA_HOST_DEVICE void flush() {
      for (int n = 0; n < held && out != nullptr; ++n) out[length + n] = list[n];
      length += held;
      held = 0;
    }
  };

  /// A centre has the mean of the vertices round it, as in FillCentres.
  KINEMA_HOST_DEVICE void addCentre(std::int32_t simplex, std::int32_t centre, Real weight, Row& row) const {
    const bool isOfCell = centre != mesh.simplices[simplex].nodes.z;
    const auto belongs = [&](std::int32_t other) {
      return other >= 0 && other < mesh.count && mesh.simplices[other].nodes[isOfCell ? 3 : 2] == centre;
    };
    std::int32_t first = simplex;
    std::int32_t end = simplex + 1;
    while (belongs(first - 1)) --first;
    while (belongs(end)) ++end;
    const Real share = weight / Real(end - first);
    for (std::int32_t s = first; s < end; ++s) {
      const Vec4<std::int32_t> nodes = mesh.simplices[s].nodes;
      const int corners = nodes.z < vertexCount ? 3 : 1;
      for (int n = 0; n < corners; ++n) row.add(columnOfVertex[nodes[n]], share / Real(corners));
    }
  }

  KINEMA_HOST_DEVICE void addLanding(const P& p, Row& row) const {
    const SimplexLinks links = mesh.simplices[p.at.simplex];
    const Vec4<Real> weights = clampedInside(mesh.shapeOf(links).coordinatesAt(p.offset));
    const std::int32_t own = sampleOfCell != nullptr ? sampleOfCell[mesh.cellOf[p.at.simplex]] : -1;
    // A cell that is one simplex is split at its centre, as the others are already.
    Real least = 0;
    if (sampleOfCell != nullptr && links.nodes[mesh.dimension] < vertexCount) {
      least = mesh.isSurface() ? smaller(smaller(weights.x, weights.y), weights.z) : weights.least();
      row.add(own, Real(mesh.dimension + 1) * least);
    }
    for (int n = 0; n <= mesh.dimension; ++n) {
      const std::int32_t node = links.nodes[n];
      if (node < vertexCount) {
        row.add(columnOfVertex[node], weights[n] - least);
      } else if (sampleOfCell != nullptr && n == mesh.dimension) {
        row.add(own, weights[n]);
      } else {
        addCentre(p.at.simplex, node, weights[n], row);
      }
    }
  }

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    if (entries != nullptr && starts[sample] == starts[sample + 1]) return;
    const P start = from[sample];
    const P end = to[sample];
    const bool hasMoved =
        end.at.simplex != start.at.simplex || largestMagnitude(end.offset - start.offset) > 0;
    Row row;
    row.out = entries != nullptr ? entries + starts[sample] : nullptr;
    if (hasMoved && (end.moves() || !mustStayInside)) addLanding(end, row);
    row.flush();
    if (entries == nullptr) starts[sample] = row.total > Real(1e-3) ? row.length : 0;
    for (std::uint32_t n = 0; n < row.length && entries != nullptr; ++n) row.out[n].weight /= row.total;
  }
};

/// A field that can be read where the samples' paths end. A row is empty if its path goes nowhere, or gives
/// no value. Columns from `count` on are vertices.
template <class Real>
struct LandedField {
  WeightRows<Real> rows;
  const Real* values;
  const Interpolated<Real>* atVertices;
  std::int32_t count;

  KINEMA_HOST_DEVICE bool lands(std::int64_t sample) const {
    return rows.starts[sample] != rows.starts[sample + 1];
  }
  KINEMA_HOST_DEVICE Interpolated<Real> at(std::int64_t sample) const {
    if (!lands(sample)) return exactly(values[sample]);
    return interpolateRow(rows, sample, [&](std::int32_t column) { return valueOf(column); });
  }
  KINEMA_HOST_DEVICE Interpolated<Real> valueOf(std::int32_t column) const {
    return column < count ? exactly(values[column]) : atVertices[column - count];
  }
};

/// The semi-Lagrangian step: each sample takes the value at its departure point.
template <class Real>
struct CarryAlongPaths {
  LandedField<Real> before;
  Real* results;
  Real* lows;  ///< these two may be null
  Real* highs;

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    const Interpolated<Real> found = before.at(sample);
    results[sample] = found.value;
    if (lows == nullptr) return;
    lows[sample] = found.low;
    highs[sample] = found.high;
  }
};

/// Carrying the result of a step back again should restore the field, so half of what is missing is the
/// step's own error, as in CorrectCarry.
template <class Real>
struct FindPathErrors {
  LandedField<Real> carried;
  const Real* before;
  Real* errors;

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    errors[sample] = carried.lands(sample) ? (before[sample] - carried.at(sample).value) / 2 : 0;
  }
};

/// A sample's own error would undo all damping, and on uneven cells short waves would then grow. So it takes
/// the plain mean of the errors round its departure point, which along a line is Fromm's scheme.
template <class Real>
struct CorrectAlongPaths {
  LandedField<Real> errors;
  const Real* carried;
  const Real* lows;
  const Real* highs;
  Real* results;

  KINEMA_HOST_DEVICE void operator()(std::int64_t sample) const {
    const std::uint32_t first = errors.rows.starts[sample];
    const std::uint32_t end = errors.rows.starts[sample + 1];
    Real sum = 0;
    for (std::uint32_t n = first; n < end; ++n) sum += errors.valueOf(errors.rows.entries[n].column).value;
    results[sample] = first < end
                          ? clampTo(carried[sample] + sum / Real(end - first), lows[sample], highs[sample])
                          : carried[sample];
  }
};

template <class Real>
inline constexpr bool usesBestSimd<FindPathErrors<Real>> = true;
template <class Real>
inline constexpr bool usesBestSimd<CarryAlongPaths<Real>> = true;
template <class Real>
inline constexpr bool usesBestSimd<CorrectAlongPaths<Real>> = true;

}  // namespace kinema
