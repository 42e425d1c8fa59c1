#include "gravity/body_encounter.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/rank_lists.h"
#include "core/transfers.h"
#include "gravity/body_steps.h"
#include "gravity/external/external_field.h"

namespace kinema {
namespace {

struct Encounter {
  Vec3d position;  ///< of the body that was asked about
  double distance;
  std::int64_t partner;
};

/// Collective. The source that is nearest to the body with this ordinal; the body itself if there is none.
Encounter nearestSource(Context& context, const LocalBodies& local, const Buffer& motionsOnDevice,
                        std::int64_t body) {
  const Buffer motions = readableOnHost(context.device(), motionsOnDevice);
  const Buffer ordinals = local.ordinals ? readableOnHost(context.device(), local.ordinals) : Buffer();
  const auto ordinalOf = [&](std::int64_t index) -> std::int64_t {
    return ordinals ? ordinals.as<std::uint32_t>()[index] : index;
  };
  std::vector<Vec3d> found;
  for (std::int64_t index = 0; index < local.count; ++index) {
    if (ordinalOf(index) == body) found.push_back(motions.as<Motion>()[index].position);
  }
  Encounter nearest{joinLists(context.ranks(), found).at(0), infinity<double>, body};
  const auto consider = [&](double distance, std::int64_t other) {
    const bool isNearer = std::tie(distance, other) < std::tie(nearest.distance, nearest.partner);
    if (other != body && isFinite(distance) && isNearer) nearest = {nearest.position, distance, other};
  };
  for (std::int64_t index = 0; index < local.sourceCount; ++index) {
    const Vec3d offset = motions.as<Motion>()[index].position - nearest.position;
    consider(std::hypot(offset.x, offset.y, offset.z), ordinalOf(index));
  }
  for (const Encounter& other : context.ranks().gather(nearest)) consider(other.distance, other.partner);
  return nearest;
}

}  // namespace

Error explainBreakdown(Context& context, const BodySystem& system, const BodyState& state,
                       std::int64_t body) {
  const auto [position, nearest, partner] = nearestSource(context, state.local, state.motions, body);
  const auto [first, second] =
      std::minmax({system.userIndexOf(state, body), system.userIndexOf(state, partner)});
  const double reach = largestMagnitude(position - system.forceCentreOf(state).position);
  if (!(nearest < 1e-3 * std::max(reach, 1.0))) {
    if (system.settings.potential && state.elapsed > 0) {
      return singularityOfPotential(system.userIndexOf(state, body), system.units.userPosition(position),
                                    system.timeOf(state));
    }
    return Error("The bodies' distances or speeds differ too widely for the precision. ",
                 "Remove those that are far away or very fast", orUseDouble(system.settings), ".");
  }
  const std::string pair = concat("Bodies ", first, " and ", second);
  const char* soften = system.settings.hasSoftenings   ? "Raise their values in SofteningArray"
                       : system.settings.softening > 0 ? "Raise Softening"
                                                       : "Set Softening above 0";
  if (state.elapsed > 0) {
    return Error(
        "", pair, " collide ", state.elapsed, " after the start. ", soften,
        system.settings.merges ? ", give them a larger radius" : ", set Collisions to Merge with a radius",
        ", or shorten Duration.");
  }
  if (nearest == 0) {
    return Error("", pair, " are at the same place, where their pull is infinite. ", soften,
                 ", or leave one out with Extract Selection.");
  }
  return Error("", pair, " are ", nearest * system.units.length, " apart, too close for the precision. ",
               soften, orUseDouble(system.settings), ".");
}

}  // namespace kinema
