#pragma once

#include "grid/index_box.h"
#include "particles/output/particle_snapshot.h"
#include "particles/output/stretching.h"

namespace kinema {

/// Collective. The FTLE field over `part` of the lattice of seeds of a grid's domain. With one rank `part` is
/// the whole lattice; with several it is any box.
template <class Real>
LyapunovField lyapunovField(const ParticleSnapshot& now, const IndexBox& part);

}  // namespace kinema
