#pragma once

#include <optional>

#include "advection/advector.h"
#include "balance/balance_setup.h"
#include "conditions/forcing_times.h"
#include "reaction/conditioned_model.h"

namespace kinema {

enum class Stepping { Adaptive, Euler, Stiff };

struct ReactionMethod {
  Stepping stepping = Stepping::Adaptive;
  double tolerance = 1e-5;
  double timeStep = 0;  ///< 0 for automatic
  double startTime = 0;
  double duration = 0;
  std::optional<Scheme> scheme{};  ///< none without a velocity
  /// One for each field, or none. An entry of 0 is automatic: it is derived from the field's values.
  std::vector<double> absoluteTolerances{};
  FillValues fillValues{};
};

struct ReactionProblem {
  equations::Model model;
  Grid grid;
  ToGrid toGrid{};
  /// One for each field.
  std::vector<FaceValues<double>> faces;
  /// One for each of the model's inputs, at the start. Empty for an array that only the rates read.
  std::vector<Buffer> inputs;
  /// Its maps are the arrays that the rates read, in the model's order.
  MediumSource medium;
  InputClock clock;
  ReactionMethod method;
  /// The model's rates have its terms already. The grid's Fixed Value faces need not be among its conditions.
  BalanceSetup balance;
  /// Each field's index in those conditions, or -1; empty if there are none.
  std::vector<int> conditioned;
  /// One for each of the conditions' inputs: the array, if an initial value reads it.
  std::vector<Buffer> startingArrays;
  ForcingTimes forcing;
  /// For noise: 64 bits that tell each sample from the others, however the ranks share them.
  Buffer sampleKeys;
  int seed = 0;
};

}  // namespace kinema
