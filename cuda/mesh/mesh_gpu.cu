#include "core/algorithms/for_each_gpu.cuh"
#include "mesh/boundary_faces.h"
#include "mesh/cell_values.h"
#include "mesh/linking.h"
#include "mesh/splitting.h"
#include "mesh/welding.h"

namespace kinema::device {

#define KINEMA_INSTANTIATE_FOR(Real)                       \
  KINEMA_FOR_EACH_ON_DEVICE(MarkUsedPoints<Real>)          \
  KINEMA_FOR_EACH_ON_DEVICE(BoxPoints<Real>)               \
  KINEMA_FOR_EACH_ON_DEVICE(MarkVertices<Real>)            \
  KINEMA_FOR_EACH_ON_DEVICE(BoxCells<Real>)                \
  KINEMA_FOR_EACH_ON_DEVICE(GatherItems<Vec4<Real>>)       \
  KINEMA_FOR_EACH_ON_DEVICE(FillCentres<Real, Real>)       \
  KINEMA_FOR_EACH_ON_DEVICE(FillCentres<Real, Vec4<Real>>) \
  KINEMA_FOR_EACH_ON_DEVICE(OrientSimplices<Real>)         \
  KINEMA_FOR_EACH_ON_DEVICE(BoxLeaves<Real>)               \
  KINEMA_FOR_EACH_ON_DEVICE(PlaceFaces<Real>)              \
  KINEMA_FOR_EACH_ON_DEVICE(FindExposedFaces<Real>)        \
  KINEMA_FOR_EACH_ON_DEVICE(MeasureBends<Real>)            \
  KINEMA_FOR_EACH_ON_DEVICE(NameFaces<Real>)               \
  KINEMA_FOR_EACH_ON_DEVICE(WeighCells<Real>)
KINEMA_INSTANTIATE_FOR(float)
KINEMA_INSTANTIATE_FOR(double)

KINEMA_FOR_EACH_ON_DEVICE(NumberVertices)
KINEMA_FOR_EACH_ON_DEVICE(CountSimplices)
KINEMA_FOR_EACH_ON_DEVICE(SplitCells)
KINEMA_FOR_EACH_ON_DEVICE(CutBadLinks)
KINEMA_FOR_EACH_ON_DEVICE(CountOpenFaces)
KINEMA_FOR_EACH_ON_DEVICE(KeyFaces)
KINEMA_FOR_EACH_ON_DEVICE(MatchFaces)
KINEMA_FOR_EACH_ON_DEVICE(ListBoundaryFaces)
KINEMA_REDUCE_ITEMS_ON_DEVICE(CountFlatCells)
KINEMA_FOR_EACH_ON_DEVICE(CountIncidences<NodesOfFace>)
KINEMA_FOR_EACH_ON_DEVICE(ListIncidences<NodesOfFace>)
KINEMA_FOR_EACH_ON_DEVICE(CountIncidences<VerticesOfCell>)
KINEMA_FOR_EACH_ON_DEVICE(ListIncidences<VerticesOfCell>)
KINEMA_FOR_EACH_ON_DEVICE(FindListStarts)

}  // namespace kinema::device
