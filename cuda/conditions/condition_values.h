#pragma once

#include "conditions/sites.h"
#include "equations/conditions.h"

namespace kinema {

/// When conditions are evaluated. Over a step the places are frozen, while the values change.
struct Moment {
  struct Instant {
    double time = 0;
    double weight = 0;  ///< of the input's later time step
  };

  Instant values;
  Instant places;
};

/// The values of a text's lines at one moment, combined as the manual says: the later line wins on a face or
/// a sample, and sources add up. It knows no geometry.
class ConditionValues {
public:
  /// What enters is `gain` − `loss` times the field.
  struct Exchange {
    Coefficient gain;
    Coefficient loss;
  };
  /// `line` is 0 where no line applies. Otherwise it is the winning line's place in the text, from 1, and is
  /// negated for a flux. A held value is in `gain`.
  struct Rules : Exchange {
    Coefficient line;
  };

  /// `arrays` has two entries for each of the text's inputs: its values at the earlier and the later time
  /// step. The field is evolved as its difference from `offset`.
  ConditionValues(Context& context, const equations::Conditions& conditions, std::vector<RealArray> arrays,
                  const Moment& moment, double offset = 0);

  Exchange sources(int field, const Sites& samples);
  /// The lines that come `on` faces, or those that hold a value `in` a region.
  Rules rules(int field, equations::Extent extent, const Sites& sites);
  Exchange valueOf(const equations::Condition& line, const Sites& sites);
  Coefficient initialValue(int field, const Sites& samples);

  // These two are collective.
  bool matches(const equations::Condition& line, const Sites& sites);
  /// Throws an Error if the line is not finite somewhere in its place, or over `largest` in magnitude.
  void requireFinite(const equations::Condition& line, const Sites& sites, double largest);

private:
  using Id = equations::Id;

  equations::Translator translatorAt(const Moment::Instant& instant, int firstCoordinate);
  Id gainOf(const equations::Condition& line);
  Id lossOf(const equations::Condition& line);
  /// `yes` in the line's place, and `no` elsewhere.
  Id inPlace(const equations::Condition& line, Id yes, Id no);

  Context& context_;
  const equations::Conditions& conditions_;
  const std::vector<RealArray> arrays_;
  const double time_;
  const double offset_;
  equations::Graph graph_;
  equations::Translator values_;
  equations::Translator places_;
};

}  // namespace kinema
