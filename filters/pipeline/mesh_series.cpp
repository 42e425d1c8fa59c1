#include "filters/pipeline/mesh_series.h"

namespace kinema {

MeshSeries::MeshSeries(InputSeries& input, const MeshBlocks& blocks, const MeshMedium& medium,
                       const MeshOptions& options, const RunSettings& settings, BeyondData beyondData)
    : MediumSeries(input, settings, beyondData),
      selection_(medium.selection()),
      label_(medium.label()),
      mesh_(PreparedMesh::of(input.ranks(), blocks, options)) {
  setMediumInput(
      input,
      concat("The velocity ", label_,
             " is 0 everywhere, so it moves nothing. Check Velocity, or VelocityX, VelocityY and VelocityZ"));
}

// A source may give other data when it is asked again, so each read is checked.
MeshBlocks MeshSeries::checkedStep(int step) {
  MeshBlocks blocks = meshBlocksOf(ranks(), input_.at(input_.timeOfStep(step)));
  if (input_.times().size() > 1) mesh_->requireSame(blocks, input_.times()[step]);
  return blocks;
}

template <class Real>
MeshProblem MeshSeries::problem(Context& context) {
  MeshProblem problem;
  problem.load = [this, &context](int step) {
    const MeshBlocks blocks = checkedStep(step);
    return loadStep(step,
                    [&] { return MeshMedium(ranks(), blocks, selection_).upload<Real>(context, *mesh_); });
  };
  problem.noteMotion = [this] { hasSeenMotion_ = true; };
  problem.velocityName = label_;
  problem.periods = mesh_->periods();
  problem.speedUnit = 1 / selection_.options.velocityScale();
  problem.halo = mesh_->halo();
  return problem;
}

template MeshProblem MeshSeries::problem<float>(Context&);
template MeshProblem MeshSeries::problem<double>(Context&);

}  // namespace kinema
