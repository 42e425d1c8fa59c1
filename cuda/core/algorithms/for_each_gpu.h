// Runs an operation over a list of items. Instantiate it for each operation in a source that includes
// for_each_gpu.cuh.
#pragma once

#include <cstdint>

#include "core/algorithms/items.h"
#include "core/context.h"

namespace kinema::device {

template <class Operation>
void forEachItem(Context& context, std::int64_t count, const Operation& operation, ItemCost cost);

/// Merges the operation's results in a fixed order, and waits for the answer.
template <class Operation>
typename Operation::Result reduceItems(Context& context, std::int64_t count, const Operation& operation);

}  // namespace kinema::device
