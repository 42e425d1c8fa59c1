// Runs the operations of math/body_steps.h and math/body_output.h over all bodies.
#pragma once

#include <cstdint>

#include "runtime/context.h"

namespace kinema::device {

template <class Operation>
void forEachBody(std::int64_t count, const Operation& operation);

/// Merges the operation's results in a fixed order, and waits for the answer.
template <class Operation>
typename Operation::Result reduceBodies(Context& context, std::int64_t count, const Operation& operation);

}  // namespace kinema::device
