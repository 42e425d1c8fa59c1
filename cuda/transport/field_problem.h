#pragma once

#include <optional>
#include <string>
#include <vector>

#include "advection/advector.h"

namespace kinema {

/// One component of an evolved array.
struct Field {
  std::string name;  ///< for messages
  Buffer initial;
  double diffusivity = 0;
  FaceValues<double> faces{};
};

/// Fields that share their samples. A dataset has two such groups if both point and cell arrays evolve.
struct FieldGroup {
  Grid grid;
  std::vector<Field> fields;
  MediumSource medium;
};

struct FieldMethod {
  std::optional<Scheme> scheme;  ///< none if the fields only diffuse
  bool wantsHardware = false;
  FillValues fillValues{};
  double timeStep = 0;  ///< 0 lets the solver choose
  double duration = 0;  ///< negative runs backward
};

struct FieldProblem {
  std::vector<FieldGroup> groups;
  FieldMethod method;
  InputClock clock;
};

}  // namespace kinema
