#pragma once

#include <algorithm>
#include <vector>

#include "math/axis_tables.h"
#include "runtime/device.h"
#include "solvers/grid.h"

namespace kinema {

/// Keeps on a device the tables that kernels read a grid's geometry from.
template <class Real>
class GridTables {
public:
  explicit GridTables(Device& device) : device_(device) {}

  /// A table of `entry(i)` for each sample of the axis and for the padding at both ends.
  template <class Entry>
  const Real* add(const Axis& axis, const Entry& entry) {
    constexpr int padding = AxisTables<Real>::padding;
    const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
      for (int n = 0; n < count; ++n)
        static_cast<Real*>(planes[0])[n] = Real(entry(int(first) + n - padding));
    };
    tables_.push_back(device_.upload(1, axis.size + 2 * padding, sizeof(Real), fill).front());
    return tables_.back().template as<Real>() + padding;
  }

  AxisTables<Real> addGeometry(const Axis& axis) {
    return {add(axis, [&](int i) { return axis.gap(i); }), add(axis, [&](int i) { return axis.share(i); }),
            add(axis, [&](int i) { return axis.volume(i); }), add(axis, [&](int i) { return axis.area(i); }),
            add(axis, [&](int i) {
              double narrowest = axis.gap(i);
              for (int n = -3; n < 3 && !axis.nodes.empty(); ++n)
                narrowest = std::min(narrowest, axis.gap(i + n));
              return 1 / narrowest;
            })};
  }

private:
  Device& device_;
  std::vector<Buffer> tables_;
};

}  // namespace kinema
