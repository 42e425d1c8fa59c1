#include "bvh_queries.h"
#include "core/algorithms/for_each_gpu.cuh"

namespace kinema::device {

template bench::Overlaps reduceItems(Context&, std::int64_t, const bench::CountOverlaps<BvhView>&);
template bench::Overlaps reduceItems(Context&, std::int64_t,
                                     const bench::CountOverlaps<bench::SeparateArrays>&);

}  // namespace kinema::device
