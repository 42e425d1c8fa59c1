#include "advection/flow_review.h"

#include <iomanip>

#include "core/error.h"
#include "grid/medium.h"

namespace kinema {

void warnOfFlow(const MediumSource& source, const FlowBalance& sums, bool compresses, double elapsed,
                double duration) {
  // Sampling a smooth flow gives it a little divergence, and stepped walls block a little of it.
  constexpr double tolerableCompression = 0.05;
  constexpr double tolerableBlocking = 0.03;
  if (!(sums.weight > 0)) return;
  const auto percent = [](double fraction) {
    return concat(std::fixed, std::setprecision(0), 100 * fraction, "%");
  };
  const double divergence = sums.divergence / sums.weight;
  const double time = std::min(std::abs(duration), sums.weight / sums.crossings);
  if (!compresses) {
    if (!(divergence * time > tolerableCompression)) return;
    source.warn(FlowFault::Divergence, elapsed,
                concat(std::setprecision(2), "The velocity ", source.velocityName,
                       " has divergence, or runs into solids, which changes the totals, and any amounts that "
                       "Conditions gives, by about ",
                       percent(divergence * time), " in a time of ", time,
                       ". If the fluid is incompressible, apply Remove Divergence first."));
  } else if (sums.blocked / sums.weight > tolerableBlocking) {
    source.warn(FlowFault::Blocked, elapsed,
                concat("The faces of solids block about ", percent(sums.blocked / sums.weight),
                       " of the velocity ", source.velocityName,
                       ", so Conservative carries values that much too slowly. "
                       "Set Scheme to MacCormack, or use a finer grid."));
  } else if (divergence * time > tolerableCompression) {
    source.warn(
        FlowFault::Divergence, elapsed,
        concat(
            std::setprecision(2), "The velocity ", source.velocityName, " has divergence, of about ",
            divergence, " in a unit of time, which changes a uniform field by about ",
            percent(divergence * time), " in a time of ", time,
            ". Conservative piles values up where the flow converges. "
            "If the fluid is incompressible, apply Remove Divergence first, or set Scheme to MacCormack."));
  }
}

}  // namespace kinema
