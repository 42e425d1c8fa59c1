// What a field's conditions add to the balance of each control volume, at one moment.
#pragma once

#include "conditions/condition_values.h"

namespace kinema {

// Lists are in the order of their samples. One that has an entry for each boundary face puts what a sample's
// faces add up to in the first of its entries, and the rest do nothing.

/// A sample takes in `gain` − `loss` times its value.
struct Feed {
  std::int64_t sample;
  double gain;
  double loss;
  double perContent;  ///< 1 over the sample's volume times its capacity
};

struct Hold {
  std::int64_t sample;
  double value;  ///< NaN if the entry does nothing
};

/// Fluid of a given value enters a cell, and would fill it `rate` times in a unit of time.
struct Inlet {
  std::int64_t sample;
  double rate;
  double value;
};

template <class Entry>
struct EntryList {
  const Entry* entries;
  std::int64_t count;

  /// The first entry of a sample, or null.
  KINEMA_HOST_DEVICE const Entry* find(std::int64_t sample) const {
    std::int64_t low = 0;
    for (std::int64_t high = count; low < high;) {
      const std::int64_t middle = (low + high) / 2;
      if (entries[middle].sample < sample) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < count && entries[low].sample == sample ? entries + low : nullptr;
  }
};

template <class Entry>
EntryList<Entry> listIn(const Buffer& entries) {
  return {entries.as<Entry>(), std::int64_t(entries.bytes() / sizeof(Entry))};
}

struct TermSummary {
  /// The range of the values that the field is held at or drawn toward, if there are any.
  bool hasValues;
  double low;
  double high;
  /// Whether anything may carry the field past that range.
  bool mayRise;
  bool mayFall;
  bool isFaulty;  ///< a term is not finite
  bool hasFeeds;
  bool hasHolds;
  bool hasInlets;
  /// The largest loss and the largest negated one, over a sample's content.
  double fastestLoss;
  double fastestGrowth;

  KINEMA_HOST_DEVICE void addValue(double value) {
    isFaulty |= !isFinite(value);
    low = hasValues ? smaller(low, value) : value;
    high = hasValues ? larger(high, value) : value;
    hasValues = true;
  }

  KINEMA_HOST_DEVICE void addExchange(double gain, double loss, double perContent) {
    isFaulty |= !isFinite(gain) || !isFinite(loss);
    if (loss > 0 && isFinite(gain / loss)) {
      addValue(gain / loss);
    } else {
      mayRise |= gain > 0 || loss < 0;
      mayFall |= gain < 0 || loss < 0;
    }
    fastestLoss = larger(fastestLoss, loss * perContent);
    fastestGrowth = larger(fastestGrowth, -loss * perContent);
  }

  KINEMA_HOST_DEVICE void merge(const TermSummary& other) {
    if (other.hasValues) {
      addValue(other.low);
      addValue(other.high);
    }
    mayRise |= other.mayRise;
    mayFall |= other.mayFall;
    isFaulty |= other.isFaulty;
    hasFeeds |= other.hasFeeds;
    hasHolds |= other.hasHolds;
    hasInlets |= other.hasInlets;
    fastestLoss = larger(fastestLoss, other.fastestLoss);
    fastestGrowth = larger(fastestGrowth, other.fastestGrowth);
  }
};

struct Terms {
  /// For each unit of volume.
  Coefficient gain{};
  Coefficient loss{};
  Buffer pointFeeds{};
  Buffer innerHolds{};
  Buffer innerLines{};  ///< for each of those, a Hold whose value is the number of its line

  ConditionValues::Rules faceRules{};
  Buffer faceFeeds{};
  Buffer faceHolds{};  ///< these win over innerHolds
  Buffer inlets{};

  // These are over all ranks.
  TermSummary sources{};  ///< of the sources that have a volume
  TermSummary summary{};  ///< of everything
  /// A bound on the rate at which the terms change any one sample, over its value.
  double stiffness = 0;

  std::array<Buffer, 2> feeds() const { return {pointFeeds, faceFeeds}; }
  /// In the order in which they apply.
  std::array<Buffer, 2> holds() const { return {innerHolds, faceHolds}; }
};

}  // namespace kinema
