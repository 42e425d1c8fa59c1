// A mesh's links and conductances, as kernels read them.
#pragma once

#include "core/real_array.h"
#include "core/vec3.h"
#include "linear/sparse_matrix.h"

namespace kinema {

/// All null on a grid. See Conductances for what the rows mean.
struct MeshNeighbours {
  SparseRows<double> couplings;
  SparseRows<double> corrections;
  SparseRows<double> vertices;
  SparseRows<double> faceSlopes;
  const std::int32_t* beyond;
  const std::uint32_t* linkStarts;
  const std::int32_t* others;
  RealArray flows;
  const Vec3d* points;       ///< of the samples, in the input's coordinates
  const Vec3d* faceNormals;  ///< of the boundary's faces, along the input's axes

  KINEMA_HOST_DEVICE bool exists() const { return points != nullptr; }

  /// The field at a vertex, less `level`. Differences keep a level field exact.
  template <class Values>
  KINEMA_HOST_DEVICE double aboveAtVertex(std::int32_t vertex, const Values& values, double level) const {
    double sum = 0;
    for (const auto* part = vertices.begin(vertex); part != vertices.end(vertex); ++part)
      sum += part->weight * (values[part->column] - level);
    return sum;
  }

  /// The field at the middle of the boundary's nth face, less that straight across from its sample.
  template <class Values>
  KINEMA_HOST_DEVICE double riseAlongFace(std::int64_t n, std::int64_t sample, const Values& values) const {
    double sum = 0;
    if (faceSlopes.starts == nullptr) return sum;
    for (const auto* part = faceSlopes.begin(n); part != faceSlopes.end(n); ++part)
      sum += part->weight * aboveAtVertex(part->column, values, values[sample]);
    return sum;
  }

  /// What the corrections bring a sample, for a diffusivity of 1.
  template <class Values>
  KINEMA_HOST_DEVICE double correction(std::int64_t sample, const Values& values) const {
    double sum = 0;
    if (corrections.starts == nullptr) return sum;
    for (const auto* part = corrections.begin(sample); part != corrections.end(sample); ++part)
      sum += part->weight * aboveAtVertex(part->column, values, values[sample]);
    return sum;
  }

  /// The same, given the field at the vertices.
  template <class Real>
  KINEMA_HOST_DEVICE double correction(std::int64_t sample, Real own, const Real* atVertices) const {
    double sum = 0;
    if (corrections.starts == nullptr) return sum;
    for (const auto* part = corrections.begin(sample); part != corrections.end(sample); ++part)
      sum += part->weight * (atVertices[part->column] - own);
    return sum;
  }

  /// What the corrections add to a bound on half of the row's eigenvalues.
  KINEMA_HOST_DEVICE double correctionSize(std::int64_t sample) const {
    double sum = 0;
    if (corrections.starts == nullptr) return sum;
    for (const auto* part = corrections.begin(sample); part != corrections.end(sample); ++part)
      sum += std::fabs(part->weight) / 2;
    return sum;
  }

  /// Calls `use(other, conductance, inflow)` for each fluid neighbour. The inflow is over the unit volume.
  template <class Use>
  KINEMA_HOST_DEVICE void visit(std::int64_t sample, bool hasFlow, const std::uint32_t* isFluid,
                                const Use& use) const {
    const std::uint32_t first = hasFlow ? linkStarts[sample] : 0;
    const std::uint32_t end = hasFlow ? linkStarts[sample + 1] : 0;
    for (const auto* coupling = couplings.begin(sample); coupling != couplings.end(sample); ++coupling) {
      double inflow = 0;
      for (std::uint32_t n = first; n < end; ++n) inflow -= others[n] == coupling->column ? flows[n] : 0;
      use(std::int64_t(coupling->column), coupling->weight, inflow);
    }
    for (std::uint32_t n = first; n < end; ++n) {
      bool isDone = isFluid != nullptr && isFluid[others[n]] == 0;
      for (const auto* coupling = couplings.begin(sample); coupling != couplings.end(sample); ++coupling)
        isDone = isDone || coupling->column == others[n];
      if (!isDone) use(std::int64_t(others[n]), 0.0, -flows[n]);
    }
  }
};

template <class Real>
struct FindVertexValues {
  MeshNeighbours mesh;
  const Real* x;
  Real* z;

  KINEMA_HOST_DEVICE void operator()(std::int64_t vertex) const {
    const double level = x[mesh.vertices.begin(vertex)->column];
    z[vertex] = Real(level + mesh.aboveAtVertex(std::int32_t(vertex), x, level));
  }
};

}  // namespace kinema
