#pragma once

#include "core/context.h"

namespace kinema::host {

/// `run` without the operation's fast path. The fast path must give the same bits.
template <class Operation>
void runInRows(Context& context, const Operation& operation);

}  // namespace kinema::host
