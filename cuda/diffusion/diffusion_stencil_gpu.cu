#include "diffusion/diffusion_stencil.h"
#include "grid/kernels/columns_gpu.cuh"

namespace kinema::device {

template <class Real, Material Kind, bool IsStage>
struct Tuning<Diffuse<Real, Kind, IsStage>>
    : Tuned<sizeof(Real) == 4 && Kind != Material::Varying ? 8 : 4, 3> {};

template <class Real, bool IsStage>
inline constexpr bool holdsAColumn<Diffuse<Real, Material::Varying, IsStage>> = mostResidentThreads == 2048;

KINEMA_DIFFUSION_OPERATIONS(KINEMA_RUN_ON_DEVICE, float)
KINEMA_DIFFUSION_OPERATIONS(KINEMA_RUN_ON_DEVICE, double)

}  // namespace kinema::device
