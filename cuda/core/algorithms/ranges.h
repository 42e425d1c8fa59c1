// The ranges of an array's components, found where the array is, without waiting for the device.
#pragma once

#include <array>
#include <vector>

#include "core/context.h"

namespace kinema {

/// The least and the greatest. They are infinite, and the wrong way round, if there is no value.
using Range = std::array<double, 2>;

/// Starts the search on the context's device. Value is float, double, std::uint8_t or std::int16_t.
template <class Value>
Buffer startRanges(Context& context, const Buffer& tuples, int components);
/// From a host copy of what startRanges gave.
std::vector<Range> rangesIn(const Buffer& found);

/// On the host. Each component's range and, if there are several, then the magnitude's. NaN is left out.
template <class Value>
std::vector<Range> findRanges(const Value* tuples, std::int64_t count, int components);

/// Makes each of `ranges` hold the same one of `others` too.
void widen(std::vector<Range>& ranges, const std::vector<Range>& others);

}  // namespace kinema
