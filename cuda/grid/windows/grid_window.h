// A window is the part of a grid that one rank, or one slab, works on: the samples that it owns, and a halo
// of copies around them. To the kernels it is a grid like any other, whose outermost halo samples keep their
// values.
#pragma once

#include <functional>

#include "grid/grid.h"

namespace kinema {

/// Both boxes are in the whole grid's indices, and `window` may pass a periodic face. An axis of which every
/// stored sample is owned stays as it is.
Grid windowOn(const Grid& whole, const IndexBox& window, const IndexBox& owned);

/// Consecutive samples along axis 0.
struct SampleRun {
  std::int64_t inWindow;
  std::int64_t inWhole;
  std::int64_t length;
};

enum class Samples { All, Owned };

/// Visits in order the runs among the window's samples [first, first + count).
void forEachRun(const Grid& window, Samples which, std::int64_t first, std::int64_t count,
                const std::function<void(const SampleRun&)>& visit);

}  // namespace kinema
