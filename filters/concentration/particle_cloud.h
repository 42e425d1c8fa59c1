// Reads the particles that count from any dataset.
#pragma once

#include "concentration/bins.h"

class vtkDataObject;

namespace kinema {

struct ChosenParticles {
  Cloud cloud;  ///< on the host
  std::string warning;
};

/// Collective. Gives each particle with one of these statuses to one rank. `piece` may be empty on every
/// rank. Throws Error if a position or a weight of such a particle is not finite.
ChosenParticles chooseParticles(Ranks& ranks, vtkDataObject* piece, const std::vector<int>& statuses);

}  // namespace kinema
