#pragma once

#include <cstdint>

#include "core/context.h"

namespace kinema::device {

/// Sorts 64-bit keys with their 32-bit values, keeping ties in order. May overwrite or replace the buffers.
void radixSort(Context& context, Buffer& keys, Buffer& values, std::int64_t count);

}  // namespace kinema::device
