#include "reaction/mesh/mesh_pass.h"

#include "reaction/grid/grid_program.h"

namespace kinema {

using namespace equations;

template <class Real>
MeshPass<Real>::MeshPass(Context& context, const Grid& grid, const MeshDomain& domain,
                         const std::vector<Id>& stores, const std::vector<Id>& maxima)
    : context_(context),
      grid_(grid),
      planeCount_(domain.planeCount()),
      results_(
          partOf(domain.programOf(stores, maxima), std::max<std::int64_t>(volumesOf(grid).ownCount(), 1))) {
  for (const MeshDerivative& derivative : domain.derivatives()) {
    if (reads(derivative.result) || reads(derivative.bound())) derivatives_.push_back(derivative);
  }
  std::vector<Id> values;
  for (const MeshDomain::Operand& operand : domain.operands()) {
    const auto needsIt = [&](const MeshDerivative& derivative) {
      return derivative.operand == operand.plane || derivative.conductivity == operand.plane;
    };
    if (std::none_of(derivatives_.begin(), derivatives_.end(), needsIt)) continue;
    values.push_back(operand.value);
    operandPlanes_.push_back(operand.plane);
  }
  if (!values.empty()) operands_ = partOf(domain.programOf(values, {}), grid.count());
}

template <class Real>
typename MeshPass<Real>::Part MeshPass<Real>::partOf(MeshDomain::PointwiseProgram program,
                                                     std::int64_t samples) const {
  // What a kernel's arguments have room for, beside its uniforms.
  constexpr std::size_t mostPlanes = 340;
  if (program.planes.size() + program.program.stores.size() > mostPlanes) {
    throw Error("On a mesh, Equations and Conditions together need over ", mostPlanes,
                " arrays in one pass. Use fewer fields, arrays or derivatives.");
  }
  Lattice lattice = grid_.storedLattice();
  lattice.size[0] = int(samples);
  return {makeKernel<Real>(context_, lattice, std::move(program.program), false), std::move(program.planes)};
}

template <class Real>
bool MeshPass<Real>::reads(int plane) const {
  return std::count(results_.planes.begin(), results_.planes.end(), plane) > 0;
}

template <class Real>
std::vector<double> MeshPass<Real>::Part::run(const std::vector<Buffer>& all, Bindings<Real> bindings) const {
  bindings.planes.clear();
  for (const int plane : planes) bindings.planes.push_back(all[plane].as<Real>());
  return kernel->run(bindings);
}

template <class Real>
std::vector<double> MeshPass<Real>::run(MeshDerivatives<Real>& derivatives, std::vector<Buffer> planes,
                                        const Bindings<Real>& bindings) {
  planes.resize(planeCount_);
  if (operands_.kernel) {
    Bindings<Real> toOperands = bindings;
    toOperands.outputs.clear();
    for (const int plane : operandPlanes_) {
      planes[plane] = context_.device().template allocate<Real>(grid_.count());
      toOperands.outputs.push_back(planes[plane].as<Real>());
    }
    operands_.run(planes, std::move(toOperands));
  }
  for (const MeshDerivative& derivative : derivatives_)
    derivatives.find(derivative, reads(derivative.bound()) || reads(derivative.steepness()), planes);
  std::vector<double> maxima = results_.run(planes, bindings);
  if (volumesOf(grid_).ownCount() == 0) maxima.assign(maxima.size(), 0);
  return maxima;
}

template class MeshPass<float>;
template class MeshPass<double>;

}  // namespace kinema
