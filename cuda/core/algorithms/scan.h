#pragma once

#include <cstdint>

#include "core/context.h"

namespace kinema {

/// Replaces each of at least one count, on the context's device, by the sum of those before it.
void exclusiveScan(Context& context, std::uint32_t* counts, std::int64_t size);

namespace device {
void exclusiveScan(Context& context, std::uint32_t* counts, std::int64_t size);
}

}  // namespace kinema
