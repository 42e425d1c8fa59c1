#pragma once

#include "linear/linear_solver.h"
#include "volumes/control_volumes.h"

namespace kinema {

/// An equation for a pressure on a mesh's samples, which the host knows and a device solves. The solver asks
/// for the true residual only a few times.
struct HostSystem {
  /// Fills in the couplings of one of this rank's samples, and returns its leak.
  std::function<double(std::int64_t sample, std::vector<Coupling<double>>& row)> addRow;
  /// Both are in host memory.
  std::function<Buffer(const double* pressure)> residualOf;
  double throughput;
  bool needsDouble = false;
};

struct HostSolution {
  Buffer values;  ///< in host memory
  SolveReport report;
};

/// Collective. As solveForPressure.
HostSolution solveFromHost(Context& context, const ControlVolumes& volumes, const HostSystem& system,
                           double tolerance);

}  // namespace kinema
