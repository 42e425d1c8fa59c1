#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace kinema {

/// The samples from `begin` up to, but not including, `end`. In memory, axis 0 is contiguous.
struct IndexBox {
  std::array<int, 3> begin{};
  std::array<int, 3> end{};

  int size(int axis) const { return std::max(0, end[axis] - begin[axis]); }
  std::int64_t count() const { return std::int64_t(size(0)) * size(1) * size(2); }
  bool isEmpty() const { return count() == 0; }

  std::int64_t indexOf(const std::array<int, 3>& at) const {
    return at[0] - begin[0] + size(0) * (at[1] - begin[1] + std::int64_t(size(1)) * (at[2] - begin[2]));
  }
  std::array<int, 3> sampleAt(std::int64_t index) const {
    const std::int64_t row = index / size(0);
    return {begin[0] + int(index % size(0)), begin[1] + int(row % size(1)), begin[2] + int(row / size(1))};
  }

  IndexBox overlap(const IndexBox& other) const {
    IndexBox common;
    for (int a = 0; a < 3; ++a) {
      common.begin[a] = std::max(begin[a], other.begin[a]);
      common.end[a] = std::min(end[a], other.end[a]);
    }
    return common;
  }
  bool contains(const IndexBox& other) const { return overlap(other).count() == other.count(); }

  IndexBox grownBy(int margin) const {
    return {{begin[0] - margin, begin[1] - margin, begin[2] - margin},
            {end[0] + margin, end[1] + margin, end[2] + margin}};
  }
};

}  // namespace kinema
