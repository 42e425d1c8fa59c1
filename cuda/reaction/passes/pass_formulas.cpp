#include "reaction/passes/pass_formulas.h"

#include "equations/analysis/growth.h"
#include "equations/analysis/sensitivity.h"
#include "reaction/passes/kinetics.h"

namespace kinema {

using namespace equations;

namespace {

using Ids = std::vector<Id>;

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

Ids joined(std::initializer_list<Ids> lists) {
  Ids all;
  for (const Ids& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

Ids slice(const Ids& all, int first, int count) {
  return {all.begin() + first, all.begin() + first + count};
}

Id weightIn(Graph& graph, int n) {
  return graph.leaf(Op::Uniform, slot::weights + n);
}

}  // namespace

PassFormulas::PassFormulas(const ReactionProblem& problem, PassKind kind, double tiny)
    : problem_(problem),
      kind_(kind),
      count_(int(problem.model.fields.size())),
      tiny_(tiny),
      typed_(problem.model.graph),
      roots_(typedRoots()),
      stored_(storeInnerValues(typed_, roots_)) {}

Ids PassFormulas::typedRoots() {
  const Model& model = problem_.model;
  Ids roots;
  Ids heldMarks = model.heldMarks;
  heldMarks.resize(count_, none);
  switch (kind_) {
    case PassKind::Initial:
      for (int f = 0; f < count_; ++f) roots.push_back(startInSolids(model, f));
      return joined({model.initialValues, roots});
    case PassKind::Stage:
    case PassKind::Euler:
      return model.rates;
    case PassKind::StiffStage:
      return joined({model.rates, slopesInTime(typed_, model, !problem_.clock.isSteady()),
                     jacobianOf(typed_, model.rates)});
    case PassKind::Relax:
      return jacobianOf(typed_, model.rates);
    case PassKind::Kicks:
      return model.kicks;
    case PassKind::AssessStiff: {
      const Ids jacobian = jacobianOf(typed_, model.rates);
      Translator atStart(
          typed_, typed_,
          [&](Node leaf) {
            if (leaf.op == Op::Field) leaf.place = variant::atStepStart;
            return typed_.add(leaf);
          },
          Translator::Reach::Formulas);
      for (int f = 0; f < count_; ++f) {
        const Id own = jacobian[f * count_ + f];
        roots.push_back(own == none || typed_[own].op == Op::Number ? none : atStart(own));
      }
      return joined({model.rates, heldMarks, roots, jacobian});
    }
    case PassKind::FreeRates:
      return model.freeRates;
    case PassKind::Diffusivities:
      return model.diffusivities;
    case PassKind::Rigidities:
      return model.rigidities;
    case PassKind::StandInsAtFaces:
      return model.standInsAtFaces;
    case PassKind::Ripples:
      for (const RippleGrowth& growth : model.rippleGrowths) {
        if (typed_[growth.rate].op != Op::Number) roots.push_back(growth.rate);
      }
      return roots;
    case PassKind::Outputs:
      return model.outputs;
    default:
      return joined({model.rates, heldMarks});
  }
}

ReactionDomain::Planes PassFormulas::planes() const {
  return {kind_ == PassKind::Stage || kind_ == PassKind::StiffStage || kind_ == PassKind::Diffusivities,
          kind_ != PassKind::Initial && !problem_.clock.isSteady(), kind_ != PassKind::AssessReactions,
          int(stored_.size())};
}

int PassFormulas::levelCount() const {
  int count = 0;
  for (const StoredValue& value : stored_) count = std::max(count, value.level + 1);
  return count;
}

bool PassFormulas::hasSums() const {
  return std::any_of(stored_.begin(), stored_.end(),
                     [](const StoredValue& value) { return value.op != Op::Stored; });
}

Ids PassFormulas::movesOf(const Ids& values, ReactionDomain& domain, bool isDifferentiated) const {
  Graph& graph = domain.graph();
  return sensitivities(graph, values, [&](const Node& leaf) {
    if (leaf.op == Op::Uniform && leaf.index == slot::time) return graph.leaf(Op::Uniform, slot::timeScale);
    if (leaf.op != Op::Load) return none;
    for (int n = 0; n < int(stored_.size()); ++n) {
      if (leaf.index == domain.storedPlane(n) && stored_[n].evolves)
        return graph.leaf(Op::Load, domain.storedPlane(n) + 1, leaf.place);
    }
    if (leaf.index >= count_) return none;
    const Id own = graph.leaf(Op::Uniform, slot::ownScales + leaf.index);
    const Id around = graph.leaf(Op::Uniform, slot::neighbourScales + leaf.index);
    // All of a stored value is transport to the sample that reads it.
    if (isDifferentiated)
      return graph.apply(Op::Multiply, graph.number(0.5), graph.apply(Op::Add, own, around));
    return leaf.place == centre ? own : around;
  });
}

PassFormulas::Results PassFormulas::ofLevel(int level, ReactionDomain& domain) const {
  Ids typed;
  for (const StoredValue& value : stored_) typed.push_back(value.level == level ? value.value : none);
  const Ids values = domain.lower(typed_, typed);
  const Ids moves = assesses() ? movesOf(values, domain, true) : Ids();
  Results results;
  for (int n = 0; n < int(stored_.size()); ++n) {
    if (values[n] == none) continue;
    results.stores.push_back(values[n]);
    results.destinations.emplace_back(domain.storedPlane(n), stored_[n].op);
    if (!assesses() || !stored_[n].evolves) continue;
    results.stores.push_back(moves[n]);
    results.destinations.emplace_back(domain.storedPlane(n) + 1, stored_[n].op);
  }
  return results;
}

PassFormulas::Results PassFormulas::ofLast(ReactionDomain& domain) const {
  Graph& graph = domain.graph();
  const Ids lowered = domain.lower(typed_, roots_);
  if (assesses()) return assessment(lowered, domain);
  const Id zero = graph.number(0);
  const Id implicitTime = graph.leaf(Op::Uniform, slot::implicitTime);
  Results results;
  switch (kind_) {
    case PassKind::Initial:
      for (int f = 0; f < count_; ++f)
        results.stores.push_back(
            roots_[f] == roots_[count_ + f] ? lowered[f] : domain.ifFluid(lowered[f], lowered[count_ + f]));
      break;
    case PassKind::Stage:
      return stage(lowered, domain);
    case PassKind::StiffStage:
      return stage(KineticsMatrix(graph, slice(lowered, 2 * count_, count_ * count_), count_, implicitTime)
                       .tamed(slice(lowered, 0, count_), slice(lowered, count_, count_)),
                   domain);
    case PassKind::Relax: {
      Ids given;
      for (int f = 0; f < count_; ++f) given.push_back(graph.leaf(Op::Load, domain.otherPlane(0, f), centre));
      for (const Id value : KineticsMatrix(graph, lowered, count_, implicitTime).solve(given))
        results.stores.push_back(domain.ifEvolving(value, zero));
      break;
    }
    case PassKind::Euler:
      for (int f = 0; f < count_; ++f) {
        const Id own = graph.leaf(Op::Load, f, centre);
        results.stores.push_back(
            domain.ifEvolving(graph.apply(Op::MultiplyAdd, weightIn(graph, 0), lowered[f], own), own));
      }
      break;
    case PassKind::Kicks:
      for (const Id kick : lowered) {
        if (kick != none) results.stores.push_back(domain.ifEvolving(kick, zero));
      }
      results.maxima = results.stores;
      break;
    case PassKind::Outputs:
      for (const Id value : lowered)
        results.stores.push_back(domain.ifFluid(value, graph.number(notANumber<double>)));
      break;
    default:
      for (const Id value : lowered) results.stores.push_back(value == none ? zero : value);
  }
  return results;
}

PassFormulas::Results PassFormulas::stage(Ids rates, ReactionDomain& domain) const {
  Graph& graph = domain.graph();
  const Id zero = graph.number(0);
  for (int f = 0; f < count_; ++f) {
    const auto other = [&](int n) { return graph.leaf(Op::Load, domain.otherPlane(n, f), centre); };
    Id change = graph.apply(Op::Multiply, weightIn(graph, 3), other(2));
    change = graph.apply(Op::MultiplyAdd, weightIn(graph, 2), rates[f], change);
    change = graph.apply(Op::MultiplyAdd, weightIn(graph, 1), other(1), change);
    change = domain.ifEvolving(graph.apply(Op::MultiplyAdd, weightIn(graph, 0), other(0), change), zero);
    rates[f] = graph.apply(Op::If, graph.leaf(Op::Uniform, slot::isLastStage),
                           graph.apply(Op::Add, graph.leaf(Op::Load, f, centre), change), change);
  }
  return {rates};
}

PassFormulas::Results PassFormulas::assessment(const Ids& lowered, ReactionDomain& domain) const {
  Graph& graph = domain.graph();
  const Ids rates = slice(lowered, 0, count_);
  const Ids moves = movesOf(rates, domain, false);
  const auto weight = [&](int n) { return weightIn(graph, n); };
  const Id zero = graph.number(0);
  const Id one = graph.number(1);
  // A slope that is not finite gives no usable bound, so it is ignored. The error estimate still limits the
  // step.
  const auto usable = [&](Id slope) {
    return graph.apply(Op::If, graph.apply(Op::Less, slope, graph.number(infinity<double>)), slope, zero);
  };
  Ids defects;
  Ids bounds;
  for (int f = 0; f < count_; ++f) {
    const auto other = [&](int n) { return graph.leaf(Op::Load, domain.otherPlane(n, f), centre); };
    const Id trapezoid =
        graph.apply(Op::MultiplyAdd, weight(1), other(1), graph.apply(Op::Multiply, weight(2), rates[f]));
    const Id defect =
        graph.apply(Op::AddDifference, weight(0), other(0), graph.leaf(Op::Load, f, centre), trapezoid);
    const Id isHeld = lowered[count_ + f];
    defects.push_back(isHeld == none ? defect : graph.apply(Op::If, isHeld, zero, defect));
    bounds.push_back(graph.apply(Op::Divide, moves[f], graph.leaf(Op::Uniform, slot::ownScales + f)));
  }

  // The defect is far too large for what is stiff, so the step's matrix damps it (Hosea and Shampine 1996).
  const bool isStiff = kind_ == PassKind::AssessStiff;
  const Ids jacobian = isStiff ? slice(lowered, 3 * count_, count_ * count_) : Ids();
  const Id time = graph.leaf(Op::Uniform, slot::implicitTime);
  const Ids errors = isStiff ? KineticsMatrix(graph, jacobian, count_, time).solve(defects) : defects;

  Results results;
  for (int f = 0; f < count_; ++f) {
    Id error = errors[f];
    if (kind_ == PassKind::AssessImplicit || isStiff)
      error = graph.apply(Op::Divide, error, graph.apply(Op::MultiplyAdd, weight(4), usable(bounds[f]), one));
    if (isStiff && lowered[2 * count_ + f] != none) {
      // A reaction whose stiffness falls within the step, as when it saturates, was held back too much.
      const auto damping = [&](Id slope) {
        return graph.apply(Op::MultiplyAdd, time, graph.apply(Op::Abs, slope), one);
      };
      const Id hasFallen =
          graph.apply(Op::Less, graph.apply(Op::Multiply, graph.number(3), damping(jacobian[f * count_ + f])),
                      damping(lowered[2 * count_ + f]));
      error = graph.apply(Op::If, hasFallen, defects[f], error);
    }
    const Id magnitude = graph.apply(Op::Abs, graph.leaf(Op::Load, f, centre));
    if (!problem_.method.absoluteTolerances.empty()) {
      const Id allowed = graph.apply(Op::MultiplyAdd, graph.leaf(Op::Uniform, slot::relativeTolerances + f),
                                     magnitude, graph.leaf(Op::Uniform, slot::absoluteTolerances + f));
      error = graph.apply(Op::Divide, error, allowed);
    }
    const Id rate = domain.ifEvolving(rates[f], zero);
    const Id size = graph.apply(Op::MultiplyAdd, weight(3), graph.apply(Op::Abs, rate), magnitude);
    results.stores.push_back(rate);
    results.maxima.insert(results.maxima.end(), {domain.ifFluid(size, zero), domain.ifEvolving(error, zero),
                                                 domain.ifEvolving(usable(moves[f]), zero)});
  }
  results.maxima.push_back(domain.ifEvolving(growthRate(graph, rates, bounds, tiny_), zero));
  if (isStiff) {
    // An implicit step would settle on an unstable equilibrium, and see no error.
    const Id length = graph.apply(Op::Multiply, graph.number(2 / errorWeight), weight(1));
    results.maxima.push_back(
        domain.ifEvolving(KineticsMatrix(graph, jacobian, count_, length).hasFastGrowth(rates), zero));
  }
  return results;
}

}  // namespace kinema
