// Reads a dataset's points as bodies.
#pragma once

#include <string>
#include <vector>

#include "filters/arrays/array_selection.h"
#include "gravity/bodies.h"
#include "gravity/nbody_settings.h"

class vtkAbstractArray;

namespace kinema {

struct BodySelections {
  ArraySelection mass;
  VectorSelection velocity;
  ArraySelection softening;
  ArraySelection radius;
};

struct BodyArrays {
  /// A chosen array that does not hold numbers, as a reader makes of a column with one "NA".
  struct Text {
    vtkAbstractArray* array = nullptr;
    const char* property = "";
  };

  FoundArray mass;  ///< none gives each body a mass of 1
  VectorSource velocity;
  FoundArray softening{};
  FoundArray radius{};
  Text text{};  ///< if set, the arrays above are not looked for
  /// Warnings about the automatic choices.
  std::vector<std::string> warnings{};
  /// The axis for which the automatic choice of velocity components found no array, or -1.
  int axisAtRest = -1;
};

/// Automatic selections are made from `arraysOfAllRanks`, which has every rank's arrays. Throws Error for a
/// bad choice.
BodyArrays findBodyArrays(vtkDataSet* data, vtkDataSet* arraysOfAllRanks, BodySelections chosen);

/// Collective. Throws an Error that names the first value that is not a finite number, or the first negative
/// mass or length, counting through the ranks in order.
Bodies readBodies(Ranks& ranks, vtkDataSet* data, const BodyArrays& arrays);

/// The masses that readBodies would give, but with 1 for each that it would refuse.
std::vector<double> usableMasses(vtkDataSet* data, const BodyArrays& arrays);

/// Collective. The warnings about arrays that may have been wrongly taken or left out.
std::vector<std::string> arrayChoiceWarnings(Ranks& ranks, const Bodies& bodies, const BodyArrays& arrays);

/// Collective. Warnings about settings that suit these bodies badly.
std::vector<std::string> settingWarnings(Ranks& ranks, const Bodies& bodies, const NBodySettings& settings);

}  // namespace kinema
