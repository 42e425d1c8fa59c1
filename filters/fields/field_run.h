#pragma once

#include <memory>

#include "filters/fields/posed_conditions.h"
#include "transport/field_problem.h"

namespace kinema {

/// All that a filter's properties say about a run of fields.
struct FieldRequest {
  struct Array {
    FoundArray found;      ///< null for a field that Conditions makes; its association still counts
    int conditioned = -1;  ///< its index in the conditions, if they name it
    double diffusivity = 0;
    std::array<double, 6> boundaryValues{};
  };

  std::vector<Array> arrays;
  ConditionsRequest posed;
  FieldMethod method;
  FoundArray diffusivityFactor;
  bool usesDouble = false;
  int leastHalo = 0;
  std::function<std::size_t()> spareBytes;  ///< on the device, once it is chosen
};

/// `input` is open. Chooses the device for the job's size, and only then uploads.
std::unique_ptr<Run> startFieldRun(std::unique_ptr<FieldInput> input, FieldRequest request,
                                   const StartOnDevice& startOnDevice);

}  // namespace kinema
