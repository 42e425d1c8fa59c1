#pragma once

#include <map>

#include "filters/pipeline/trails.h"
#include "particles/particle_solver.h"

class vtkPointData;

namespace kinema {

/// Trails of a set of particles that grows. A line breaks where its particle wraps round a periodic axis or
/// the date line, and repeats no point. Each rank draws the trails of its own seeds, and both methods are
/// collective.
template <class Real>
class ParticleTrails {
public:
  ParticleTrails(ParticleSolver& solver, Ranks& ranks, std::size_t budgetBytes, bool isInDegrees)
      : solver_(solver), ranks_(ranks), budgetBytes_(budgetBytes), isInDegrees_(isInDegrees) {}

  /// As Trails::catchUp. `finalCount` is how many particles this rank ends with, and each carries
  /// `carriedBytes` of its seed's arrays.
  void catchUp(Frame& frame, int length, double finalCount, double carriedBytes);

  /// `positions` are the frame's own, and must include `laps`. Each line gets its particle's `arrays` as cell
  /// data.
  void write(const Frame& frame, const ParticlePositions& positions, vtkPointData* arrays,
             vtkPolyData* output);

private:
  ParticleSolver& solver_;
  Ranks& ranks_;
  std::size_t budgetBytes_;
  bool isInDegrees_;
  std::map<double, ParticlePositions> samples_;  ///< by elapsed time
};

}  // namespace kinema
