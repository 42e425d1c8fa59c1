#include "reaction/mesh/mesh_derivatives.h"

#include "balance/mesh/mesh_level.h"
#include "core/transfers.h"
#include "reaction/mesh/conduction_kernels.h"
#include "reaction/mesh/mesh_weights.h"
#include "volumes/mesh_medium.h"

namespace kinema {

using equations::Op;

template <class Real>
void MeshDerivatives<Real>::use(const MeshGeometry& geometry) {
  geometry_ = &geometry;
  if (geometry.conductances().couplings.entries == couplings_) return;
  linear_.clear();
  couplingShares_ = {};
  couplings_ = geometry.conductances().couplings.entries;
}

template <class Real>
typename MeshDerivatives<Real>::Linear& MeshDerivatives<Real>::linearOf(const MeshDerivative& derivative) {
  Linear& linear = linear_[{derivative.op, derivative.axis, derivative.evolves}];
  if (linear.bounds) return linear;
  const ControlVolumes& volumes = volumesOf(geometry_->grid());
  Conductances slopes;
  if (derivative.op == Op::Derivative) {
    Context host = hostContextOf(context_);
    slopes.couplings = slopeWeights(host, *geometry_, derivative.axis, derivative.evolves);
    linear.slopes = std::make_unique<MeshOperator<Real>>(context_, volumes, slopes);
  }
  const Conductances& weights = derivative.op == Op::Derivative ? slopes : geometry_->conductances();
  linear.bounds = uploadEach<Real>(context_.device(), volumes.count(), [&](std::int64_t sample) {
    return Real(halfRowSum(weights, sample) / volumes.volume(sample));
  });
  return linear;
}

template <class Real>
void MeshDerivatives<Real>::find(const MeshDerivative& derivative, bool needsBounds,
                                 std::vector<Buffer>& planes) {
  if (derivative.op == Op::Diffuse) return conduct(derivative, needsBounds, planes);
  Linear& linear = linearOf(derivative);
  planes[derivative.bound()] = linear.bounds;
  const Buffer& operand = planes[derivative.operand];
  std::array<Buffer, 2> once;
  std::array<Buffer, 2>& known = derivative.isRepeated ? linear.latest[derivative.operand] : once;
  if (known[0] != operand) {
    known = {};
    const MeshOperator<Real>& weights = linear.slopes ? *linear.slopes : geometry_->diffusionOperator<Real>();
    const Buffer result = context_.device().template allocate<Real>(geometry_->grid().count());
    weights.apply(operand.as<Real>(), StoreScaled<Real>{Real(weights.unit()), result.as<Real>()});
    known = {operand, result};
  }
  planes[derivative.result] = known[1];
}

template <class Real>
void MeshDerivatives<Real>::conduct(const MeshDerivative& derivative, bool needsBounds,
                                    std::vector<Buffer>& planes) {
  Device& device = context_.device();
  const ControlVolumes& volumes = volumesOf(geometry_->grid());
  const VolumeView& view = geometry_->volumes();
  if (!couplingShares_) {
    Context host = hostContextOf(context_);
    correctionShares_ = readableOnDevice(device, sharesOfCorrections(host, *geometry_));
    couplingShares_ = readableOnDevice(device, sharesOfCouplings(host, *geometry_));
  }
  const auto fresh = [&] { return device.allocate<Real>(volumes.count()); };
  const FaceConductivities<Real> faces{view.mesh, couplingShares_.as<float>(),
                                       planes[derivative.conductivity].as<Real>(), derivative.evolves};
  const Buffer floors = fresh();
  forEachItem(context_, volumes.ownCount(), FindFloors<Real>{faces, floors.as<Real>()}, {16});
  volumes.refreshGhosts(context_, floors);

  const Real* values = planes[derivative.operand].as<Real>();
  const std::int64_t vertexCount = geometry_->conductances().vertices.count();
  const Buffer atVertices = device.allocate<Real>(vertexCount + 1);
  forEachItem(context_, vertexCount, FindVertexValues<Real>{view.mesh, values, atVertices.as<Real>()}, {16});

  planes[derivative.result] = fresh();
  if (needsBounds) {
    planes[derivative.bound()] = fresh();
    planes[derivative.steepness()] = fresh();
  }
  forEachItem(
      context_, std::max<std::int64_t>(volumes.ownCount(), 1),
      Conduct<Real>{faces, correctionShares_.as<float>(), floors.as<Real>(), view.axes[0].width,
                    view.unitVolume, values, atVertices.as<Real>(), planes[derivative.result].as<Real>(),
                    planes[derivative.bound()].as<Real>(), planes[derivative.steepness()].as<Real>()},
      {32});
}

template class MeshDerivatives<float>;
template class MeshDerivatives<double>;

}  // namespace kinema
