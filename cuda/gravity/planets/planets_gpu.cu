#include "core/algorithms/for_each_gpu.cuh"
#include "gravity/planets/planetary_frame.h"

namespace kinema::device {

KINEMA_FOR_EACH_ON_DEVICE(StepAsteroids<1>)
KINEMA_REDUCE_ITEMS_ON_DEVICE(SurveyOrbits)
KINEMA_REDUCE_ITEMS_ON_DEVICE(ExportPlanetaryFrame<float>)
KINEMA_REDUCE_ITEMS_ON_DEVICE(ExportPlanetaryFrame<double>)

}  // namespace kinema::device
