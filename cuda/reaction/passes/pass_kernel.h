#pragma once

#include "grid/grid_tables.h"
#include "reaction/mesh/mesh_pass.h"
#include "reaction/passes/pass_formulas.h"

namespace kinema {

/// One sweep over a grid or a mesh.
template <class Real>
class PassKernel {
public:
  using Formulas = std::function<PassFormulas::Results(ReactionDomain&)>;

  /// Whether one sweep can compute the values of a pass's only inner level as it needs them.
  static bool canNest(const Context& context, const Grid& grid, const PassFormulas& formulas);

  /// `feedsBack` says that the outputs are the next values of the first planes. `inner` is empty unless it
  /// can nest.
  PassKernel(Context& context, const ReactionProblem& problem, bool hasSolids, ReactionDomain::Planes planes,
             const Formulas& formulas, bool feedsBack, const Formulas& inner = {});

  const PassFormulas::Results& results() const { return results_; }
  int stepsPerPass() const { return onGrid_ ? onGrid_->stepsPerPass() : 1; }

  /// Collective. Returns the stores, with their halos, and sets this rank's `maxima`. The planes and the
  /// outputs of `bindings` are filled in here. `derivatives` is null on a grid.
  std::vector<Buffer> run(const std::vector<Buffer>& planes, equations::Bindings<Real> bindings,
                          MeshDerivatives<Real>* derivatives, std::vector<double>& maxima);

private:
  Context& context_;
  const Grid& grid_;
  PassFormulas::Results results_;
  std::unique_ptr<equations::Kernel<Real>> onGrid_;
  GridTables<Real> storage_;
  std::vector<const Real*> tables_;
  std::unique_ptr<MeshPass<Real>> onMesh_;
};

}  // namespace kinema
