#pragma once

#include "grid/index_box.h"
#include "particles/output/particle_snapshot.h"

namespace kinema {

/// In host memory.
struct LyapunovField {
  Buffer exponents;
  Buffer flowMap;
  Buffer statuses;
  Buffer valid;  ///< a byte each
};

/// Collective. The FTLE field over `part` of a lattice of seeds. With one rank `part` is the whole lattice;
/// with several it is any box.
template <class Real>
LyapunovField lyapunovField(const ParticleSnapshot<Real>& now, const IndexBox& part);

}  // namespace kinema
