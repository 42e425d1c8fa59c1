#include "device/item_sweeps.cuh"
#include "math/body_sample.h"

namespace kinema::device {

template void forEachItem(std::int64_t, const SampleBodies&);

}  // namespace kinema::device
