#pragma once

#include "grid/medium.h"
#include "volumes/face_flows.h"

namespace kinema {

/// One time step's arrays, in host memory, for the points or the cells of the CellList. Each may be empty.
struct MeshArrays {
  Buffer velocities{};  ///< Vec4<double> in the survey's units, and 0 where solid
  bool velocityIsOnCells = false;
  std::vector<MeshValues> solids{};  ///< not 0 where solid
  MeshValues diffusivity{};
  std::vector<MeshValues> maps{};
};

/// The velocity along the axes of the metric.
MeshVectors trueVelocityOf(const JoinedCells& cells, const MeshArrays& arrays);

/// Collective. A byte for each sample in host memory, not 0 where it is solid; empty if none is on any rank.
Buffer solidSamplesOf(Context& context, const ControlVolumes& volumes, const MeshArrays& arrays);

/// Collective. Puts the arrays on the context's device.
template <class Real>
MediumStep mediumStepOf(Context& context, const ControlVolumes& volumes, const MeshArrays& arrays);

/// Collective. ControlVolumes::toSamples, on the context's device.
template <class Real>
Buffer uploadToSamples(Context& context, const ControlVolumes& volumes, const MeshValues& values);

/// For work on the host in the course of a run, which it reports progress to and is aborted with.
inline Context hostContextOf(Context& context) {
  return Context(
      cpuDevice(), [&context](double) { return context.poll(), true; }, context.ranks());
}

}  // namespace kinema
