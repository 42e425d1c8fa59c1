#pragma once

#include "core/context.h"

namespace kinema::host {

/// `run` without the operation's own shortcut, which must give the same bits.
template <class Operation>
void runInRows(Context& context, const Operation& operation);

}  // namespace kinema::host
