#pragma once

#include "core/context.h"
#include "grid/index_box.h"

namespace kinema {

/// Values of 1, 4 or 8 bytes, which are stored over a box.
struct BoxedValues {
  Buffer values;
  IndexBox box;

  std::size_t valueBytes() const { return values.bytes() / box.count(); }
};

/// Copies the samples of `box`, which both have, on the context's device.
void copyBox(Context& context, const IndexBox& box, const BoxedValues& from, const BoxedValues& to);

}  // namespace kinema
