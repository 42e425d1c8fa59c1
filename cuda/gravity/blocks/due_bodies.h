#pragma once

#include "core/context.h"
#include "gravity/body_steps.h"
#include "gravity/local_bodies.h"

namespace kinema {

/// The bodies that a step moves, with the memory of their order.
struct DueBodies : ActiveBodies {
  Buffer storage{};
};

inline DueBodies allOf(const LocalBodies& local) {
  return {{nullptr, local.sourceCount, local.count - local.sourceCount, local.sourceCount}};
}

/// Those whose individual steps end at this time.
DueBodies findDueBodies(Context& context, const LocalBodies& local, const Buffer& steps, double clock);

}  // namespace kinema
