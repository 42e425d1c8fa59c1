#include "reaction/passes/pass_kernel.h"

#include "grid/windows/halo.h"
#include "reaction/grid/grid_domain.h"
#include "reaction/grid/grid_program.h"

namespace kinema {

template <class Real>
bool PassKernel<Real>::canNest(const Context& context, const Grid& grid, const PassFormulas& formulas) {
  constexpr int mostInRegisters = 8;
  return context.device().isGpu() && !grid.mesh && !grid.isWindow() && grid.isFlat() &&
         grid.axes[2].size > 1 && formulas.levelCount() == 1 && !formulas.hasSums() &&
         formulas.planes().storedCount <= mostInRegisters;
}

template <class Real>
PassKernel<Real>::PassKernel(Context& context, const ReactionProblem& problem, bool hasSolids,
                             ReactionDomain::Planes planes, const Formulas& formulas, bool feedsBack,
                             const Formulas& inner)
    : context_(context), grid_(problem.grid), storage_(context.device()) {
  if (grid_.mesh) {
    MeshDomain domain(problem, hasSolids, planes);
    results_ = formulas(domain);
    onMesh_ = std::make_unique<MeshPass<Real>>(context, grid_, domain, results_.stores, results_.maxima);
    return;
  }
  GridDomain domain(problem, hasSolids, planes);
  results_ = formulas(domain);
  if (inner) {
    const PassFormulas::Results values = inner(domain);
    equations::InnerProgram program{{domain.graph(), values.stores, {}, slot::count}, {}};
    for (const auto& destination : values.destinations) program.planes.push_back(destination.first);
    onGrid_ = withCuda(context.device(), [&] {
      return device::makeNestedKernel<Real>(context, grid_.lattice(), program,
                                            program.outer(domain.graph(), results_.stores, results_.maxima));
    });
  } else {
    onGrid_ = makeKernel<Real>(context, grid_.lattice(),
                               {domain.graph(), results_.stores, results_.maxima, slot::count}, feedsBack);
  }
  for (const GridDomain::Table& table : domain.tables()) {
    const Axis& axis = grid_.axes[table.axis];
    tables_.push_back(
        storage_.add(axis, [&](int i) { return table.entries[std::clamp(i, 0, axis.size - 1)]; }));
  }
}

template <class Real>
std::vector<Buffer> PassKernel<Real>::run(const std::vector<Buffer>& planes,
                                          equations::Bindings<Real> bindings,
                                          MeshDerivatives<Real>* derivatives, std::vector<double>& maxima) {
  bindings.tables = tables_;
  for (const Buffer& plane : planes) bindings.planes.push_back(plane.as<Real>());
  std::vector<Buffer> outputs(results_.stores.size());
  for (Buffer& output : outputs) {
    output = context_.device().template allocate<Real>(grid_.count());
    bindings.outputs.push_back(output.as<Real>());
  }
  maxima = onMesh_ ? onMesh_->run(*derivatives, planes, bindings) : onGrid_->run(bindings);
  refreshHalos(context_, grid_, outputs);
  return outputs;
}

template class PassKernel<float>;
template class PassKernel<double>;

}  // namespace kinema
