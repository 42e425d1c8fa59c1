#include "particles/physics/stepped_physics.h"

namespace kinema {

template std::unique_ptr<ParticlePhysics> makePhysicsOn(Context&, SteppedDomain<GridView<float>>&,
                                                        const ParticleProblem&);
template std::unique_ptr<ParticlePhysics> makePhysicsOn(Context&, SteppedDomain<GridView<double>>&,
                                                        const ParticleProblem&);

}  // namespace kinema
