#include "reaction/reaction_conditions.h"

#include "balance/doubts.h"
#include "reaction/term_planes.h"

namespace kinema {

using namespace equations;

template <class Real>
ReactionConditions<Real>::ReactionConditions(Context& context, const ReactionProblem& problem,
                                             Medium<Real>& medium)
    : context_(context),
      problem_(problem),
      medium_(medium),
      reads_(problem.balance.conditions.readByLines()),
      balance_(context, problem.grid, setupOfAllFields(), Balance::Use::InTime) {
  std::vector<Id> losses;
  for (const Condition& line : problem.balance.conditions.lines) {
    losses.insert(losses.end(), {line.slope, line.place});
    needsDiffusivities_ |= line.kind == Statement::Kind::Flux && line.slope != none &&
                           facesLieApart(problem.balance, line.field, problem.grid);
  }
  lossReads_ = problem.balance.conditions.readBy(losses);
  const Graph& graph = problem.model.graph;
  const std::vector<bool> needed = graph.neededBy(problem.model.diffusivities);
  for (Id id = 0; id < graph.size() && needsDiffusivities_; ++id) {
    const Op op = graph[id].op;
    diffusivitiesChange_ |=
        needed[id] && (op == Op::Field || op == Op::Time || (op == Op::Input && !problem.clock.isSteady()));
  }
}

// The boundary's fluxes find the Fixed Value faces among the conditions. The model has the diffusivities.
template <class Real>
BalanceSetup ReactionConditions<Real>::setupOfAllFields() {
  BalanceSetup setup = problem_.balance;
  for (std::size_t f = 0; f < problem_.model.fields.size(); ++f) {
    const int index = problem_.conditioned.empty() ? -1 : problem_.conditioned[f];
    fields_.push_back({setup.addField(index, problem_.model.fields[f], problem_.grid, problem_.faces[f]), 0});
  }
  const Graph& graph = problem_.model.graph;
  for (Id id = 0; id < graph.size(); ++id)
    setup.keepsFacesApart |= graph[id].op == Op::Diffuse && graph[graph[id].operands[0]].op != Op::Number;
  return setup;
}

template <class Real>
bool ReactionConditions<Real>::change() const {
  return reads_.time || diffusivitiesChange_ ||
         (interval_.first != interval_.second &&
          (reads_.arrays || reads_.followsFlow() || problem_.balance.capacityMap >= 0));
}

template <class Real>
void ReactionConditions<Real>::enter(const InputInterval& interval, const ForcingTimes::Stretch& stretch) {
  if (std::exchange(stretch_, stretch).begin != stretch.begin && planesTime_)
    planesTime_ = notANumber<double>;
  const InputInterval old = std::exchange(interval_, interval);
  if (old.begin == interval.begin && old.first == interval.first && old.second == interval.second) return;
  mediumWeight_.reset();
  planesTime_.reset();
  balance_.setMedium(MediumView());
}

template <class Real>
Moment::Instant ReactionConditions<Real>::instantAt(double elapsed) const {
  return {problem_.method.startTime + problem_.forcing.within(stretch_, elapsed),
          interval_.weightAt(elapsed)};
}

template <class Real>
Moment ReactionConditions<Real>::moveTo(double elapsed, bool needsFlow) {
  const Moment::Instant now = instantAt(needsFlow || change() ? elapsed : interval_.begin);
  if (mediumWeight_ != now.weight) {
    mediumWeight_.reset();
    balance_.setMedium(viewOf(medium_, problem_.grid, problem_.balance, now.weight));
    mediumWeight_ = now.weight;
  }
  return {now, now};
}

template <class Real>
std::shared_ptr<const Terms> ReactionConditions<Real>::termsAt(int field, double elapsed, bool needsFlow) {
  const Moment moment = moveTo(elapsed, needsFlow);
  if (field == 0) balance_.checkPlaces(moment, !problem_.clock.isSteady());
  return balance_.termsAt(fields_[field], moment);
}

template <class Real>
const Geometry& ReactionConditions<Real>::geometry() {
  if (!mediumWeight_) moveTo(interval_.begin, false);
  return balance_.geometry();
}

template <class Real>
double ReactionConditions<Real>::fastestExchange(double elapsed) {
  moveTo(elapsed, false);
  return balance_.conductances().fastestExchange;
}

template <class Real>
std::pair<Balance::Field, std::shared_ptr<const Terms>> ReactionConditions<Real>::diffusionOf(
    int field, double diffusivity, double elapsed) {
  const Balance::Field diffusing{fields_[field].index, diffusivity};
  return {diffusing, balance_.termsAt(diffusing, moveTo(elapsed, false))};
}

template <class Real>
double ReactionConditions<Real>::lossesSteadySince(double elapsed) const {
  const bool followInput = lossReads_.arrays || lossReads_.followsFlow() || problem_.balance.capacityMap >= 0;
  if (lossReads_.time || (followInput && interval_.first != interval_.second)) return elapsed;
  return std::max(interval_.begin, stretch_.begin);
}

template <class Real>
const std::vector<Buffer>& ReactionConditions<Real>::planesAt(
    double elapsed, const std::function<std::vector<Buffer>()>& findDiffusivities) {
  if (diffusivitiesChange_) planesTime_.reset();
  if (planesTime_ && (planesTime_ == elapsed || !change())) return planes_;
  const std::vector<Input>& inputs = problem_.model.inputs;
  if (!planesTime_) {
    termsOfPlanes_.clear();
    diffusivities_ = needsDiffusivities_ ? findDiffusivities() : std::vector<Buffer>(fields_.size());
  }
  planesTime_.reset();
  planes_.resize(inputs.size());
  termsOfPlanes_.resize(fields_.size());
  const std::int64_t count = problem_.grid.count();
  for (int f = 0; f < int(fields_.size()) && (hasLines() || problem_.balance.capacityMap >= 0); ++f) {
    const std::shared_ptr<const Terms> terms = termsAt(f, elapsed, false);
    if (terms == termsOfPlanes_[f]) continue;
    TermPlanes<Real> made{};
    for (std::size_t n = 0; n < inputs.size(); ++n) {
      if (inputs[n].kind != Input::Kind::Term || inputs[n].index / term::count != f) continue;
      const int plane = inputs[n].index % term::count;
      planes_[n] = balance_.geometry().medium().capacity;
      if (plane == term::capacity) continue;
      planes_[n] = context_.device().template allocate<Real>(count);
      made.planes[plane] = planes_[n].template as<Real>();
      const Coefficient start = plane == term::gain   ? terms->gain
                                : plane == term::loss ? terms->loss
                                                      : Coefficient();
      forEachItem(context_, count, StoreCoefficient<Real>{start.view(), made.planes[plane]});
    }
    const VolumeView& volumes = balance_.geometry().volumes();
    const EntryList<Feed> feeds = listIn<Feed>(terms->pointFeeds);
    forEachItem(context_, feeds.count, SpreadFeeds<Real>{made, volumes, feeds.entries});
    for (const Buffer& holds : terms->holds())
      forEachItem(context_, listIn<Hold>(holds).count, SpreadHolds<Real>{made, holds.as<Hold>()});
    const RuledFaces rules = balance_.ruledFaces(fields_[f], *terms);
    forEachItem(context_, rules.faces.count,
                SpreadFaces<Real>{made, volumes, rules, realArrayOf<Real>(diffusivities_[f])});
    termsOfPlanes_[f] = terms;
  }
  planesTime_ = elapsed;
  return planes_;
}

template <class Real>
void ReactionConditions<Real>::hold(double elapsed, const std::vector<Buffer>& fields) {
  for (int f = 0; f < int(fields.size()) && hasLines(); ++f)
    balance_.hold(*termsAt(f, elapsed, false), fields[f].as<Real>());
}

template <class Real>
Buffer ReactionConditions<Real>::inletsOf(int field, double elapsed, double length) {
  if (!hasLines() || !problem_.grid.axes[0].cellCentred) return {};
  return termsAt(field, elapsed + length / 2, true)->inlets;
}

template <class Real>
void ReactionConditions<Real>::admit(int field, double elapsed, double length, const Buffer& before,
                                     const Buffer& after) {
  if (!hasLines()) return;
  if (problem_.grid.axes[0].cellCentred && before)
    balance_.admitInflow(*termsAt(field, elapsed + length / 2, true), length, before.as<Real>(),
                         after.as<Real>());
  balance_.hold(*termsAt(field, elapsed + length, false), after.as<Real>());
}

template <class Real>
FieldReport ReactionConditions<Real>::report(int field, double elapsed, const Buffer& values,
                                             const Buffer& rates, const Buffer& valuesAtFaces,
                                             const Buffer& diffusivities) {
  Balance::Solution solution{fields_[field], realArrayOf<Real>(valuesAtFaces), termsAt(field, elapsed, true)};
  solution.ownRate = realArrayOf<Real>(rates);
  solution.ownDiffusivity = realArrayOf<Real>(diffusivities);
  if (const double earlier = std::max(interval_.begin, stretch_.begin); change() && elapsed > earlier) {
    solution.lapse = (elapsed - earlier) * (problem_.forcing.isSteady() ? 1e-6 : 1. / 16);
    solution.earlier =
        balance_.termsAt(fields_[field], {instantAt(elapsed - solution.lapse), instantAt(elapsed)});
  }
  const Geometry& geometry = balance_.geometry();
  return {geometry.totalOf(values.as<Real>(), geometry.medium().links), balance_.patchFluxes(solution),
          doubtsAbout(balance_, solution)};
}

template class ReactionConditions<float>;
template class ReactionConditions<double>;

}  // namespace kinema
