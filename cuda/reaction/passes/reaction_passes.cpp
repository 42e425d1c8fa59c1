#include "reaction/passes/reaction_passes.h"

#include "balance/mesh/mesh_geometry.h"
#include "grid/windows/halo.h"
#include "linear/vectors.h"
#include "reaction/passes/noise.h"
#include "reaction/passes/pass_kernel.h"

namespace kinema {

using namespace equations;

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
typename ReactionPasses<Real>::Pass& ReactionPasses<Real>::pass(PassKind kind) {
  const bool hasSolids = medium_.hasSolids();
  if (const auto known = passes_.find({kind, hasSolids}); known != passes_.end()) return known->second;
  context_.poll();
  // On a GPU a pass compiles in the background until it is first run, so those that soon follow start here
  // too.
  if (kind == PassKind::Assess && problem_.method.stepping == Stepping::Adaptive) pass(PassKind::Stage);
  if (kind == PassKind::StiffStage) pass(PassKind::AssessStiff);
  const PassFormulas formulas(problem_, kind, 1e8 * std::numeric_limits<Real>::min());
  const int levels = formulas.levelCount();
  Pass made{{}, ReactionDomain::storedPlane(problem_.model, formulas.planes().storedCount)};
  const auto ofLevel = [&](int level) -> typename PassKernel<Real>::Formulas {
    return [&, level](ReactionDomain& domain) {
      return level < levels ? formulas.ofLevel(level, domain) : formulas.ofLast(domain);
    };
  };
  const bool nests = PassKernel<Real>::canNest(context_, problem_.grid, formulas);
  const bool feedsBack = kind == PassKind::Euler && levels == 0 && !problem_.model.hasNoise();
  for (int level = nests ? levels : 0; level <= levels; ++level) {
    made.sweeps.push_back(std::make_unique<PassKernel<Real>>(context_, problem_, hasSolids, formulas.planes(),
                                                             ofLevel(level), feedsBack,
                                                             nests ? ofLevel(0) : nullptr));
  }
  return passes_[{kind, hasSolids}] = std::move(made);
}

template <class Real>
std::vector<double> ReactionPasses<Real>::uniformsAt(double elapsed, const std::array<double, 6>& weights,
                                                     double kineticsTime) const {
  std::vector<double> uniforms(slot::count);
  uniforms[slot::time] = problem_.method.startTime + elapsed;
  uniforms[slot::mapWeight] = interval_.weightAt(elapsed);
  if (interval_.first != interval_.second)
    uniforms[slot::mapRate] = (interval_.weightAt(interval_.end) - interval_.weightAt(interval_.begin)) /
                              (interval_.end - interval_.begin);
  uniforms[slot::implicitTime] = kineticsTime;
  std::copy(weights.begin(), weights.end(), uniforms.begin() + slot::weights);
  return uniforms;
}

template <class Real>
Buffer ReactionPasses<Real>::filledWith(double value) {
  Buffer values = context_.device().template allocate<Real>(problem_.grid.count());
  forEachItem(context_, problem_.grid.count(), FillItems<Real>{values.as<Real>(), Real(value)}, {1});
  return values;
}

template <class Real>
Buffer ReactionPasses<Real>::summed(const Buffer& values, Op op) {
  const Geometry& geometry = conditions_.geometry();
  const Buffer links = medium_.hasSolids() ? medium_.links() : Buffer();
  const double total = geometry.integralOf(values.as<Real>(), links);
  if (op == Op::Total) return filledWith(total);
  if (!fluidVolume_ || fluidVolume_->first != links)
    fluidVolume_ = {links, geometry.integralOf(filledWith(1).template as<Real>(), links)};
  return filledWith(total / fluidVolume_->second);
}

template <class Real>
std::vector<Buffer> ReactionPasses<Real>::planesOf(PassKind kind, double elapsed, const Fields& values,
                                                   std::initializer_list<const Fields*> others,
                                                   const std::vector<double>& uniforms) {
  // The first of the others is a stage's increment, which any other pass gives no weight.
  const auto findDiffusivities = [&] {
    const bool isStage = kind == PassKind::Stage || kind == PassKind::StiffStage;
    return run(PassKind::Diffusivities, elapsed, values, {isStage ? *others.begin() : &values},
               isStage ? uniforms : uniformsAt(elapsed, {}));
  };
  const std::vector<Buffer>& terms = kind == PassKind::Initial || kind == PassKind::Diffusivities
                                         ? problem_.inputs
                                         : conditions_.planesAt(elapsed, findDiffusivities);
  if (problem_.model.hasNoise() && !zeros_) zeros_ = filledWith(0);
  std::vector<Buffer> planes = values;
  for (int end = 0; end < 2; ++end) {
    std::size_t map = 0;
    for (std::size_t n = 0; n < problem_.inputs.size(); ++n) {
      const Input& input = problem_.model.inputs[n];
      const bool isMap = kind != PassKind::Initial && input.kind == Input::Kind::Array && input.inRates;
      planes.push_back(isMap                              ? medium_.maps(end)[map++]
                       : input.kind == Input::Kind::Term  ? terms[n]
                       : input.kind == Input::Kind::Noise ? (draws_.empty() ? zeros_ : draws_[n])
                       : input.kind == Input::Kind::Kick  ? (kicks_.empty() ? zeros_ : kicks_[input.index])
                                                          : problem_.inputs[n]);
    }
  }
  for (const Fields* fields : others) planes.insert(planes.end(), fields->begin(), fields->end());
  return planes;
}

template <class Real>
Fields ReactionPasses<Real>::run(PassKind kind, double elapsed, const Fields& values,
                                 std::initializer_list<const Fields*> others, std::vector<double> uniforms,
                                 int steps, std::vector<double>* maxima) {
  Pass& chosen = pass(kind);
  std::vector<Buffer> planes = planesOf(kind, elapsed, values, others, uniforms);
  planes.resize(chosen.planeCount);
  const Bindings<Real> bindings{{}, {}, {}, medium_.links().template as<Links>(), std::move(uniforms), steps};
  if (derivatives_) derivatives_->use(asMesh(conditions_.geometry()));
  Fields outputs;
  std::vector<double> found;
  for (const std::unique_ptr<PassKernel<Real>>& sweep : chosen.sweeps) {
    outputs.clear();
    outputs = sweep->run(planes, bindings, derivatives_.get(), found);
    for (std::size_t n = 0; n < sweep->results().destinations.size(); ++n) {
      const auto [plane, op] = sweep->results().destinations[n];
      planes[plane] = op == Op::Stored ? outputs[n] : summed(outputs[n], op);
    }
  }
  if (maxima != nullptr) {
    context_.ranks().keepLargest(found.data(), int(found.size()));
    *maxima = std::move(found);
  }
  return outputs;
}

template <class Real>
Fields ReactionPasses<Real>::initialValues() {
  return run(PassKind::Initial, 0, Fields(fieldCount_), {}, uniformsAt(0, {}));
}

template <class Real>
Fields ReactionPasses<Real>::stage(double elapsed, const Fields& start, const Fields& last,
                                   const Fields& older, const Fields& startRates,
                                   const std::array<double, 6>& w, double kineticsTime) {
  return run(kineticsTime > 0 ? PassKind::StiffStage : PassKind::Stage, elapsed, start,
             {&last, &older, &startRates}, uniformsAt(elapsed, w, kineticsTime));
}

template <class Real>
Fields ReactionPasses<Real>::relax(double elapsed, const Fields& values, const Fields& given,
                                   double kineticsTime) {
  return run(PassKind::Relax, elapsed, values, {&given}, uniformsAt(elapsed, {}, kineticsTime));
}

template <class Real>
typename ReactionPasses<Real>::Assessment ReactionPasses<Real>::assess(double elapsed, const Fields& values,
                                                                       const Step& step,
                                                                       const Disturbance& disturbance) {
  return assess(step.kineticsTime > 0   ? PassKind::AssessStiff
                : step.implicitTime > 0 ? PassKind::AssessImplicit
                                        : PassKind::Assess,
                elapsed,
                {errorWeight, errorWeight / 2 * step.length, errorWeight / 2 * step.length, step.lookAhead,
                 step.implicitTime},
                values, step, disturbance);
}

template <class Real>
typename ReactionPasses<Real>::Assessment ReactionPasses<Real>::assess(double elapsed, const Fields& values,
                                                                       const Disturbance& disturbance) {
  return assess(disturbance.isLocal ? PassKind::AssessReactions : PassKind::Assess, elapsed, {0, 0, 1, 0},
                values, {values, values, 0}, disturbance);
}

template <class Real>
typename ReactionPasses<Real>::Assessment ReactionPasses<Real>::assess(PassKind kind, double elapsed,
                                                                       const std::array<double, 6>& weights,
                                                                       const Fields& values, const Step& step,
                                                                       const Disturbance& disturbance) {
  std::vector<double> uniforms = uniformsAt(elapsed, weights, step.kineticsTime);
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
  found.growthRate = maxima[3 * fieldCount_];
  found.hidesGrowth = kind == PassKind::AssessStiff && maxima.back() > 0;
  return found;
}

template <class Real>
Fields ReactionPasses<Real>::euler(const std::vector<double>& elapsed, const Fields& values, double length) {
  std::vector<double> uniforms = uniformsAt(elapsed.front(), {length});
  for (std::size_t n = 1; n < elapsed.size(); ++n)
    uniforms[slot::time + n] = problem_.method.startTime + elapsed[n];
  return run(PassKind::Euler, elapsed.front(), values, {}, uniforms, int(elapsed.size()));
}

template <class Real>
std::vector<Buffer> ReactionPasses<Real>::evaluate(PassKind kind, double elapsed, const Fields& values) {
  return run(kind, elapsed, values, {&values}, uniformsAt(elapsed, {}));
}

template <class Real>
int ReactionPasses<Real>::eulerStepsPerPass() {
  if (conditions_.change() || problem_.grid.mesh) return 1;
  const int own = pass(PassKind::Euler).sweeps.back()->stepsPerPass();
  Ranks& ranks = context_.ranks();
  return ranks.smallest(own) == ranks.largest(own) ? own : 1;
}

template <class Real>
ReactionPasses<Real>::Noise::Noise(ReactionPasses& passes, double elapsed, const Fields& values,
                                   double length, double wholeStep, std::int64_t number)
    : Noise(passes) {
  const ReactionProblem& problem = passes.problem_;
  if (!problem.model.hasNoise() || !(length > 0)) return;
  std::vector<Buffer> draws(problem.model.inputs.size());
  for (std::size_t n = 0; n < draws.size(); ++n) {
    const Input& input = problem.model.inputs[n];
    if (input.kind != Input::Kind::Noise) continue;
    const std::uint64_t call = std::uint64_t(std::uint32_t(problem.seed)) << 32U | std::uint32_t(input.index);
    draws[n] = passes.context_.device().template allocate<Real>(problem.grid.count());
    forEachItem(
        passes.context_, problem.grid.count(),
        DrawNoise<Real>{passes.conditions_.geometry().volumes(), problem.sampleKeys.as<std::uint64_t>(),
                        CounterRandom::scramble(CounterRandom::scramble(~call) + std::uint64_t(number)),
                        length, wholeStep, draws[n].as<Real>()},
        {32});
    refreshHalos(passes.context_, problem.grid, {draws[n]});
  }
  passes.draws_ = std::move(draws);
  passes.kicks_ = kicksAt(elapsed, values, sizes_);
}

template <class Real>
Fields ReactionPasses<Real>::Noise::kicksAt(double elapsed, const Fields& values,
                                            std::vector<double>& sizes) const {
  std::vector<double> maxima;
  const Fields found =
      passes_.run(PassKind::Kicks, elapsed, values, {}, passes_.uniformsAt(elapsed, {}), 1, &maxima);
  Fields kicks(values.size());
  for (std::size_t f = 0, n = 0; f < kicks.size(); ++f) {
    if (passes_.problem_.model.kicks[f] == none) continue;
    sizes[f] = maxima[n];
    kicks[f] = found[n++];
    repeatEnds(passes_.context_, passes_.problem_.grid, kicks[f]);
  }
  return kicks;
}

template <class Real>
std::vector<double> ReactionPasses<Real>::Noise::changes(double elapsed, const Fields& values) const {
  std::vector<double> changes(values.size());
  const Model& model = passes_.problem_.model;
  const std::vector<bool> varies =
      model.graph.reaching([](const Node& node) { return node.op == Op::Field || node.op == Op::Time; });
  const bool isSteady = passes_.problem_.clock.isSteady() &&
                        std::none_of(model.kicks.begin(), model.kicks.end(),
                                     [&](Id kick) { return kick != none && varies[kick]; });
  if (passes_.kicks_.empty() || isSteady) return changes;
  const Fields later = kicksAt(elapsed, values, changes);
  for (std::size_t f = 0; f < later.size(); ++f) {
    if (!later[f]) continue;
    Real* change = later[f].as<Real>();
    forEachItem(passes_.context_, passes_.problem_.grid.count(),
                CombineVectors<Real>{1, change, -1, passes_.kicks_[f].template as<Real>(), change});
    const ValueRange range = passes_.medium_.rangeOf(later[f], infinity<double>, true);
    changes[f] = std::max(-range.low, range.high);
  }
  return changes;
}

template class ReactionPasses<float>;
template class ReactionPasses<double>;

}  // namespace kinema
