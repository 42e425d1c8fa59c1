#pragma once

#include <vector>

#include "core/context.h"
#include "culling/cull_walk.h"

namespace kinema::device {

/// The most bytes that findKeptCells holds for each cell of the mesh.
inline constexpr double cullBytes = 25;

/// In ascending order. The tree has at least one leaf.
template <class Real>
std::vector<std::uint32_t> findKeptCells(Context& context, const CullWalk<Real>& walk);

}  // namespace kinema::device
