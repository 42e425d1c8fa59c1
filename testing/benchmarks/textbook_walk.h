#pragma once

#include <cstdint>

#include "core/vec4.h"

namespace kinema::bench {

/// Tetrahedra on the device, as a user would keep them. Neighbour n is opposite corner n, and -1 at the
/// boundary.
struct PlainTetrahedra {
  const Vec4<float>* points;
  const Vec4<float>* velocities;
  const Vec4<std::int32_t>* corners;
  const Vec4<std::int32_t>* neighbours;
};

/// RK4, one thread a particle. Each stage walks from the last tetrahedron, by its lowest barycentric
/// coordinate. `cells` holds the tetrahedron of each seed.
void textbookWalk(const PlainTetrahedra& mesh, const Vec3<float>* from, const std::int32_t* cells,
                  Vec3<float>* to, int count, int steps, float timeStep);

}  // namespace kinema::bench
