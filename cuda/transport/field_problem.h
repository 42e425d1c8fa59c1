#pragma once

#include <optional>
#include <string>
#include <vector>

#include "advection/advector.h"
#include "balance/balance_setup.h"
#include "conditions/forcing_times.h"

namespace kinema {

/// One component of an evolved array.
struct Field {
  std::string name;  ///< for messages
  Buffer initial;
  double diffusivity = 0;
  FaceValues<double> faces{};
  int conditioned = -1;  ///< its index in the group's conditions; -1 if it has none there
  /// If the conditions give the initial value, `initial` is only the input's array of that name, or empty.
  bool startsFromConditions = false;
};

/// Fields that share their samples. A dataset has two such groups if both point and cell arrays evolve.
struct FieldGroup {
  Grid grid;
  std::vector<Field> fields;
  MediumSource medium;
  /// The grid's Fixed Value faces need not be among the conditions.
  BalanceSetup balance{};
  /// One for each of the conditions' inputs: the array, if an initial value reads it.
  std::vector<Buffer> startingArrays{};
};

struct FieldMethod {
  std::optional<Scheme> scheme;  ///< none if the fields only diffuse
  bool wantsHardware = false;
  FillValues fillValues{};
  double timeStep = 0;  ///< 0 lets the solver choose
  double duration = 0;  ///< negative runs backward
  bool mayStepImplicitly = false;
};

struct FieldProblem {
  std::vector<FieldGroup> groups;
  FieldMethod method;
  InputClock clock;
  ForcingTimes forcing{};
};

}  // namespace kinema
