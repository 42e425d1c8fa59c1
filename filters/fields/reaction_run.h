#pragma once

#include "filters/fields/posed_conditions.h"
#include "reaction/reaction_problem.h"

namespace kinema {

/// All that a filter's properties say about a run of typed equations.
struct ReactionRequest {
  equations::Model model;
  ConditionsRequest posed;
  int mapsOfModel = 0;  ///< those of the conditions follow
  ReactionMethod method;
  std::vector<std::array<double, 6>> boundaryValues;
  int seed = 0;
  bool onCells = false;
  Precision precision = Precision::Auto;
  bool readsDouble = false;
  std::function<std::size_t()> spareBytes;  ///< on the device, once it is chosen
  std::string warning;                      ///< for every frame, if not empty
};

/// `input` is open. Chooses the device for the job's size, and only then uploads.
std::unique_ptr<Run> startReactionRun(std::unique_ptr<FieldInput> input, const ReactionRequest& request,
                                      const StartOnDevice& startOnDevice);

}  // namespace kinema
