// The engine's Ranks, over VTK's global controller.
#pragma once

#include "core/ranks.h"

class vtkInformation;

namespace kinema {

/// All the processes of this server or MPI program.
Ranks& serverRanks();

/// The ranks that serve a pipeline request: all if it asks each for its own piece, else this rank alone.
Ranks& ranksOf(vtkInformation* request);

/// How many pieces a request splits the data into.
int piecesOf(vtkInformation* request);

}  // namespace kinema
