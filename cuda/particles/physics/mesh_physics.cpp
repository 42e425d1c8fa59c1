#include "particles/physics/stepped_physics.h"

namespace kinema {

template std::unique_ptr<ParticlePhysics> makePhysicsOn(Context&, SteppedDomain<MeshView<float>>&,
                                                        const ParticleProblem&);
template std::unique_ptr<ParticlePhysics> makePhysicsOn(Context&, SteppedDomain<MeshView<double>>&,
                                                        const ParticleProblem&);

}  // namespace kinema
