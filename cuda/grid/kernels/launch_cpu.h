// Runs grid operations (see grid/lattice.h) on the CPU.
#pragma once

#include <array>

#include "core/context.h"

namespace kinema::host {

template <class Operation>
void run(Context& context, const Operation& operation);

template <class Operation>
std::array<double, 4> reduceMax(Context& context, const Operation& operation);

}  // namespace kinema::host
