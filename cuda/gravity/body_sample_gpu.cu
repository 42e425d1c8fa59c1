#include "core/algorithms/for_each_gpu.cuh"
#include "gravity/body_sample.h"

namespace kinema::device {

template void forEachItem(std::int64_t, const SampleBodies&);

}  // namespace kinema::device
