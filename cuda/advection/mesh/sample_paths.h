#pragma once

#include <optional>

#include "advection/mesh/flow_network.h"
#include "advection/mesh/mesh_tracing.h"
#include "particles/mesh/mesh_velocity.h"

namespace kinema {

/// Follows the flow from each of a mesh's samples, as a particle would. Everything is collective.
template <class Real>
class SamplePaths {
public:
  SamplePaths(Context& context, const ControlVolumes& volumes, const MeshTracing& tracing);

  /// The paths then stop at the network's solids, which include those that only the fields show.
  void setSolids(const FlowNetwork<Real>& network);
  void enter(const InputInterval& interval);

  const Mesh<Real>& mesh() const { return *flow_.mesh; }
  /// For each of that mesh's vertices, the vertex of the JoinedCells; -1 if there is none.
  const std::vector<std::int32_t>& vertices() const { return vertices_; }

  /// A Particle for each sample. Those of ghosts have stopped.
  const Buffer& starts() const { return starts_; }
  /// Where those are after a signed time, in the flow as it is at this weight of the later time step. Throws
  /// HaloTooNarrow if one reaches the halo's rim.
  /// Unless a path `mayLeave`, it slides along an opening, as it does along a grid's face.
  Buffer endsAfter(double time, double weight, bool mayLeave) const;

private:
  void findStarts();
  MeshStep stepWithSolids(int step) const;

  Context& context_;
  const ControlVolumes& volumes_;
  const MeshTracing::Flow<Real> flow_;
  MeshProblem problem_;
  std::optional<MeshVelocity<Real>> velocity_;
  std::vector<std::int32_t> vertices_;
  Buffer homes_;
  Buffer starts_;
  Buffer solids_;  ///< as in MeshStep, for the samples' kind
};

}  // namespace kinema
