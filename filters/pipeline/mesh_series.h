#pragma once

#include "filters/mesh/mesh_arrays.h"
#include "filters/pipeline/medium_series.h"

namespace kinema {

/// A mesh over time: one geometry, and for each time step a velocity and solids.
class MeshSeries final : public MediumSeries {
public:
  /// `blocks` and `medium` are of the input at the start time.
  MeshSeries(InputSeries& input, const MeshBlocks& blocks, const MeshMedium& medium,
             const MeshOptions& options, const RunSettings& settings, BeyondData beyondData);

  const std::shared_ptr<PreparedMesh>& mesh() const { return mesh_; }
  const MeshSelection& selection() const { return selection_; }

  /// A MeshProblem without its choices. This series must outlive it.
  template <class Real>
  MeshProblem problem(Context& context);

  /// Collective. The blocks of one of the input's time steps.
  MeshBlocks checkedStep(int step);

private:
  const MeshSelection selection_;
  const std::string label_;
  const std::shared_ptr<PreparedMesh> mesh_;
};

}  // namespace kinema
