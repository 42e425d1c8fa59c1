#pragma once

#include <algorithm>
#include <vector>

#include "core/transfers.h"
#include "grid/axis_tables.h"
#include "grid/grid.h"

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
    tables_.push_back(uploadEach<Real>(device_, axis.size + 2 * padding,
                                       [&](std::int64_t n) { return Real(entry(int(n) - padding)); }));
    return tables_.back().template as<Real>() + padding;
  }

  AxisTables<Real> addGeometry(const Axis& axis) {
    return {add(axis, [&](int i) { return axis.gap(i); }), add(axis, [&](int i) { return axis.fraction(i); }),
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
