#include "filters/grid/fill_review.h"

#include <algorithm>
#include <cfloat>
#include <iomanip>
#include <optional>
#include <set>

#include "core/error.h"
#include "grid/fill_values.h"

namespace kinema {
namespace {

bool isUsualFillValue(double value) {
  const auto is = [&](double usual) { return isFillValue(value, usual); };
  if (std::abs(value) >= smallestFillValue) {
    value = std::abs(value);
    const double decade = std::pow(10, std::round(std::log10(value)));
    return is(decade) || is(0.999 * decade) || is(0.9999 * decade) || is(9.96921e36) || is(0x1p100) ||
           is(FLT_MAX) || is(DBL_MAX);
  }
  constexpr double usual[] = {-99,    -99.9,       -99.99, -999,   -999.9, -999.99, -9999, -9999.9,
                              -99999, -999999,     -32767, -32768, 9999,   9999.9,  99999, 999999,
                              32767,  -2147483647, -1e10,  1e10,   999,    65535,   -1e15, 1e15};
  return std::any_of(std::begin(usual), std::end(usual), is);
}

/// A column's lowest or highest value, and what the rest are like.
struct Extreme {
  double value;
  std::int64_t count = 0;
  double restLow = infinity<double>;
  double restHigh = -infinity<double>;

  double gap() const { return std::max(restLow - value, value - restHigh); }
  double restRange() const { return restHigh - restLow; }
  double restSize() const { return std::max(-restLow, restHigh); }
};

/// Whichever of the lowest and highest values lies further from the rest; none without two distinct values.
std::optional<Extreme> extremeOf(const std::vector<double>& values) {
  std::array ends{Extreme{infinity<double>}, Extreme{-infinity<double>}};
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    ends[0].value = std::min(ends[0].value, value);
    ends[1].value = std::max(ends[1].value, value);
  }
  if (!(ends[0].value < ends[1].value)) return std::nullopt;
  for (Extreme& end : ends) {
    for (const double value : values) {
      end.count += int(value == end.value);
      if (value == end.value || !std::isfinite(value)) continue;
      end.restLow = std::min(end.restLow, value);
      end.restHigh = std::max(end.restHigh, value);
    }
  }
  const auto rank = [](const Extreme& end) { return std::pair(end.gap(), std::abs(end.value)); };
  return rank(ends[0]) > rank(ends[1]) ? ends[0] : ends[1];
}

/// Whether the value has at most `digits` significant digits, as a typed number does. Unpacking a fill value
/// seldom gives so few.
bool isRound(double value, int digits) {
  if (value == 0) return true;
  const double shifted = value / std::pow(10, std::floor(std::log10(std::abs(value))) + 1 - digits);
  return std::abs(shifted - std::round(shifted)) < 2e-7 * std::abs(shifted);
}

/// A hot or a cold spot is a plateau far from the rest too, but it is a round number, and no usual fill
/// value.
bool looksLikeFill(const Extreme& end) {
  const bool isLowest = end.value < end.restLow;
  if (isUsualFillValue(end.value)) return isLowest == (end.value < 0) && end.gap() > end.restRange();
  return isLowest && !isRound(end.value, end.value < 0 ? 4 : 5) && end.count > 4 && end.restRange() > 0 &&
         end.gap() > 4 * end.restRange();
}

/// Packing turns a velocity's fill value into one that is several times any real speed, in every component.
bool standOutTogether(const SubsampledComponent& one, const Extreme& oneEnd, const SubsampledComponent& other,
                      const Extreme& otherEnd) {
  const double speed = std::max(oneEnd.restSize(), otherEnd.restSize());
  if (!one.isVelocity || !other.isVelocity || speed == 0 || oneEnd.count < 2 ||
      one.values.size() != other.values.size() ||
      std::min(std::abs(oneEnd.value), std::abs(otherEnd.value)) < 3 * speed) {
    return false;
  }
  if (oneEnd.value > 0 && isRound(oneEnd.value, 4)) return false;  // a jet
  std::int64_t together = 0;
  for (std::size_t n = 0; n < one.values.size(); ++n)
    together += int(one.values[n] == oneEnd.value && other.values[n] == otherEnd.value);
  return 2 * together > std::max(oneEnd.count, otherEnd.count);
}

/// Sets to NaN the samples at which `marks` is 1e20 or more, and returns whether those values look like data.
bool maskLargeValues(std::vector<SubsampledComponent>& columns, const SubsampledComponent& marks) {
  std::set<double> large;
  for (std::size_t n = 0; n < marks.values.size(); ++n) {
    if (!isMissing(marks.values[n], smallestFillValue) || std::isnan(marks.values[n])) continue;
    large.insert(marks.values[n]);
    for (SubsampledComponent& column : columns) {
      if (column.source.found.onCells == marks.source.found.onCells) column.values[n] = notANumber<double>;
    }
  }
  return !std::all_of(large.begin(), large.end(), isUsualFillValue);
}

}  // namespace

std::vector<std::string> reviewFillValues(std::vector<SubsampledComponent> columns, bool masksLargeValues) {
  std::vector<std::string> warnings;
  for (const SubsampledComponent& column : columns) {
    if (!masksLargeValues || !maskLargeValues(columns, column)) continue;
    warnings.push_back(
        concat("The array '", column.source.found.name(),
               "' has values of 1e20 or more that look like data, and they are taken for solids. "
               "If they are real, set MaskFillValues to 0."));
  }

  std::vector<std::optional<Extreme>> ends;
  ends.reserve(columns.size());
  for (const SubsampledComponent& column : columns) ends.push_back(extremeOf(column.values));
  std::set<std::string> arrays;
  std::set<std::string> values;
  bool areLarge = true;
  for (std::size_t n = 0; n < columns.size(); ++n) {
    const std::optional<Extreme>& end = ends[n];
    if (!end) continue;
    bool isFill = looksLikeFill(*end);
    for (std::size_t m = 0; m < columns.size(); ++m) {
      const std::optional<Extreme>& other = ends[m];
      isFill = isFill || (m != n && other && standOutTogether(columns[n], *end, columns[m], *other));
    }
    if (!isFill) continue;
    arrays.insert("'" + columns[n].source.found.name() + "'");
    values.insert(concat(std::setprecision(7), end->value));
    areLarge = areLarge && std::abs(end->value) >= smallestFillValue;
  }
  if (values.empty()) return warnings;
  const auto listed = [](const std::set<std::string>& items) {
    std::string list;
    for (const std::string& item : items) list += (list.empty() ? "" : " and ") + item;
    return list;
  };
  warnings.push_back(
      concat("In ", listed(arrays), ", ", listed(values),
             " stands far from every other value, as a mark for land or missing data does, and is "
             "taken for data. To make those samples solid, ",
             areLarge ? "set MaskFillValues to 1." : "add " + listed(values) + " to FillValues."));
  return warnings;
}

}  // namespace kinema
