// Typed equations with every name resolved and checked. Nothing past this point reads the user's text.
#pragma once

#include <string>
#include <string_view>

#include "equations/graph.h"

namespace kinema::equations {

inline constexpr int mostFields = 32;
inline constexpr int mostInputs = 64;

/// A value at each sample that the equations read but do not change.
struct Input {
  enum class Kind {
    Array,
    Coordinate,
    Random,
    Place,  ///< in Conditions: 1 on the boundary faces that are in place `index`
    Start,  ///< the initial value that Conditions gives the field `name`
    Term    ///< what a field's conditions add to its rate; `index` is the solver's own
  };

  Kind kind = Kind::Array;
  std::string name;  ///< of an array
  int index = 0;     ///< the world axis of a coordinate, or which call of random() this is
  bool inRates = false;
  bool inInitialValues = false;
  bool startsAField = false;
};

struct Model {
  Graph graph;
  /// These three have an entry for each field, in the order of the equations.
  std::vector<std::string> fields;
  std::vector<Id> rates;
  std::vector<Id> initialValues;
  std::vector<Input> inputs;
  /// Filled in with the conditions: the rates that held samples would have if they were free, what marks
  /// those samples (none if there are none), and what multiplies each field's own Laplacian.
  std::vector<Id> freeRates;
  std::vector<Id> heldMarks;
  std::vector<Id> diffusivities;
  bool ratesUseTime = false;
  std::string warning;  ///< about a spelling that has two readings; empty if there is none
};

/// What the equations may refer to.
struct Surroundings {
  std::vector<std::string> arrays;
  double spacing = 1;
  /// For Equations: the fields whose initial values come from Conditions.
  std::vector<std::string> started{};
  /// For Conditions: the fields that evolve whether or not it names them, and the boundary's patches.
  std::vector<std::string> evolved{};
  std::vector<std::string> patches{};
};

/// Throws an Error that gives the line, the column and the right spelling.
Model parseModel(std::string_view text, const Surroundings& surroundings);

}  // namespace kinema::equations
