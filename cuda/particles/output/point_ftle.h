// The finite-time Lyapunov exponent at any points, each of which releases a small star of particles.
#pragma once

#include <array>

#include "particles/output/particle_snapshot.h"
#include "particles/output/stretching.h"

namespace kinema {

/// A particle at the point, and one on either side of it along each arm.
struct SeedStar {
  std::vector<Vec3d> arms;  ///< in the input's coordinates
  int dimension = 3;        ///< of the domain, which a curved surface has fewer of than arms
  bool isInDegrees = false;

  int size() const { return 1 + 2 * int(arms.size()); }
  Vec3d seed(const Vec3d& point, int n) const {
    return n == 0 ? point : point + (n % 2 == 0 ? 1.0 : -1.0) * arms[(n - 1) / 2];
  }
};

/// Collective. `starts` are the particles' unwrapped positions at the start. Each star's seeds are
/// consecutive.
template <class Real>
LyapunovField lyapunovAtPoints(const ParticleSnapshot& now, const Buffer& starts, const SeedStar& star);

}  // namespace kinema
