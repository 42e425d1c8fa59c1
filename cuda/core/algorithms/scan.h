#pragma once

#include <cstdint>

#include "core/context.h"

namespace kinema {

/// Replaces each count, on the context's device, by the sum of those before it. `size` is at least 1.
void exclusiveScan(Context& context, std::uint32_t* counts, std::int64_t size);

namespace device {
void exclusiveScan(Context& context, std::uint32_t* counts, std::int64_t size);
}

}  // namespace kinema
