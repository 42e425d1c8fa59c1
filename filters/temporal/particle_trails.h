#pragma once

#include <map>

#include "solvers/particle_solver.h"
#include "temporal/trails.h"

class vtkPointData;

namespace kinema {

/// Trails of a crowd that grows. A line breaks where its particle wraps, and repeats no point.
template <class Real>
class ParticleTrails {
public:
  ParticleTrails(ParticleSolver<Real>& solver, std::size_t budgetBytes)
      : solver_(solver), budgetBytes_(budgetBytes) {}

  /// As Trails::catchUp. `finalCount` is how many particles the run ends with, and each carries
  /// `carriedBytes` of its seed's arrays.
  void catchUp(Frame& frame, int length, double finalCount, double carriedBytes);

  /// `positions` are the frame's own, with laps. Each line gets its particle's `arrays` as cell data.
  void write(const Frame& frame, const ParticlePositions& positions, vtkPointData* arrays,
             vtkPolyData* output);

private:
  ParticleSolver<Real>& solver_;
  std::size_t budgetBytes_;
  std::map<double, ParticlePositions> samples_;  ///< by elapsed time
};

}  // namespace kinema
