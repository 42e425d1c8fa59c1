// Runs grid operations (see grid/lattice.h) on the GPU.
#pragma once

#include <array>

#include "core/context.h"

namespace kinema::device {

template <class Operation>
void run(Context& context, const Operation& operation);

template <class Operation>
std::array<double, 4> reduceMax(Context& context, const Operation& operation);

}  // namespace kinema::device
