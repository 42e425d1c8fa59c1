#include "core/algorithms/for_each_gpu.cuh"
#include "particles/grid/grid_view.h"
#include "particles/stepped_domain.h"

namespace kinema::device {

KINEMA_STEPPED_DOMAIN_ON_DEVICE(GridView<float>)
KINEMA_STEPPED_DOMAIN_ON_DEVICE(GridView<double>)

}  // namespace kinema::device
