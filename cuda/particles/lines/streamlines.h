#pragma once

#include "particles/particle_domain.h"

namespace kinema {

enum class LineDirection { Both, Forward, Backward };

/// One line for each of this rank's seeds, in host memory. Its points follow the flow.
struct Streamlines {
  std::vector<std::int64_t> starts;  ///< of each line's points, and the end of the last line's
  std::vector<Buffer> columns;       ///< as in LineBlock
  // How each line ends: downstream, unless it is only traced backward.
  std::vector<ParticleStatus> statuses;
  std::vector<std::int16_t> exitPatches;
  std::vector<LineEnd> ends;
};

/// Collective. The domain has its flow and its seeds.
Streamlines traceStreamlines(Context& context, ParticleDomain& domain, const SeedOwners& owners,
                             LineSettings settings, LineDirection direction,
                             const std::vector<SampledArray>& arrays);

/// The memory that one round of these lines takes on the device, with `tupleBytes` for each point.
double bytesPerRound(std::int64_t lines, int maximumSteps, double tupleBytes);

}  // namespace kinema
