#pragma once

#include "particles/output/particle_snapshot.h"

namespace kinema {

/// In host memory.
struct LyapunovField {
  Buffer exponents;
  Buffer flowMap;
  Buffer statuses;
  Buffer valid;  ///< a byte each
};

/// Collective. For particles from a lattice of seeds. `part` is all of the lattice on one rank, and any box
/// on several.
template <class Real>
LyapunovField lyapunovField(const ParticleSnapshot<Real>& now, const IndexBox& part);

}  // namespace kinema
