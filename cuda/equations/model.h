// Typed equations with every name resolved and checked. Nothing past this point reads the user's text.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "equations/graph.h"

namespace kinema::equations {

inline constexpr int mostFields = 32;
inline constexpr int mostOutputs = 32;
inline constexpr int mostInputs = 64;

/// A value at each sample that the equations read but do not change.
struct Input {
  enum class Kind {
    Array,
    Coordinate,
    Random,
    Place,  ///< in Conditions: 1 on the boundary faces that are in place `index`
    Start,  ///< the initial value that Conditions gives the field `name`
    Term,   ///< what a field's conditions add to its rate; `index` is the solver's own
    Noise,
    Kick  ///< the value of `kicks[index]` at the start of the step
  };

  Kind kind = Kind::Array;
  std::string name;      ///< of an array
  int index = 0;         ///< the world axis of a coordinate, or which call of random() or noise() this is
  bool inRates = false;  ///< or in the outputs
  bool inInitialValues = false;
  bool startsAField = false;
};

struct RippleGrowth {
  int field;
  Id rate;
};

struct Model {
  Graph graph;
  /// These three have an entry for each field, in the order of the equations.
  std::vector<std::string> fields;
  std::vector<Id> rates;
  std::vector<Id> initialValues;
  /// The terms of each rate that hold noise(), or none. The rate itself reads them as an input.
  std::vector<Id> kicks;
  std::vector<std::string> outputNames;
  std::vector<Id> outputs;
  std::vector<Input> inputs;
  /// Filled in with the conditions: the rates that held samples would have if they were free, what marks
  /// those samples (none if there are none), and what multiplies each field's own Laplacian.
  std::vector<Id> freeRates;
  std::vector<Id> heldMarks;
  std::vector<Id> diffusivities;
  /// Rates at which a field's finest ripples would grow; see analysis/posedness.h.
  std::vector<RippleGrowth> rippleGrowths;
  /// How large the factor of each field's own fourth derivative is, or none.
  std::vector<Id> rigidities;
  /// For a field whose diffusivity does not tell what its held faces let in: a value and then a diffusivity
  /// that would let in the same. Both are none for any other.
  std::vector<Id> standInsAtFaces;
  double spacing = 1;
  bool ratesUseTime = false;
  std::string warning;  ///< about a spelling that has two readings; empty if there is none

  /// The fields, and then the outputs.
  std::vector<std::string> writtenNames() const {
    std::vector<std::string> names = fields;
    names.insert(names.end(), outputNames.begin(), outputNames.end());
    return names;
  }

  bool hasNoise() const {
    return std::any_of(kicks.begin(), kicks.end(), [](Id kick) { return kick != none; });
  }
};

struct Parameter {
  std::string name;
  double value;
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
  std::vector<Parameter> parameters{};
};

/// Throws an Error that gives the line, the column and the right spelling.
Model parseModel(std::string_view text, const Surroundings& surroundings);

}  // namespace kinema::equations
