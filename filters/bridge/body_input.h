// Reads a dataset's points as bodies.
#pragma once

#include "bridge/array_selection.h"
#include "solvers/bodies.h"

namespace kinema {

/// The point array that has this lower-case name in any letter case; none if there is none.
FoundArray findPointArrayNamed(vtkDataSet* data, const std::string& lowerCaseName);

struct BodyArrays {
  FoundArray mass;  ///< none gives each body a mass of 1
  VectorSource velocity;
};

/// An automatic selection takes the array of `outline` that is named "mass" or "velocity". Throws Error for
/// a bad choice.
BodyArrays findBodyArrays(vtkDataSet* data, vtkDataSet* outline, ArraySelection mass,
                          VectorSelection velocity);

/// Collective. Throws an Error that names the first value that is not finite, or the first negative mass,
/// counting through the ranks in order.
Bodies readBodies(Ranks& ranks, vtkDataSet* data, const BodyArrays& arrays);

}  // namespace kinema
