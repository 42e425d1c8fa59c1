// For passes in which each item writes a number of results that is not known beforehand.
#pragma once

#include "core/algorithms/for_each.h"
#include "core/algorithms/scan.h"

namespace kinema {

/// Fetches one number from the context's device.
std::uint32_t readCount(Context& context, const std::uint32_t* onDevice);

/// A count for each item, on the context's device, which `scan` turns into the place of its first result.
class Counts {
public:
  Counts(Context& context, std::int64_t items);

  /// Has an entry after the last item's, which holds the total once scanned.
  std::uint32_t* data() const { return buffer_.as<std::uint32_t>(); }
  const Buffer& buffer() const { return buffer_; }

  /// Returns the total, which must fit 32 bits.
  std::int64_t scan();

private:
  Context& context_;
  std::int64_t items_;
  Buffer buffer_;
};

}  // namespace kinema
