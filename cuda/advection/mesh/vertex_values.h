#pragma once

#include "advection/mesh/flow_network.h"
#include "advection/mesh/weight_rows.h"

namespace kinema {

template <class Real>
WeightRows<Real> weightsIn(const Rows<Coupling<Real>>& rows) {
  return {rows.starts.template as<std::uint32_t>(), rows.entries.template as<Coupling<Real>>()};
}

/// Takes a field on cells to some of their vertices, from the fluid cells round each.
template <class Real>
class VertexValues {
public:
  VertexValues() = default;
  /// `vertices` are the JoinedCells', or -1.
  VertexValues(Context& context, const ControlVolumes& volumes, const FlowNetwork<Real>& network,
               const std::vector<std::int32_t>& vertices);

  bool hasValue(std::int64_t n) const {
    return starts_.as<std::uint32_t>()[n] < starts_.as<std::uint32_t>()[n + 1];
  }
  /// An Interpolated for each of them.
  Buffer of(Context& context, const Buffer& values) const;

private:
  Buffer starts_;              ///< in host memory
  Rows<Coupling<Real>> rows_;  ///< on the device
};

}  // namespace kinema
