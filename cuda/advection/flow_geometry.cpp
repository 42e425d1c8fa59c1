#include "advection/flow_geometry.h"

#include <algorithm>

#include "core/algorithms/for_each.h"
#include "core/with_constant.h"
#include "grid/windows/halo.h"

namespace kinema {
namespace {

/// The CPU takes a row at a time, with the face's axis and side as constants, which folds most of the
/// indexing.
template <class Operation>
void runOnFace(Context& context, const Operation& operation) {
  const auto inRows = [&](auto axis, auto side) {
    const auto visitRow = [&](std::int64_t row) {
      Operation face = operation;
      face.axis = axis;
      face.side = side;
      for (int n = 0; n < face.width(); ++n)
        face.apply(face.sampleAt(n, int(row), 0), face.sampleAt(n, int(row), 1));
    };
    host::forEachItem(context, operation.count() / operation.width(), visitRow,
                      {ItemCost().work * operation.width()});
  };
  withCuda(
      context.device(), [&] { device::forEachItem(context, operation.count(), operation, {}); },
      [&] {
        withConstant<0, 1, 2>(operation.axis, [&](auto axis) {
          withConstant<0, 1>(operation.side, [&](auto side) { inRows(axis, side); });
        });
      });
}

}  // namespace

template <class Real>
FlowGeometry<Real>::FlowGeometry(Context& context, const Grid& grid)
    : context_(context), grid_(grid), tables_(context.device()) {
  for (int a = 0; a < 3; ++a) axes_[a] = tables_.addGeometry(grid.axes[a]);
}

template <class Real>
GridFlow<Real> FlowGeometry<Real>::flowOf(const Velocity& velocity, const Links* links) const {
  GridFlow<Real> flow{grid_.lattice(), {axes_[0], axes_[1], axes_[2]}, links, {}};
  for (int a = 0; a < 3; ++a) flow.velocity[a] = grid_.axes[a].size > 1 ? velocity[a].as<Real>() : nullptr;
  return flow;
}

template <class Real>
std::vector<FaceFlow<Real>> FlowGeometry<Real>::facesOf(Boundary kind, const GridFlow<Real>& flow,
                                                        double step) const {
  std::vector<FaceFlow<Real>> faces;
  for (int face = 0; face < 6; ++face) {
    const Axis& axis = grid_.axes[face / 2];
    if (axis.size > 1 && axis.faces[face % 2] == kind)
      faces.push_back({flow, face / 2, face % 2, Real(step)});
  }
  std::stable_sort(faces.begin(), faces.end(), [&](const auto& one, const auto& other) {
    return grid_.axes[one.axis].worldAxis < grid_.axes[other.axis].worldAxis;
  });
  return faces;
}

template <class Real>
void FlowGeometry<Real>::correctFaces(const Velocity& velocity, const Links* links, double step,
                                      const ValueBounds<Real>* inflowRange, const Buffer& before,
                                      const Buffer& after) const {
  const GridFlow<Real> flow = flowOf(velocity, links);
  const bool onPoints = !grid_.axes[0].cellCentred;
  for (const FaceFlow<Real>& face : facesOf(Boundary::FixedValue, flow, step)) {
    if (onPoints) runOnFace(context_, CorrectInlet<Real>{face, before.as<Real>(), after.as<Real>()});
  }
  const std::vector<FaceFlow<Real>> openFaces = facesOf(Boundary::ZeroGradient, flow, step);
  for (const FaceFlow<Real>& face : openFaces) {
    CorrectOpenFace<Real> correction{face,
                                     {},
                                     onPoints,
                                     inflowRange != nullptr,
                                     inflowRange != nullptr ? *inflowRange : ValueBounds<Real>(),
                                     before.as<Real>(),
                                     after.as<Real>()};
    for (const FaceFlow<Real>& open : openFaces) correction.isZeroGradient[open.axis][open.side] = true;
    runOnFace(context_, correction);
  }
}

template <class Real>
Buffer FlowGeometry<Real>::withInletsAhead(const Velocity& velocity, const Links* links, double step,
                                           const Buffer& values) const {
  Buffer led = context_.device().duplicate(values);
  for (const FaceFlow<Real>& face : facesOf(Boundary::FixedValue, flowOf(velocity, links), step))
    runOnFace(context_, ShiftInletUpstream<Real>{face, led.as<Real>()});
  return led;
}

template <class Real>
FlowBalance FlowGeometry<Real>::balanceOf(const Velocity& velocity, const Links* links) const {
  SampleFlowBalance<Real> sampler{flowOf(velocity, links), {}, {}, {}, {}};
  for (int a = 0; a < 3; ++a) {
    sampler.wholeSize[a] = grid_.axes[a].whole().size;
    sampler.windowBegin[a] = grid_.axes[a].first;
    sampler.ownedBegin[a] = grid_.ownedBox().begin[a];
    sampler.ownedEnd[a] = grid_.ownedBox().end[a];
  }
  std::vector<FlowBalance> parts = context_.ranks().gather(
      reduceItems(context_, std::min(sampler.wholeCount(), sampler.mostSamples), sampler));
  if (grid_.halo) parts.resize(grid_.halo->partition().parts());
  FlowBalance whole{};
  for (const FlowBalance& part : parts) whole.merge(part);
  return whole;
}

template class FlowGeometry<float>;
template class FlowGeometry<double>;

}  // namespace kinema
