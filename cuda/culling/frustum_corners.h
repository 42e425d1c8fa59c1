#pragma once

#include <array>

#include "culling/frustum.h"

namespace kinema {

/// The product of two coordinates of up to this size cannot overflow.
inline constexpr double largestCoordinate = 1e150;

/// Corner 4r + 2t + f is on the right if r is 1, at the top if t is 1, and far if f is 1.
using FrustumCorners = std::array<Vec3d, 8>;

/// The corners may be of either handedness. Throws an Error that names the first corner or face that makes it
/// no frustum.
Frustum frustumFrom(const FrustumCorners& corners);

}  // namespace kinema
