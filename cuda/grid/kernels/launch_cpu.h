// Runs the grid operations of math/ on the CPU.
#pragma once

#include <array>

#include "core/context.h"

namespace kinema::host {

template <class Operation>
void run(Context& context, const Operation& operation);

/// `run` without the operation's own shortcut, which the tests hold to this.
template <class Operation>
void runInRows(Context& context, const Operation& operation);

template <class Operation>
std::array<double, 4> reduceMax(Context& context, const Operation& operation);

}  // namespace kinema::host
