#include "diffusion/diffusion_stencil.h"
#include "grid/kernels/columns_gpu.cuh"

namespace kinema::device {

template <class Real, Material Kind, bool IsStage, bool HasSources>
struct Tuning<Diffuse<Real, Kind, IsStage, HasSources>>
    : Tuned<sizeof(Real) == 4 && Kind != Material::Varying ? 8 : 4, 3> {};

template <class Real, bool IsStage, bool HasSources>
inline constexpr bool holdsAColumn<Diffuse<Real, Material::Varying, IsStage, HasSources>> =
    mostResidentThreads == 2048;

KINEMA_DIFFUSION_OPERATIONS(KINEMA_RUN_ON_DEVICE, float)
KINEMA_DIFFUSION_OPERATIONS(KINEMA_RUN_ON_DEVICE, double)
KINEMA_DIFFUSION_WITH_SOURCES(KINEMA_RUN_ON_DEVICE, float)
KINEMA_DIFFUSION_WITH_SOURCES(KINEMA_RUN_ON_DEVICE, double)

}  // namespace kinema::device
