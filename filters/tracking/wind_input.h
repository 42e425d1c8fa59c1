// The wind is a flow like any other, which every rank holds whole.
#pragma once

#include "filters/mesh/mesh_arrays.h"
#include "filters/particles/flow_input.h"
#include "filters/pipeline/grid_series.h"

namespace kinema {

/// Opens the series of a grid, given that grid at the start and what to read of it.
using OpenGridSeries = std::function<std::unique_ptr<GridSeries>(vtkDataObject*, const MediumSelection&)>;

/// Collective. Its messages name WindVelocity where the flow's would name Velocity.
std::unique_ptr<FlowInput> openWind(InputSeries& input, const MeshSelection& selection,
                                    const RunSettings& settings, BeyondData beyondData,
                                    const MediumSeries::OriginOf& originOf, const OpenGridSeries& openGrid);

/// Throws Error if a wind has none of the run's places or times. Returns a warning for each that it has only
/// some of. `times` are the wind's.
std::vector<std::string> reviewCoverage(const FlowInput& wind, const std::vector<double>& times,
                                        const FlowInput& flow, const RunSettings& settings,
                                        BeyondData beyondData);

/// A warning if two files count time from other dates or in other units; else empty.
std::string reviewClocks(vtkDataObject* wind, vtkDataObject* flow);

/// A message about a flow, as one about the wind.
std::string aboutWind(const std::string& message);

}  // namespace kinema
