#include "bvh_queries.h"
#include "device/item_sweeps.cuh"

namespace kinema::device {

template bench::Overlaps reduceItems(Context&, std::int64_t, const bench::CountOverlaps<BvhView>&);
template bench::Overlaps reduceItems(Context&, std::int64_t,
                                     const bench::CountOverlaps<bench::SeparateArrays>&);

}  // namespace kinema::device
