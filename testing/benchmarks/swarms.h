// The seeds and the flow that several particle jobs share.
#pragma once

#include <cmath>
#include <vector>

#include "core/counter_random.h"
#include "core/vec3.h"

namespace kinema::bench {

/// In a cube from 0 to `side`.
inline std::vector<Vec3<float>> randomSeeds(int count, double side) {
  std::vector<Vec3<float>> seeds(count);
  for (int n = 0; n < count; ++n) {
    CounterRandom random(0, n);
    seeds[n] = (side * Vec3d{random.uniform(), random.uniform(), random.uniform()}).as<float>();
  }
  return seeds;
}

/// A flow that fills that cube and crosses none of its faces. Its largest speed is 1.
inline Vec3d eddiesAt(const Vec3d& p, double side) {
  const Vec3d angle = 2 * M_PI / side * p;
  const Vec3d s{std::sin(angle.x), std::sin(angle.y), std::sin(angle.z)};
  const Vec3d c{std::cos(angle.x), std::cos(angle.y), std::cos(angle.z)};
  return 0.5 * Vec3d{s.x * (c.y - c.z), s.y * (c.z - c.x), s.z * (c.x - c.y)};
}

}  // namespace kinema::bench
