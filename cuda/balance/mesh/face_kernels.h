#pragma once

#include "balance/volume_view.h"
#include "conditions/site_kernels.h"
#include "equations/conditions.h"

namespace kinema {

/// All that is known of a face of a mesh's boundary without the flow.
struct StillFace {
  OuterFace face;
  std::int64_t flow;  ///< its place among the flows; -1 on a solid
  std::uint32_t places;
  /// In the input's coordinates: where a value is found, and where a place is tested.
  Vec3d foot;
  Vec3d middle;
};

struct ListMeshFaces {
  const StillFace* still;
  RealArray flows;
  double unitVolume;
  OuterFace* faces;
  std::int64_t* samples;
  std::uint32_t* places;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    using namespace equations;
    OuterFace face = still[n].face;
    if (still[n].flow >= 0 && flows.values != nullptr) face.inflow = -unitVolume * flows[still[n].flow];
    faces[n] = face;
    samples[n] = face.sample;
    places[n] = still[n].places | 1U << (face.inflow > 0 ? inflow : face.inflow < 0 ? outflow : walls);
  }
};

enum class FaceSpot { Foot, Middle, Centre };

struct FindFaceCoordinates {
  const StillFace* faces;
  const Vec3d* centres;  ///< of the samples
  FaceSpot spot;
  int axis;
  double* values;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const {
    const StillFace& face = faces[n];
    values[n] = (spot == FaceSpot::Foot     ? face.foot
                 : spot == FaceSpot::Middle ? face.middle
                                            : centres[face.face.sample])[axis];
  }
};

}  // namespace kinema
