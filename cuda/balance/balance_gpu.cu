#include "balance/doubt_kernels.h"
#include "balance/geometry_kernels.h"
#include "core/algorithms/for_each_gpu.cuh"

namespace kinema::device {

KINEMA_FOR_EACH_ON_DEVICE(ListFaces)
KINEMA_FOR_EACH_ON_DEVICE(FindCoordinates)
KINEMA_FOR_EACH_ON_DEVICE(ListInnerHolds)
KINEMA_FOR_EACH_ON_DEVICE(FindFaceFluxes)
KINEMA_FOR_EACH_ON_DEVICE(ChooseGains)
KINEMA_REDUCE_ITEMS_ON_DEVICE(SurveySources)
KINEMA_REDUCE_ITEMS_ON_DEVICE(SurveyHolds)
KINEMA_REDUCE_ITEMS_ON_DEVICE(SurveyHeldValues)
KINEMA_REDUCE_ITEMS_ON_DEVICE(SurveyFeeds)
KINEMA_REDUCE_ITEMS_ON_DEVICE(SurveyConductances)
KINEMA_REDUCE_ITEMS_ON_DEVICE(CollectFaceTerms)
KINEMA_REDUCE_ITEMS_ON_DEVICE(SumPatchFluxes)
KINEMA_REDUCE_ITEMS_ON_DEVICE(MeasureSteps)
KINEMA_REDUCE_ITEMS_ON_DEVICE(MeasureCapacityChange)
KINEMA_REDUCE_ITEMS_ON_DEVICE(MeasureSeeping)
KINEMA_REDUCE_ITEMS_ON_DEVICE(MeasureHeldSources)
KINEMA_REDUCE_ITEMS_ON_DEVICE(MeasureClipping)

// clang-format off
#define KINEMA_BALANCE_OPERATIONS(RUN, REDUCE, Real) \
  RUN(WriteHolds<Real>) RUN(AdmitInflow<Real>) RUN(StoreCoefficient<Real>) RUN(FindInnerFlux<Real>) \
  RUN(AddBoundaryFlux<Real>) RUN(AddFaceSlopes<Real>) REDUCE(IntegrateRows<Real>)
// clang-format on

KINEMA_BALANCE_OPERATIONS(KINEMA_FOR_EACH_ON_DEVICE, KINEMA_REDUCE_ITEMS_ON_DEVICE, float)
KINEMA_BALANCE_OPERATIONS(KINEMA_FOR_EACH_ON_DEVICE, KINEMA_REDUCE_ITEMS_ON_DEVICE, double)

}  // namespace kinema::device
