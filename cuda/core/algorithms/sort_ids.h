#pragma once

#include <cstdint>
#include <vector>

#include "core/context.h"

namespace kinema::host {

/// Sorts in time proportional to their number. All are below `limit`.
void sortIds(Context& context, std::vector<std::uint32_t>& ids, std::int64_t limit);

}  // namespace kinema::host
