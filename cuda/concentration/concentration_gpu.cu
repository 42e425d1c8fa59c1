#include "concentration/grid_placement.h"
#include "concentration/line_placement.h"
#include "concentration/mesh_placement.h"
#include "concentration/mesh_sizes.h"
#include "concentration/tally_passes.h"
#include "core/algorithms/for_each_gpu.cuh"

namespace kinema::device {

KINEMA_FOR_EACH_ON_DEVICE(PlaceInGrid)
KINEMA_FOR_EACH_ON_DEVICE(PlaceOnLines)
KINEMA_FOR_EACH_ON_DEVICE(KeyPlaces)
KINEMA_FOR_EACH_ON_DEVICE(WalkToPlaces)
KINEMA_FOR_EACH_ON_DEVICE(SearchForPlaces)
KINEMA_FOR_EACH_ON_DEVICE(MeasureCells)
KINEMA_REDUCE_ITEMS_ON_DEVICE(KeyByCell)
KINEMA_FOR_EACH_ON_DEVICE(MarkRunEnds)
KINEMA_FOR_EACH_ON_DEVICE(ListRunEnds)
KINEMA_FOR_EACH_ON_DEVICE(FillItems<FixedSum>)
KINEMA_FOR_EACH_ON_DEVICE(FindLargestWeights)
KINEMA_FOR_EACH_ON_DEVICE(AddWeights)
KINEMA_REDUCE_ITEMS_ON_DEVICE(WriteCells)

}  // namespace kinema::device
