#include "advection/mesh/vertex_values.h"

#include "core/transfers.h"
#include "volumes/least_squares.h"
#include "volumes/mesh_medium.h"

namespace kinema {

template <class Real>
VertexValues<Real>::VertexValues(Context& context, const ControlVolumes& volumes,
                                 const FlowNetwork<Real>& network,
                                 const std::vector<std::int32_t>& vertices) {
  Context onHost = hostContextOf(context);
  std::vector<bool> isWanted(volumes.cells().vertexCount());
  for (const std::int32_t vertex : vertices) {
    if (vertex >= 0) isWanted[vertex] = true;
  }
  std::vector<double> isFluid(network.fluid() != nullptr ? volumes.count() : 0);
  for (std::size_t sample = 0; sample < isFluid.size(); ++sample) isFluid[sample] = network.isFluid(sample);
  const Rows<Coupling<double>> weights =
      vertexWeights(onHost, volumes, isFluid.empty() ? nullptr : isFluid.data(),
                    [&](std::int64_t vertex) -> bool { return isWanted[vertex]; });
  const auto rows = collectRows<Coupling<Real>>(onHost, std::int64_t(vertices.size()),
                                                [&](std::int64_t n, auto& row, char) {
                                                  if (vertices[n] < 0) return;
                                                  for (const Coupling<double>& cell : weights[vertices[n]])
                                                    row.push_back({cell.column, Real(cell.weight)});
                                                });
  starts_ = rows.starts;
  rows_ = {readableOnDevice(context.device(), rows.starts), readableOnDevice(context.device(), rows.entries)};
}

template <class Real>
Buffer VertexValues<Real>::of(Context& context, const Buffer& values) const {
  if (rows_.count() == 0) return {};
  Buffer found = context.device().template allocate<Interpolated<Real>>(rows_.count());
  forEachItem(
      context, rows_.count(),
      InterpolateToVertices<Real>{weightsIn(rows_), values.as<Real>(), found.as<Interpolated<Real>>()});
  return found;
}

template class VertexValues<float>;
template class VertexValues<double>;

}  // namespace kinema
