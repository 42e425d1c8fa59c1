#pragma once

#include <map>

#include "filters/pipeline/trails.h"
#include "particles/particle_solver.h"

class vtkPointData;

namespace kinema {

/// Trails of a set of particles that grows (see particles/output/trail_lines.h). They are kept and joined on
/// the run's device if it has room, and else on the host. Each rank draws the trails of its own seeds, and
/// both methods are collective.
template <class Real>
class ParticleTrails {
public:
  /// The run leaves `spareBytes` on its device.
  ParticleTrails(ParticleSolver& solver, Context& context, std::size_t spareBytes, bool isInDegrees);

  /// As Trails::catchUp. `finalCount` is how many particles this rank ends with, and each carries
  /// `carriedBytes` of its seed's arrays.
  void catchUp(Frame& frame, int length, double finalCount, double carriedBytes);

  /// `positions` are the frame's own, on the device, and must include `laps`. Each line gets its particle's
  /// `arrays` as cell data.
  void write(const Frame& frame, const ParticlePositions& positions, vtkPointData* arrays,
             vtkPolyData* output);

private:
  Context& workplace() { return areOnDevice_ ? context_ : host_; }
  ParticlePositions kept(const ParticlePositions& onDevice) const;
  vtkSmartPointer<vtkCellArray> linesFrom(const Buffer& starts, std::int64_t points, std::int64_t room);

  ParticleSolver& solver_;
  Context& context_;
  Context host_;
  std::size_t spareBytes_;
  std::size_t budgetBytes_;
  bool isInDegrees_;
  bool areOnDevice_ = false;
  int longest_ = 0;                              ///< the points of a trail that is fully grown
  std::map<double, ParticlePositions> samples_;  ///< by elapsed time
  Buffer counting_;  ///< 0, 1, 2 and so on: every frame's lines take their points in order
};

}  // namespace kinema
