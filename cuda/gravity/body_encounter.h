// Which bodies to blame when a run breaks down.
#pragma once

#include <cstdint>

#include "core/context.h"
#include "gravity/local_bodies.h"

namespace kinema {

struct Encounter {
  Vec3d position;  ///< of the body that was asked about
  double distance;
  std::int64_t partner;
};

/// Collective. The source that is nearest to the body with this ordinal; the body itself if there is none.
Encounter nearestSource(Context& context, const LocalBodies& local, const Buffer& motionsOnDevice,
                        std::int64_t body);

}  // namespace kinema
