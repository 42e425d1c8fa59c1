#include "balance/mesh/mesh_operator.h"

#include "core/transfers.h"

namespace kinema {

template <class Real>
MeshOperator<Real>::MeshOperator(Context& context, const ControlVolumes& volumes,
                                 const Conductances& conductances)
    : context_(context), count_(volumes.count()), vertexCount_(conductances.vertices.count()) {
  for (std::int64_t sample = 0; sample < volumes.ownCount(); ++sample) {
    double sum = 0;
    for (const Coupling<double>& coupling : conductances.couplings[sample]) sum += std::abs(coupling.weight);
    unit_ = std::max(unit_, sum / volumes.volume(sample));
  }
  // A power of two rounds no weight, so the ranks need not agree on it.
  unit_ = std::isnormal(unit_) ? std::exp2(std::ilogb(unit_)) : 1;
  const auto perVolume = [&](std::int64_t sample) {
    return sample < volumes.ownCount() ? 1 / (unit_ * volumes.volume(sample)) : 0;
  };
  couplings_ = slice(conductances.couplings, perVolume);
  if (vertexCount_ == 0) return;
  corrections_ = slice(conductances.corrections, perVolume);
  vertices_ = slice(conductances.vertices, [](std::int64_t) { return 1; });
}

// A row is padded with its first column. An empty one reads a value that some other row does, and so no
// solid's.
template <class Real>
typename MeshOperator<Real>::Sliced MeshOperator<Real>::slice(
    const Rows<Coupling<double>>& rows, const std::function<double(std::int64_t)>& scaleOf) const {
  const std::int64_t count = rows.count();
  const std::int64_t slices = divideRoundingUp<std::int64_t>(count, lanes);
  std::vector<std::uint32_t> starts(slices + 1);
  for (std::int64_t row = 0; row < count; ++row)
    starts[row / lanes + 1] = std::max(starts[row / lanes + 1], std::uint32_t(rows[row].size()));
  for (std::int64_t n = 0; n < slices; ++n) starts[n + 1] += starts[n];
  const std::int64_t total = std::int64_t(starts.back()) * lanes;
  const Buffer columns = cpuDevice().allocate<std::int32_t>(total + 1);
  const Buffer weights = cpuDevice().allocate<Real>(total + 1);
  parallelForRanges(slices * lanes, rowsPerTask, [&](std::int64_t begin, std::int64_t end) {
    context_.poll();
    for (std::int64_t row = begin; row < end; ++row) {
      const std::size_t length = row < count ? rows[row].size() : 0;
      const Coupling<double>* entries = length > 0 ? rows[row].begin() : &rows.entry(0);
      const double scale = length > 0 ? scaleOf(row) : 0;
      for (std::size_t k = 0; k < starts[row / lanes + 1] - starts[row / lanes]; ++k) {
        const std::size_t place = (starts[row / lanes] + k) * lanes + row % lanes;
        columns.as<std::int32_t>()[place] = entries[k < length ? k : 0].column;
        weights.as<Real>()[place] = k < length ? Real(scale * entries[k].weight) : 0;
      }
    }
  });
  Device& device = context_.device();
  return {device.upload(starts), readableOnDevice(device, columns), readableOnDevice(device, weights)};
}

template <class Real>
Buffer MeshOperator<Real>::atVertices(const Real* x) const {
  if (vertexCount_ == 0) return {};
  Buffer z = context_.device().template allocate<Real>(vertexCount_);
  const InterpolateVertices<Real> pass{vertices_.view(), x, z.as<Real>()};
  const auto onHost = [&] {
    forEachSlice(vertexCount_, [pass](std::int64_t slice, int length) {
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
