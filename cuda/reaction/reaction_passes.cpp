#include "reaction/reaction_passes.h"

#include "equations/analysis/growth.h"
#include "equations/analysis/sensitivity.h"
#include "grid/windows/halo.h"
#include "reaction/grid/grid_domain.h"
#include "reaction/grid/grid_program.h"
#include "reaction/mesh/mesh_pass.h"

namespace kinema {

using namespace equations;

namespace {

/// A field's value in solids: the array of the field's own name, if the initial values read it; or else the
/// field's initial value.
Id startInSolids(const Model& model, int field) {
  for (Id id = 0; id < model.graph.size(); ++id) {
    if (model.graph[id].op != Op::Input) continue;
    const Input& input = model.inputs[model.graph[id].index];
    if (input.inInitialValues && input.name == model.fields[field]) return id;
  }
  return model.initialValues[field];
}

}  // namespace

template <class Real>
ReactionPasses<Real>::ReactionPasses(Context& context, const ReactionProblem& problem,
                                     const Medium<Real>& medium, ReactionConditions<Real>& conditions)
    : context_(context),
      problem_(problem),
      medium_(medium),
      conditions_(conditions),
      fieldCount_(int(problem.model.fields.size())) {
  if (problem.grid.mesh) derivatives_ = std::make_unique<MeshDerivatives<Real>>(context);
}

template <class Real>
ReactionPasses<Real>::~ReactionPasses() = default;

template <class Real>
void ReactionPasses<Real>::enter(const InputInterval& interval) {
  interval_ = interval;
}

template <class Real>
typename ReactionPasses<Real>::Results ReactionPasses<Real>::resultsOf(Kind kind,
                                                                       ReactionDomain& domain) const {
  const Model& model = problem_.model;
  Graph& graph = domain.graph();
  if (kind == Initial) {
    std::vector<Id> roots = model.initialValues;
    for (int f = 0; f < fieldCount_; ++f) roots.push_back(startInSolids(model, f));
    std::vector<Id> starts = domain.lower(model.graph, roots);
    for (int f = 0; f < fieldCount_; ++f) {
      if (roots[f] != roots[fieldCount_ + f]) starts[f] = domain.ifFluid(starts[f], starts[fieldCount_ + f]);
    }
    starts.resize(fieldCount_);
    return {starts};
  }

  if (kind == FreeRates || kind == Diffusivities)
    return {domain.lower(model.graph, kind == FreeRates ? model.freeRates : model.diffusivities)};

  const std::vector<Id> rates = domain.lower(model.graph, model.rates);
  const std::vector<Id> moves = sensitivities(graph, rates, [&](const Node& leaf) {
    if (leaf.op == Op::Uniform && leaf.index == slot::time) return graph.leaf(Op::Uniform, slot::timeScale);
    if (leaf.op != Op::Load || leaf.index >= fieldCount_) return none;
    return graph.leaf(Op::Uniform,
                      (leaf.place == centre ? slot::ownScales : slot::neighbourScales) + leaf.index);
  });
  const auto weight = [&](int n) { return graph.leaf(Op::Uniform, slot::weights + n); };
  const Id zero = graph.number(0);
  // A slope that is not finite gives no usable bound, so it is ignored. The error estimate still limits the
  // step.
  const auto usable = [&](Id slope) {
    return graph.apply(Op::If, graph.apply(Op::Less, slope, graph.number(infinity<double>)), slope, zero);
  };
  std::vector<Id> stores;
  std::vector<Id> maxima;
  for (int f = 0; f < fieldCount_; ++f) {
    const Id own = graph.leaf(Op::Load, f, centre);
    const auto other = [&](int n) { return graph.leaf(Op::Load, domain.otherPlane(n, f), centre); };
    if (kind == Euler) {
      stores.push_back(domain.ifEvolving(graph.apply(Op::MultiplyAdd, weight(0), rates[f], own), own));
    } else if (kind == Stage) {
      Id change = graph.apply(Op::Multiply, weight(3), other(2));
      change = graph.apply(Op::MultiplyAdd, weight(2), rates[f], change);
      change = graph.apply(Op::MultiplyAdd, weight(1), other(1), change);
      change = domain.ifEvolving(graph.apply(Op::MultiplyAdd, weight(0), other(0), change), zero);
      stores.push_back(graph.apply(Op::If, graph.leaf(Op::Uniform, slot::isLastStage),
                                   graph.apply(Op::Add, own, change), change));
    } else {
      const Id trapezoid =
          graph.apply(Op::MultiplyAdd, weight(1), other(1), graph.apply(Op::Multiply, weight(2), rates[f]));
      Id error = graph.apply(Op::AddDifference, weight(0), other(0), own, trapezoid);
      if (!model.heldMarks.empty() && model.heldMarks[f] != none)
        error = graph.apply(Op::If, domain.lower(model.graph, {model.heldMarks[f]})[0], zero, error);
      const Id magnitude = graph.apply(Op::Abs, own);
      if (!problem_.method.absoluteTolerances.empty()) {
        const Id allowed = graph.apply(Op::MultiplyAdd, graph.leaf(Op::Uniform, slot::relativeTolerances + f),
                                       magnitude, graph.leaf(Op::Uniform, slot::absoluteTolerances + f));
        error = graph.apply(Op::Divide, error, allowed);
      }
      if (kind == AssessImplicit) {
        const Id stiffness = graph.apply(Op::Divide, moves[f], graph.leaf(Op::Uniform, slot::ownScales + f));
        error = graph.apply(Op::Divide, error,
                            graph.apply(Op::MultiplyAdd, weight(4), usable(stiffness), graph.number(1)));
      }
      const Id rate = domain.ifEvolving(rates[f], zero);
      const Id size = graph.apply(Op::MultiplyAdd, weight(3), graph.apply(Op::Abs, rate), magnitude);
      stores.push_back(rate);
      maxima.insert(maxima.end(), {domain.ifFluid(size, zero), domain.ifEvolving(error, zero),
                                   domain.ifEvolving(usable(moves[f]), zero)});
    }
  }
  if (kind != Euler && kind != Stage) {
    std::vector<Id> bounds;
    bounds.reserve(fieldCount_);
    for (int f = 0; f < fieldCount_; ++f)
      bounds.push_back(graph.apply(Op::Divide, moves[f], graph.leaf(Op::Uniform, slot::ownScales + f)));
    const double tiny = 1e8 * std::numeric_limits<Real>::min();
    maxima.push_back(domain.ifEvolving(growthRate(graph, rates, bounds, tiny), zero));
  }
  return {stores, maxima};
}

template <class Real>
typename ReactionPasses<Real>::Pass& ReactionPasses<Real>::pass(Kind kind) {
  std::unique_ptr<Pass>& known = passes_[medium_.hasSolids() ? 1 : 0][kind];
  if (known) return *known;
  context_.poll();
  // On a GPU a pass compiles in the background until it is first run. Stages soon follow an assessment, so
  // their compilation starts here too.
  if (kind == Assess && problem_.method.stepping == Stepping::Adaptive) pass(Stage);
  const ReactionDomain::Planes planes{kind == Stage || kind == Diffusivities,
                                      kind != Initial && !problem_.clock.isSteady()};
  Pass made{nullptr, GridTables<Real>(context_.device())};
  if (problem_.grid.mesh) {
    MeshDomain domain(problem_, medium_.hasSolids(), planes, kind != AssessReactions);
    const Results results = resultsOf(kind, domain);
    made.onMesh =
        std::make_unique<MeshPass<Real>>(context_, problem_.grid, domain, results.stores, results.maxima);
    return *(known = std::make_unique<Pass>(std::move(made)));
  }
  GridDomain domain(problem_, medium_.hasSolids(), planes);
  const Results results = resultsOf(kind, domain);
  made.kernel =
      makeKernel<Real>(context_, problem_.grid.lattice(),
                       {domain.graph(), results.stores, results.maxima, slot::count}, kind == Euler);
  for (const GridDomain::Table& table : domain.tables()) {
    const Axis& axis = problem_.grid.axes[table.axis];
    made.tables.push_back(
        made.storage.add(axis, [&](int i) { return table.entries[std::clamp(i, 0, axis.size - 1)]; }));
  }
  known = std::make_unique<Pass>(std::move(made));
  return *known;
}

template <class Real>
std::vector<double> ReactionPasses<Real>::uniformsAt(double elapsed,
                                                     const std::array<double, 6>& weights) const {
  std::vector<double> uniforms(slot::count);
  uniforms[slot::time] = problem_.method.startTime + elapsed;
  uniforms[slot::mapWeight] = interval_.weightAt(elapsed);
  std::copy(weights.begin(), weights.end(), uniforms.begin() + slot::weights);
  return uniforms;
}

template <class Real>
Fields ReactionPasses<Real>::run(Kind kind, double elapsed, const Fields& values,
                                 std::initializer_list<const Fields*> others, std::vector<double> uniforms,
                                 int steps, std::vector<double>* maxima) {
  Pass& chosen = pass(kind);
  Bindings<Real> bindings{{},   {}, chosen.tables, medium_.links().template as<Links>(), std::move(uniforms),
                          steps};
  std::vector<Buffer> planes;
  const auto bind = [&](const Buffer& plane) {
    bindings.planes.push_back(plane.as<Real>());
    if (chosen.onMesh) planes.push_back(plane);
  };
  std::for_each(values.begin(), values.end(), bind);
  // The first of the others is a stage's increment, which any other pass gives no weight.
  const auto findDiffusivities = [&] {
    return run(Diffusivities, elapsed, values, {others.size() > 0 ? *others.begin() : &values},
               bindings.uniforms);
  };
  const std::vector<Buffer>& given = kind == Initial || kind == Diffusivities
                                         ? problem_.inputs
                                         : conditions_.planesAt(elapsed, findDiffusivities);
  for (int end = 0; end < 2; ++end) {
    std::size_t map = 0;
    for (std::size_t n = 0; n < problem_.inputs.size(); ++n) {
      const Input& input = problem_.model.inputs[n];
      const bool isMap = kind != Initial && input.kind == Input::Kind::Array && input.inRates;
      bind(isMap                             ? medium_.maps(end)[map++]
           : input.kind == Input::Kind::Term ? given[n]
                                             : problem_.inputs[n]);
    }
  }
  for (const Fields* fields : others) std::for_each(fields->begin(), fields->end(), bind);

  Fields outputs(fieldCount_);
  for (Buffer& output : outputs) {
    output = context_.device().template allocate<Real>(problem_.grid.count());
    bindings.outputs.push_back(output.as<Real>());
  }
  if (chosen.onMesh) derivatives_->use(conditions_.mesh());
  std::vector<double> found = chosen.onMesh ? chosen.onMesh->run(*derivatives_, std::move(planes), bindings)
                                            : chosen.kernel->run(bindings);
  refreshHalos(context_, problem_.grid, outputs);
  if (maxima != nullptr) {
    context_.ranks().keepLargest(found.data(), int(found.size()));
    *maxima = std::move(found);
  }
  return outputs;
}

template <class Real>
Fields ReactionPasses<Real>::initialValues() {
  return run(Initial, 0, Fields(fieldCount_), {}, uniformsAt(0, {}));
}

template <class Real>
Fields ReactionPasses<Real>::stage(double elapsed, const Fields& start, const Fields& last,
                                   const Fields& older, const Fields& startRates,
                                   const std::array<double, 6>& w) {
  return run(Stage, elapsed, start, {&last, &older, &startRates}, uniformsAt(elapsed, w));
}

template <class Real>
typename ReactionPasses<Real>::Assessment ReactionPasses<Real>::assess(double elapsed, const Fields& values,
                                                                       const Step& step,
                                                                       const Disturbance& disturbance) {
  return assess(step.implicitTime > 0 ? AssessImplicit : Assess, elapsed,
                {errorWeight, errorWeight / 2 * step.length, errorWeight / 2 * step.length, step.lookAhead,
                 step.implicitTime},
                values, step, disturbance);
}

template <class Real>
typename ReactionPasses<Real>::Assessment ReactionPasses<Real>::assess(double elapsed, const Fields& values,
                                                                       const Disturbance& disturbance) {
  return assess(disturbance.isLocal ? AssessReactions : Assess, elapsed, {0, 0, 1, 0}, values,
                {values, values, 0}, disturbance);
}

template <class Real>
typename ReactionPasses<Real>::Assessment ReactionPasses<Real>::assess(Kind kind, double elapsed,
                                                                       const std::array<double, 6>& weights,
                                                                       const Fields& values, const Step& step,
                                                                       const Disturbance& disturbance) {
  std::vector<double> uniforms = uniformsAt(elapsed, weights);
  uniforms[slot::timeScale] = disturbance.time;
  for (int f = 0; f < fieldCount_; ++f) {
    uniforms[slot::ownScales + f] = disturbance.own * disturbance.scales[f];
    uniforms[slot::neighbourScales + f] = disturbance.neighbours * disturbance.scales[f];
    const double absolute = step.absoluteTolerances.empty() ? 0 : step.absoluteTolerances[f];
    uniforms[slot::absoluteTolerances + f] = absolute > 0 ? absolute : 1;
    uniforms[slot::relativeTolerances + f] = absolute > 0 ? step.relativeTolerance : 0;
  }
  std::vector<double> maxima;
  Assessment found;
  found.rates = run(kind, elapsed, values, {&step.start, &step.startRates}, std::move(uniforms), 1, &maxima);
  for (int f = 0; f < fieldCount_; ++f) {
    found.sizes.push_back(maxima[3 * f]);
    found.errors.push_back(maxima[3 * f + 1]);
    found.sensitivities.push_back(maxima[3 * f + 2]);
  }
  found.growthRate = maxima.back();
  return found;
}

template <class Real>
Fields ReactionPasses<Real>::euler(const std::vector<double>& elapsed, const Fields& values, double length) {
  std::vector<double> uniforms = uniformsAt(elapsed.front(), {length});
  for (std::size_t n = 1; n < elapsed.size(); ++n)
    uniforms[slot::time + n] = problem_.method.startTime + elapsed[n];
  return run(Euler, elapsed.front(), values, {}, uniforms, int(elapsed.size()));
}

template <class Real>
Fields ReactionPasses<Real>::freeRates(double elapsed, const Fields& values) {
  return run(FreeRates, elapsed, values, {}, uniformsAt(elapsed, {}));
}

template <class Real>
Fields ReactionPasses<Real>::diffusivities(double elapsed, const Fields& values) {
  return run(Diffusivities, elapsed, values, {&values}, uniformsAt(elapsed, {}));
}

template <class Real>
int ReactionPasses<Real>::eulerStepsPerPass() {
  if (conditions_.change() || problem_.grid.mesh) return 1;
  const int own = pass(Euler).kernel->stepsPerPass();
  Ranks& ranks = context_.ranks();
  return ranks.smallest(own) == ranks.largest(own) ? own : 1;
}

template class ReactionPasses<float>;
template class ReactionPasses<double>;

}  // namespace kinema
