#include "bvh_queries.h"
#include "core/algorithms/for_each_gpu.cuh"

namespace kinema::device {

KINEMA_REDUCE_ITEMS_ON_DEVICE(bench::CountOverlaps<BvhView>)
template bench::Overlaps reduceItems(Context&, std::int64_t,
                                     const bench::CountOverlaps<bench::SeparateArrays>&);

}  // namespace kinema::device
