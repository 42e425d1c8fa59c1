// The finite-time Lyapunov exponent at any points, each of which releases a small star of particles.
#pragma once

#include "particles/output/particle_snapshot.h"
#include "particles/output/stretching.h"

namespace kinema {

/// Collective. `starts` are the particles' unwrapped positions at the start. Each star's seeds are
/// consecutive.
template <class Real>
LyapunovField lyapunovAtPoints(const ParticleSnapshot& now, const Buffer& starts, const SeedStar& star);

}  // namespace kinema
