#include "filters/grid/unit_review.h"

#include <algorithm>
#include <iomanip>

#include "core/error.h"
#include "filters/arrays/field_data.h"
#include "vtksys/SystemTools.hxx"

namespace kinema {
namespace {

/// A unit's length and time. Each is 0 if the unit's text does not name one.
struct Unit {
  double metres = 0;
  double seconds = 0;
};

Unit unitIn(const std::string& text) {
  struct Word {
    const char* spellings;
    Unit unit;
  };
  constexpr double day = 86400;
  constexpr Word words[] = {{" m meter metre ", {1, 0}},
                            {" cm centimeter centimetre ", {0.01, 0}},
                            {" mm millimeter millimetre ", {0.001, 0}},
                            {" km kilometer kilometre ", {1000, 0}},
                            {" knot kt kts kn ", {1852, 3600}},
                            {" millisecond ", {0, 0.001}},
                            {" s sec second ", {0, 1}},
                            {" min minute ", {0, 60}},
                            {" h hr hrs hour ", {0, 3600}},
                            {" d day ", {0, day}},
                            {" month ", {0, 30 * day}},
                            {" yr yrs year ", {0, 365 * day}}};
  std::string letters = vtksys::SystemTools::LowerCase(text.substr(0, text.find(" since")));
  // Before an exponent, "ms" is metres and seconds.
  for (const char* joined : {"ms-1", "ms^-1", "ms**-1"})
    vtksys::SystemTools::ReplaceString(letters, joined, "m s");
  std::replace_if(
      letters.begin(), letters.end(), [](char c) { return c < 'a' || c > 'z'; }, ' ');
  Unit found;
  std::istringstream stream(letters);
  for (std::string word; stream >> word;) {
    if (word.size() > 3 && word.back() == 's') word.pop_back();
    for (const auto& [spellings, unit] : words) {
      if (std::string_view(spellings).find(" " + word + " ") == std::string_view::npos) continue;
      found = {std::max(found.metres, unit.metres), std::max(found.seconds, unit.seconds)};
    }
  }
  return found;
}

bool nameHas(const std::string& name, std::initializer_list<const char*> parts) {
  const std::string lower = vtksys::SystemTools::LowerCase(name);
  return std::any_of(parts.begin(), parts.end(),
                     [&](const char* part) { return lower.find(part) != std::string::npos; });
}

bool differ(double one, double other) {
  return std::abs(one / other - 1) > 0.05;
}

class UnitReview {
public:
  UnitReview(vtkDataObject* grid, const DomainExtent& extent, const GridOptions& options,
             const std::vector<SubsampledComponent>& columns, const UnitClues& clues)
      : grid_(grid), options_(options), clues_(clues), bounds_(extent.bounds), spacing_(extent.spacing) {
    double sum = 0;
    double count = 0;
    for (const SubsampledComponent& column : columns) {
      if (!column.isVelocity) continue;
      if (name_.empty()) name_ = column.source.found.name();
      for (const double value : column.values) {
        if (!std::isnormal(value)) continue;
        sum += std::abs(value);
        ++count;
      }
    }
    speed_ = count > 0 ? sum / count : 0;
    unitText_ = fieldText(grid, (name_ + "_units").c_str());
    unit_ = unitIn(unitText_);
    if (unit_.metres == 0 || unit_.seconds == 0) unit_ = {};
  }

  std::string ofTime() const {
    if (clues_.timeStep == 0 || options_.timeScale != 1) return "";
    const std::string text = clues_.timesAreTheFiles ? fieldText(grid_, "time_units") : "";
    const double seconds = unit_.seconds > 0                               ? unit_.seconds
                           : options_.isLongitudeLatitude || isInDegrees() ? 1
                                                                           : 0;
    if (const double scale = unitIn(text).seconds / seconds; std::isnormal(scale)) {
      if (!differ(scale, 1)) return "";
      return concat(std::setprecision(9), "The input's times are in '", text, "', and the velocity '", name_,
                    "' is ", unit_.seconds > 0 ? "in '" + unitText_ + "'" : "taken to be in m/s",
                    ". Set TimeScale to ", scale,
                    ", or put Temporal Shift Scale after the reader with that Scale.");
    }
    if (!options_.isLongitudeLatitude || speed_ == 0 || samplesPerTimeStep() > 1e-3) return "";
    return concat(
        "The input's time steps are ", clues_.timeStep,
        " apart. Taken as seconds, that leaves the flow no time to move. Set TimeScale to the seconds in "
        "one unit of the input's time, such as 86400 for days, or for one file a day.");
  }

