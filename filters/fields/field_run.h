#pragma once

#include <memory>

#include "filters/pipeline/grid_series.h"
#include "transport/field_problem.h"

namespace kinema {

/// All that a filter's properties say about a run of fields.
struct FieldRequest {
  struct Array {
    FoundArray found;
    double diffusivity = 0;
    std::array<double, 6> boundaryValues{};
  };

  std::vector<Array> arrays;
  GridOptions options;
  FieldMethod method;
  FoundArray diffusivityFactor;
  bool usesDouble = false;
  int leastHalo = 0;
};

/// Chooses the device for the job's size, and only then uploads.
std::unique_ptr<Run> startFieldRun(std::unique_ptr<GridSeries> series, const FieldRequest& request,
                                   const StartOnDevice& startOnDevice);

}  // namespace kinema
