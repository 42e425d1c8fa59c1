#pragma once

#include <algorithm>

#include "balance/grid_geometry.h"
#include "equations/conditions.h"

namespace kinema {

/// What is needed, beside a grid and its medium, to pose the balance of its fields.
struct BalanceSetup {
  equations::Conditions conditions{};
  GridPlacement placement{};
  double capacity = 1;
  double startTime = 0;
  /// Among the medium's maps: the first of the arrays that the conditions read, and the capacity's or -1.
  int firstMap = 0;
  int capacityMap = -1;
  bool keepsFacesApart = false;  ///< on a mesh: see MeshMaterial

  /// Gives a field the values of Fixed Value faces, from XMin to ZMax, as lines before any that were typed.
  /// `field` is -1 for one that the text does not name. Returns its index.
  int addField(int field, const std::string& name,
               const std::array<std::optional<double>, gridPatchCount>& fixed);
  /// The same for the grid's own Fixed Value faces.
  int addField(int field, const std::string& name, const Grid& grid, const FaceValues<double>& values);

  /// Whether any of a field's lines is one that `accept` takes.
  template <class Accept>
  bool hasLine(int field, const Accept& accept) const {
    return std::any_of(conditions.lines.begin(), conditions.lines.end(),
                       [&](const equations::Condition& line) { return line.field == field && accept(line); });
  }
};

/// A bit for each patch, and then for the faces of solids, that a line could match if nothing flowed.
unsigned patchesOfLines(const equations::Conditions& conditions, std::optional<int> field = std::nullopt);

/// What a listed boundary face takes, and what one field's terms add to that.
inline constexpr double bytesPerFace = 48;
inline constexpr double termBytesPerFace = 96;

/// About the most that a setup's terms hold. The medium has `versions` copies of each array that it reads.
double termBytes(const Grid& grid, const BalanceSetup& setup, std::size_t valueBytes, int versions);

/// Collective. Checks the arrays that the setup reads, in the interval that the medium has entered.
template <class Real>
void checkMaps(const Medium<Real>& medium, const BalanceSetup& setup, const FillValues& fills);

/// Collective. Throws Error if an array that an initial value reads has a fill value in the fluid.
template <class Real>
void checkStartingArrays(const Medium<Real>& medium, const equations::Conditions& conditions,
                         const std::vector<Buffer>& arrays, const FillValues& fills) {
  for (std::size_t n = 0; n < arrays.size(); ++n) {
    if (arrays[n]) medium.refuseFillValues(arrays[n], conditions.inputs[n].name, fills);
  }
}

/// Collective. `weight` is that of the interval's later time step.
template <class Real>
MediumView viewOf(Medium<Real>& medium, const Grid& grid, const BalanceSetup& setup, double weight,
                  bool withFlow = true);

}  // namespace kinema