  std::string ofLength() const {
    if (options_.isLongitudeLatitude) {
      if (nameHas(clues_.axisNames[0], {"lat"}) && nameHas(clues_.axisNames[1], {"lon"}))
        return concat(
            "The file has latitude along X and longitude along Y, and they are taken the other way round. ",
            howToSwapAxes);
      return ofAxisUnit("metres", 1);
    }
    if (options_.lengthScale != 1) return "";
    if (isInDegrees()) {
      return concat("X and Y look like degrees, and are taken for lengths in the units of the velocity '",
                    name_, "'. Set Coordinates to Longitude Latitude.");
    }
    for (const std::string& axis : {clues_.axisNames[0], std::string("x"), std::string("X")}) {
      const std::string text = fieldText(grid_, (axis + "_units").c_str());
      if (const double metres = unitIn(text).metres; metres > 0) return ofAxisUnit("'" + text + "'", metres);
    }
    constexpr double kmRoundTheEarth = 40075;
    const bool mayBeKm =
        std::max({-bounds_[0][0], bounds_[0][1], -bounds_[1][0], bounds_[1][1]}) < kmRoundTheEarth;
    if (unit_.metres == 0 || !mayBeKm || samplesPerTimeStep() < 200) return "";
    return concat(std::fixed, std::setprecision(0), "The velocity '", name_, "' is in '", unitText_,
                  "'. If the axes had the same unit of length, the flow would cross ", samplesPerTimeStep(),
                  " samples between two time steps. If they are in km, set LengthScale to ",
                  1000 / unit_.metres, "; if they are degrees, set Coordinates to Longitude Latitude.");
  }

private:
  double samplesPerTimeStep() const {
    return spacing_ > 0 ? speed_ * options_.velocityScale() * clues_.timeStep / spacing_ : 0;
  }

  std::string ofAxisUnit(const std::string& text, double metres) const {
    if (unit_.metres == 0 || options_.lengthScale != 1 || !differ(metres, unit_.metres)) return "";
    return concat("The velocity '", name_, "' is in '", unitText_, "', and lengths are in ", text,
                  ". Set LengthScale to ", metres / unit_.metres, ".");
  }

  bool isInDegrees() const { return looksLikeDegrees(bounds_, clues_.axisNames, name_); }

  vtkDataObject* grid_;
  const GridOptions& options_;
  const UnitClues& clues_;
  const std::array<std::array<double, 2>, 3> bounds_;
  std::string name_;
  std::string unitText_;
  Unit unit_;
  double speed_ = 0;  ///< of a typical component
  const double spacing_;
};

}  // namespace

const char* const howToSwapAxes =
    "Exchange them with Transform (Scale 1, -1, 1 and Rotate 0, 0, 90), and then apply Resample To Image, "
    "with "
    "Sampling Dimensions of 1 along Z if the grid is flat.";

bool looksLikeDegrees(const std::array<std::array<double, 2>, 3>& bounds,
                      const std::array<std::string, 2>& axisNames, const std::string& array) {
  const auto [x, y, z] = bounds;
  if (x[0] < -361 || x[1] > 721 || x[1] - x[0] > 365 || std::max(-y[0], y[1]) > 365 || y[0] == y[1])
    return false;
  if (!axisNames[0].empty()) {
    const std::string both = axisNames[0] + " " + axisNames[1];
    if (nameHas(both, {"lon"}) && nameHas(both, {"lat"})) return true;
  }
  const bool isGlobal = x[1] - x[0] >= 350 && y[0] <= -60 && y[1] >= 60;
  return std::max(-y[0], y[1]) <= 91 &&
         (isGlobal || nameHas(array, {"eastward", "northward", "zonal", "meridional"}));
}

DomainExtent extentOf(const GridShape& shape, const GridOptions& options) {
  DomainExtent extent{shape.bounds(), 0};
  for (const Axis& axis : GridLayout(shape, false, options).grid.axes) {
    if (axis.size > 1) extent.spacing = std::max(extent.spacing, axis.unitLength);
  }
  return extent;
}

std::vector<std::string> reviewUnits(vtkDataObject* grid, const DomainExtent& extent,
                                     const GridOptions& options,
                                     const std::vector<SubsampledComponent>& columns,
                                     const UnitClues& clues) {
  if (columns.empty() || !columns.front().isVelocity) return {};
  const UnitReview review(grid, extent, options, columns, clues);
  std::vector<std::string> warnings{review.ofTime(), review.ofLength()};
  warnings.erase(std::remove(warnings.begin(), warnings.end(), ""), warnings.end());
  return warnings;
}

}  // namespace kinema
