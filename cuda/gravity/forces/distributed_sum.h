// The pull of every rank's sources on this rank's share. Both sums are collective, and overwrite `fields`.
#pragma once

#include "core/context.h"
#include "gravity/local_bodies.h"

namespace kinema {

/// Every pair: each rank's sources visit every other rank in turn.
template <class Field>
void sumRoundRing(Context& context, const LocalBodies& local, const Buffer& bodies, double softening,
                  const Buffer& fields);

/// This rank's tree, and what it needs of the others'.
template <class Real>
void sumOverTrees(Context& context, const LocalBodies& local, const Buffer& bodies, double softening,
                  double openingAngle, const Buffer& fields);

}  // namespace kinema
