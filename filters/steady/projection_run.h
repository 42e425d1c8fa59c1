// RemoveDivergence's solve, on a grid and on a mesh.
#pragma once

#include "filters/fields/grid_fields.h"
#include "filters/fields/mesh_fields.h"
#include "filters/steady/steady_run.h"
#include "volumes/face_flows.h"

namespace kinema {

struct ProjectionRequest {
  /// Among FieldInput::arrays, and all of one association.
  VectorSource velocity;
  OpeningRules openings;
  GridOptions options;
  double tolerance = 0;
  bool usesDouble = false;
};

struct ProjectionPlan {
  MemoryNeed need;
  std::function<SolveReport(Context& context, Frame& frame, const ShownInput& output)> solve;
};

///@{
/// `input` is open, and must outlive the plan. Throws Error if the velocity lacks a component that it needs.
ProjectionPlan planProjection(GridFields& input, const ProjectionRequest& request);
ProjectionPlan planProjection(MeshFields& input, const ProjectionRequest& request);
///@}

}  // namespace kinema
