#include "gravity/body_encounter.h"

#include <cmath>
#include <tuple>

#include "core/rank_lists.h"
#include "core/transfers.h"
#include "gravity/body_steps.h"

namespace kinema {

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

}  // namespace kinema
