#pragma once

#include "balance/balance.h"
#include "transport/field_problem.h"

namespace kinema {

/// A group's conditions over a run: their terms at any time, and what they imply for a step. Fields are
/// numbered as in the group.
template <class Real>
class FieldConditions {
public:
  /// All three must outlive this.
  FieldConditions(Context& context, const FieldGroup& group, Medium<Real>& medium,
                  const ForcingTimes& forcing);

  Balance& balance() { return balance_; }
  const Balance& balance() const { return balance_; }
  const Balance::Field& fieldOf(int n) const { return fields_[n]; }
  void setOffset(int n, double offset) { fields_[n].offset = offset; }

  /// Whether the passes need terms. A grid's Fixed Value faces alone do not.
  bool hasTerms(const Field& field) const;
  /// Whether it has conditions, or a capacity that varies.
  bool hasLines(const Field& field) const;
  /// Whether the field has a source or a flux.
  bool feeds(const Field& field) const;
  /// Whether its lines may give other values at another time.
  bool variesInTime(const Field& field) const;
  /// Whether it has a source that depends on it.
  bool decays(const Field& field) const;
  /// Whether it is held at values, beside which advection makes it steep.
  bool sharpens(const Field& field) const;

  /// Call once the medium has entered the interval.
  void enter(const InputInterval& interval, const ForcingTimes::Stretch& stretch);
  /// The terms in the middle of the stretch.
  std::shared_ptr<const Terms> typicalTerms(int n);

  /// Fixes the medium and the conditions' places at a time, until `release`.
  const MediumView& freezeAt(double elapsed, bool withFlow = true);
  void release();
  std::shared_ptr<const Terms> termsAt(int n, double elapsed);

  /// Gives `values` the held values if they may lack them, and widens `range` to all that the step may reach.
  void beginStep(int n, double elapsed, double length, bool isFresh, Buffer& values, ValueRange& range);
  /// The range of values that errors are compared with.
  double scaleOf(int n, const ValueRange& initial);

  FieldReport report(int n, const Buffer& values, const Buffer& restored, double elapsed);

private:
  BalanceSetup setupOfAllFields();
  Moment::Instant instantAt(double elapsed) const;
  bool changes() const {
    return !forcing_.isSteady() || interval_.first != interval_.second || interval_.begin > 0;
  }

  Context& context_;
  const FieldGroup& group_;
  Medium<Real>& medium_;
  const ForcingTimes& forcing_;
  std::vector<Balance::Field> fields_;
  Balance balance_;
  InputInterval interval_;
  ForcingTimes::Stretch stretch_{};
  double frozenAt_ = 0;
};

}  // namespace kinema
