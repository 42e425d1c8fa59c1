// Finds the arrays that a user has named, or says what is there instead.
#pragma once

#include <array>
#include <functional>
#include <string>

#include "vtkDataObject.h"

class vtkDataArray;
class vtkDataSet;

namespace kinema {

struct ArraySelection {
  static constexpr const char* automatic = "(automatic)";

  std::string name;
  /// Where to look first.
  int association = vtkDataObject::FIELD_ASSOCIATION_POINTS;
  /// If not negative, the active attribute of this type, whatever its name.
  int attribute = -1;

  bool isAutomatic() const { return name == automatic; }
  bool isSet() const { return !name.empty() && name != "None"; }
};

/// One array of two or three components, or one array a component.
struct VectorSelection {
  ArraySelection whole;
  std::array<ArraySelection, 3> components;

  bool isSeparate() const { return components[0].isSet() || components[1].isSet() || components[2].isSet(); }
};

struct FoundArray {
  vtkDataArray* array = nullptr;
  bool onCells = false;

  explicit operator bool() const { return array != nullptr; }
  std::string name() const;
  /// As vtkKinemaFilter::SuggestDefault gives it; "None" if there is no array.
  std::string suggestion() const;
};

/// The numeric array that `selection` names, with one tuple a point or cell and between `fewest` and `most`
/// components. Otherwise throws an Error that names `property`.
FoundArray findArray(vtkDataSet* data, const ArraySelection& selection, const char* property, int fewest,
                     int most);

/// The first numeric array that `accept` takes, point arrays first; a null FoundArray if there is none.
FoundArray firstArray(vtkDataSet* data, const std::function<bool(const FoundArray&)>& accept);

/// Whether an array has this lower-case name, in any letter case.
bool hasName(const FoundArray& found, const std::string& lowerCaseName);

/// A sentence that lists the input's arrays.
std::string listArrays(vtkDataSet* data);

/// Where each world component of a vector is; a null array stands for 0.
struct VectorSource {
  struct Component {
    FoundArray found;
    int index = 0;
  };
  std::array<Component, 3> components;
  /// For messages: "'wind'" or "'u', 'v'".
  std::string label;

  /// One for each component that is not null.
  std::vector<FoundArray> arrays() const {
    std::vector<FoundArray> used;
    for (const Component& component : components) {
      if (component.found) used.push_back(component.found);
    }
    return used;
  }
  bool isOnCells() const {
    return components[0].found.onCells || components[1].found.onCells || components[2].found.onCells;
  }
};

/// `selection.whole` must not be automatic. All components are null if nothing is selected.
VectorSource findVelocity(vtkDataSet* data, const VectorSelection& selection);

}  // namespace kinema
