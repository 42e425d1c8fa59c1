#include "balance/mesh/mesh_operator.h"

namespace kinema {
namespace {

struct Largest {
  double value;
  void merge(const Largest& other) { value = std::max(value, other.value); }
};

}  // namespace

template <class Real>
MeshOperator<Real>::MeshOperator(Context& context, const ControlVolumes& volumes,
                                 const Conductances& conductances)
    : context_(context), count_(volumes.count()), vertexCount_(conductances.vertices.count()) {
  unit_ = host::reduceItems(volumes.ownCount(), [&](std::int64_t sample) {
            double sum = 0;
            for (const Coupling<double>& coupling : conductances.couplings[sample])
              sum += std::abs(coupling.weight);
            return Largest{sum / volumes.volume(sample)};
          }).value;
  // A power of two rounds no weight, so the ranks need not agree on it.
  unit_ = std::isnormal(unit_) ? std::exp2(std::ilogb(unit_)) : 1;
  const auto perVolume = [&](std::int64_t sample) {
    return sample < volumes.ownCount() ? 1 / (unit_ * volumes.volume(sample)) : 0;
  };
  const auto slice = [&](const Rows<Coupling<double>>& rows, const auto& scaleOf) {
    const SparseRows<double> view{rows.starts.as<std::uint32_t>(), rows.entries.as<Coupling<double>>(),
                                  nullptr};
    return SlicedMatrix<Real>::of(context, view, rows.count(), scaleOf);
  };
  couplings_ = slice(conductances.couplings, perVolume);
  if (vertexCount_ == 0) return;
  corrections_ = slice(conductances.corrections, perVolume);
  vertices_ = slice(conductances.vertices, [](std::int64_t) { return 1; });
}

template <class Real>
Buffer MeshOperator<Real>::atVertices(const Real* x) const {
  if (vertexCount_ == 0) return {};
  Buffer z = context_.device().template allocate<Real>(vertexCount_);
  const InterpolateVertices<Real> pass{vertices_.view(), x, z.as<Real>()};
  const auto onHost = [&] {
    vertices_.forEachSlice(context_, [pass](std::int64_t slice, int length) {
      Real levels[lanes] = {};
      Real totals[lanes] = {};
      for (int lane = 0; lane < lanes; ++lane)
        levels[lane] = pass.x[pass.vertices.columns[pass.vertices.begin(slice) + lane]];
      pass.vertices.addSums(slice, pass.x, levels, totals);
      for (int lane = 0; lane < length; ++lane) pass.z[slice * lanes + lane] = levels[lane] + totals[lane];
    });
  };
  withCuda(
      context_.device(), [&] { device::forEachItem(context_, vertexCount_, pass, {16}); }, onHost);
  return z;
}

template class MeshOperator<float>;
template class MeshOperator<double>;

}  // namespace kinema
