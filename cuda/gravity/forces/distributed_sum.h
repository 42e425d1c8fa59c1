// The pull of every rank's sources on the local bodies. Both sums are collective, and overwrite `fields`.
#pragma once

#include "core/context.h"
#include "gravity/local_bodies.h"

namespace kinema {

/// Direct summation: each rank's sources pass round a ring of all the ranks.
template <class Field>
void sumRoundRing(Context& context, const LocalBodies& local, const Buffer& bodies, double softening,
                  const Buffer& fields);

/// Barnes-Hut: walks this rank's tree, and the parts of the other ranks' trees that the local bodies need.
template <class Real>
void sumOverTrees(Context& context, const LocalBodies& local, const Buffer& bodies, double softening,
                  double openingAngle, const Buffer& fields);

}  // namespace kinema
