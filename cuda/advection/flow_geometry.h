#pragma once

#include "advection/flow_balance.h"
#include "grid/grid_tables.h"
#include "grid/medium.h"

namespace kinema {

/// A grid's geometry on a device, for the work on a flow that needs only its faces or a subset of its
/// samples.
template <class Real>
class FlowGeometry {
public:
  FlowGeometry(Context& context, const Grid& grid);

  const AxisTables<Real>& axis(int a) const { return axes_[a]; }

  /// Corrects `after`, the Conservative sweeps' result from `before`, at the grid's faces. `inflowRange` is
  /// null if the sweeps did not compress.
  void correctFaces(const Velocity& velocity, const Links* links, double step,
                    const ValueBounds<Real>* inflowRange, const Buffer& before, const Buffer& after) const;

  /// A copy whose Fixed Value inlets suit a step that follows a reaction. See ShiftInletUpstream.
  Buffer withInletsAhead(const Velocity& velocity, const Links* links, double step,
                         const Buffer& values) const;

  /// Collective.
  FlowBalance balanceOf(const Velocity& velocity, const Links* links) const;

private:
  GridFlow<Real> flowOf(const Velocity& velocity, const Links* links) const;
  /// The faces with one kind of boundary, in the order of the world's axes.
  std::vector<FaceFlow<Real>> facesOf(Boundary kind, const GridFlow<Real>& flow, double step) const;

  Context& context_;
  const Grid& grid_;
  GridTables<Real> tables_;
  std::array<AxisTables<Real>, 3> axes_{};
};

}  // namespace kinema
