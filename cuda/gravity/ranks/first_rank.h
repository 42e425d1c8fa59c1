#pragma once

#include "gravity/nbody.h"

namespace kinema {

/// A context on this device with no other ranks. It reports to `outer`, which must outlive it.
inline Context aloneOn(Device& device, Context& outer) {
  return Context(device, [&outer](double) { return outer.poll(), true; });
}

/// Collective. Gathers all the bodies on the first rank, runs them there, and sends each frame back to their
/// owners.
std::unique_ptr<NBody> runOnFirstRank(Context& context, const Bodies& own, const NBodySettings& settings);

}  // namespace kinema
