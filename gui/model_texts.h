// The typed texts of a filter that has Equations.
#pragma once

#include <QString>
#include <tuple>

class vtkSMProxy;

namespace kinema {

/// What the panel shows may not have been applied yet.
enum class Values { Applied, Shown };

struct ModelTexts {
  int preset = -1;
  QString equations;  ///< of the chosen preset
  QString conditions;

  bool operator==(const ModelTexts& other) const {
    return std::tie(preset, equations, conditions) ==
           std::tie(other.preset, other.equations, other.conditions);
  }
};

ModelTexts textsOf(vtkSMProxy* filter, Values which);

}  // namespace kinema
