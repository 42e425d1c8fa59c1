#include "core/algorithms/for_each_gpu.cuh"
#include "particles/mesh/mesh_view.h"
#include "particles/stepped_domain.h"

namespace kinema::device {

KINEMA_STEPPED_DOMAIN_ON_DEVICE(MeshView<float>)
KINEMA_STEPPED_DOMAIN_ON_DEVICE(MeshView<double>)

}  // namespace kinema::device
