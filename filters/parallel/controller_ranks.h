// The engine's Ranks, over VTK's global controller.
#pragma once

#include "core/ranks.h"

class vtkInformation;

namespace kinema {

/// All the processes of this server or MPI program.
Ranks& serverRanks();

/// Those that share a pipeline request: all, if it asks each for its own piece, and else this one alone.
Ranks& ranksOf(vtkInformation* request);

/// How many pieces a request splits the data into.
int piecesOf(vtkInformation* request);

}  // namespace kinema
