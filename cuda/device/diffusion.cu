#include "device/grid_driver.cuh"
#include "math/diffusion_stencil.h"

namespace kinema::device {

template <class Real, Material Kind, bool IsStage>
struct Tuning<Diffuse<Real, Kind, IsStage>>
    : Tuned<sizeof(Real) == 4 && Kind != Material::Varying ? 8 : 4, 3> {};

KINEMA_DIFFUSION_OPERATIONS(KINEMA_RUN_ON_DEVICE, float)
KINEMA_DIFFUSION_OPERATIONS(KINEMA_RUN_ON_DEVICE, double)

}  // namespace kinema::device
