#pragma once

#include "filters/mesh/mesh_arrays.h"
#include "filters/pipeline/medium_series.h"

namespace kinema {

/// A mesh over time: one geometry, and for each time step a medium (velocity, solids and coefficients).
/// Everything that reads the input is collective.
class MeshSeries final : public MediumSeries {
public:
  /// `blocks` and `medium` are of the input at the start time.
  MeshSeries(InputSeries& input, const MeshBlocks& blocks, const MeshMedium& medium,
             const MeshOptions& options, const RunSettings& settings, BeyondData beyondData,
             const OriginOf& originOf);

  const std::shared_ptr<PreparedMesh>& mesh() const { return mesh_; }
  const MeshSelection& selection() const { return selection_; }
  /// What the mesh and its flow take on a device from now on, for paths to be traced through them.
  double bytesToTraceOn(const Device& device, bool usesDouble) const;

  /// A MeshProblem without its choices. This series must outlive it.
  template <class Real>
  MeshProblem problem(Context& context);
  /// For fields. `volumes` and this series must outlive the result.
  template <class Real>
  MediumSource mediumSource(Context& context, const ControlVolumes& volumes);
  /// One of the medium's time steps, on the host.
  MeshArrays arraysAt(Context& context, int step, bool samplesAreCells);

  /// The blocks of a time step of the input, or of a series further upstream.
  MeshBlocks checkedStep(InputSeries& series, int step);
  /// This rank's piece at the time step that a frame shows. The arrays that pass through come from it.
  vtkDataObject* shownAt(double elapsed);

private:
  const MeshSelection selection_;
  const bool velocityIsOnCells_;
  MediumSource names_;
  const std::shared_ptr<PreparedMesh> mesh_;
  /// For each time step of each series, when the piece that was last found to be this mesh was made.
  std::map<std::pair<const InputSeries*, int>, vtkMTimeType> checked_;
};

}  // namespace kinema
