// Which arrays hold the masses, the velocities and the radii, when the user has not said.
#pragma once

#include <string>

#include "filters/arrays/array_selection.h"

namespace kinema {

template <class Selection>
struct Guess {
  Selection selection;  ///< unset if no array suits
  std::string doubt{};  ///< a warning, if another array may be the right one
};

// These guess from the names of point arrays. A text array may be chosen, so that an error can name it.

Guess<ArraySelection> guessMass(vtkDataSet* data);
Guess<VectorSelection> guessVelocity(vtkDataSet* data);
Guess<ArraySelection> guessRadius(vtkDataSet* data);

}  // namespace kinema
