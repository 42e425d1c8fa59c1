// Which arrays hold the masses and the velocities, when the user has not said.
#pragma once

#include <string>

#include "filters/arrays/array_selection.h"

namespace kinema {

template <class Selection>
struct Guess {
  Selection selection;  ///< unset if no array suits
  std::string doubt{};  ///< a warning, if another array may be the right one
};

// Both guess from the names of point arrays. A text array may be chosen, so that an error can name it.

Guess<ArraySelection> guessMass(vtkDataSet* data);
Guess<VectorSelection> guessVelocity(vtkDataSet* data);

}  // namespace kinema
