#include "transport/field_conditions.h"

#include "balance/doubts.h"

namespace kinema {

using equations::Condition;
using Kind = equations::Statement::Kind;

template <class Real>
FieldConditions<Real>::FieldConditions(Context& context, const FieldGroup& group, Medium<Real>& medium,
                                       const ForcingTimes& forcing)
    : context_(context),
      group_(group),
      medium_(medium),
      forcing_(forcing),
      balance_(context, group.grid, setupOfAllFields(), Balance::Use::InTime) {}

// Implicit steps and the boundary's fluxes find the Fixed Value faces among the conditions.
template <class Real>
BalanceSetup FieldConditions<Real>::setupOfAllFields() {
  BalanceSetup setup = group_.balance;
  for (const Field& field : group_.fields) {
    const std::string unquoted =
        field.name.size() > 2 ? field.name.substr(1, field.name.size() - 2) : field.name;
    fields_.push_back(
        {setup.addField(field.conditioned, unquoted, group_.grid, field.faces), field.diffusivity});
  }
  return setup;
}

template <class Real>
bool FieldConditions<Real>::hasTerms(const Field& field) const {
  return group_.grid.mesh || hasLines(field);
}

template <class Real>
bool FieldConditions<Real>::hasLines(const Field& field) const {
  return group_.balance.capacityMap >= 0 ||
         group_.balance.hasLine(field.conditioned, [](const auto&) { return true; });
}

template <class Real>
bool FieldConditions<Real>::feeds(const Field& field) const {
  return group_.balance.hasLine(field.conditioned,
                                [](const Condition& line) { return line.kind != Kind::HeldValue; });
}

template <class Real>
bool FieldConditions<Real>::variesInTime(const Field& field) const {
  return group_.balance.hasLine(field.conditioned, [&](const Condition& line) {
    const equations::Conditions::Reads reads = group_.balance.conditions.readBy(line);
    return reads.time || (reads.arrays && changes());
  });
}

template <class Real>
bool FieldConditions<Real>::decays(const Field& field) const {
  return group_.balance.hasLine(field.conditioned, [](const Condition& line) {
    return line.kind == Kind::Source && line.slope != equations::none;
  });
}

template <class Real>
bool FieldConditions<Real>::sharpens(const Field& field) const {
  return group_.balance.hasLine(field.conditioned, [](const Condition& line) {
    return line.kind == Kind::HeldValue || (line.kind == Kind::Flux && line.slope != equations::none);
  });
}

template <class Real>
void FieldConditions<Real>::enter(const InputInterval& interval, const ForcingTimes::Stretch& stretch) {
  interval_ = interval;
  stretch_ = stretch;
}

template <class Real>
std::shared_ptr<const Terms> FieldConditions<Real>::typicalTerms(int n) {
  const double begin = std::max(interval_.begin, stretch_.begin);
  const double end = std::min(interval_.end, stretch_.end);
  const double middle = std::isfinite(end) ? (begin + end) / 2 : begin;
  freezeAt(middle);
  return termsAt(n, middle);
}

template <class Real>
const MediumView& FieldConditions<Real>::freezeAt(double elapsed, bool withFlow) {
  frozenAt_ = elapsed;
  balance_.setMedium(viewOf(medium_, group_.grid, group_.balance, interval_.weightAt(elapsed), withFlow));
  balance_.checkPlaces({instantAt(elapsed), instantAt(elapsed)},
                       std::isfinite(interval_.end) || interval_.begin > 0);
  return balance_.geometry().medium();
}

// A medium between two time steps is a blend, which takes memory.
template <class Real>
void FieldConditions<Real>::release() {
  if (interval_.first == interval_.second) return;
  MediumView kept = balance_.geometry().medium();
  kept.velocity = {};
  kept.flows = {};
  kept.resistivity = {};
  balance_.setMedium(std::move(kept));
}

template <class Real>
Moment::Instant FieldConditions<Real>::instantAt(double elapsed) const {
  return {group_.balance.startTime + forcing_.within(stretch_, elapsed), interval_.weightAt(elapsed)};
}

template <class Real>
std::shared_ptr<const Terms> FieldConditions<Real>::termsAt(int n, double elapsed) {
  return balance_.termsAt(fields_[n], {instantAt(elapsed), instantAt(frozenAt_)});
}

template <class Real>
void FieldConditions<Real>::beginStep(int n, double elapsed, double length, bool isFresh, Buffer& values,
                                      ValueRange& range) {
  TermSummary summary = termsAt(n, elapsed + length)->summary;
  const std::shared_ptr<const Terms> terms = termsAt(n, elapsed);
  summary.merge(terms->summary);
  if (summary.hasHolds && (isFresh || changes())) {
    values = context_.device().duplicate(values);
    balance_.hold(*terms, values.as<Real>());
  }
  // Earlier conditions may have taken the field anywhere.
  if (changes() && !(summary.mayRise && summary.mayFall))
    range = medium_.rangeOf(values, infinity<double>, true);
  summary.addValue(range.low);
  summary.addValue(range.high);
  range.low = summary.mayFall ? -infinity<double> : summary.low;
  range.high = summary.mayRise ? infinity<double> : summary.high;
}

template <class Real>
double FieldConditions<Real>::scaleOf(int n, const ValueRange& initial) {
  // A field that decays is judged by its present size.
  if (decays(group_.fields[n])) return 0;
  TermSummary reach = hasTerms(group_.fields[n]) ? termsAt(n, frozenAt_)->summary : TermSummary();
  reach.addValue(initial.low);
  reach.addValue(initial.high);
  return reach.high - reach.low;
}

template <class Real>
FieldReport FieldConditions<Real>::report(int n, const Buffer& values, const Buffer& restored,
                                          double elapsed) {
  Balance::Solution solution{fields_[n], realArrayOf<Real>(values), termsAt(n, elapsed)};
  const double earlier = std::max(interval_.begin, stretch_.begin);
  if (changes() && solution.terms->summary.hasHolds && elapsed > earlier) {
    solution.lapse = (elapsed - earlier) / 16;
    solution.earlier = termsAt(n, elapsed - solution.lapse);
  }
  const Geometry& geometry = balance_.geometry();
  FieldReport report{geometry.totalOf(restored.as<Real>(), geometry.medium().links),
                     balance_.patchFluxes(solution), doubtsAbout(balance_, solution)};
  if (group_.grid.mesh && elapsed > 0 && solution.terms->summary.hasValues) {
    const ValueRange range = medium_.rangeOf(values, infinity<double>, true);
    if (std::string doubt = doubtAboutClipping(balance_, solution, range.low, range.high, report.fluxes);
        !doubt.empty())
      report.warnings.push_back(std::move(doubt));
  }
  return report;
}

template class FieldConditions<float>;
template class FieldConditions<double>;

}  // namespace kinema
