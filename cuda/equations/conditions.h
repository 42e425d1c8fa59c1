// The text of Conditions with every name resolved and checked. Nothing past this point reads the user's text.
#pragma once

#include "equations/model.h"
#include "equations/syntax.h"

namespace kinema::equations {

/// The places that Input::Kind::Place can name. Patch n is `firstPatch` + n.
enum NamedPlace { wholeBoundary, inflow, outflow, walls, firstPatch };
inline constexpr std::array placeNames{"boundary", "inflow", "outflow", "walls"};

/// A held value, a flux or a source, which is `constant` + `slope` times its own field.
struct Condition {
  Statement::Kind kind = Statement::Kind::HeldValue;
  Extent extent = Extent::Everywhere;
  int field = 0;
  Id constant = none;
  Id slope = none;  ///< none for 0
  Id place = none;  ///< after `on` and `in`: not 0 where it applies
  std::array<double, 3> point{};
  Position where{};
  Position placeBegins{};
  bool isTyped = true;  ///< false for one that stands for a property, and need not match anything
};

struct Conditions {
  /// What an expression reads.
  struct Reads {
    bool time = false;
    bool position = false;
    bool arrays = false;
    std::uint64_t places = 0;  ///< a bit for each NamedPlace

    /// Whether it names a place that the velocity decides.
    bool followsFlow() const { return (places & (1U << inflow | 1U << outflow | 1U << walls)) != 0; }
  };

  Graph graph;
  /// These three have an entry for each field that the text names, in its order.
  std::vector<std::string> fields;
  std::vector<Position> firstMentions;
  std::vector<Id> initialValues;  ///< none without a (0) line
  std::vector<Condition> lines;
  std::vector<Input> inputs;  ///< `inRates` if a line reads it
  std::string warning;

  /// -1 if the text does not name it.
  int indexOf(const std::string& field) const;
  Reads readBy(const std::vector<Id>& roots) const;
  Reads readBy(const Condition& line) const { return readBy({line.constant, line.slope, line.place}); }
  /// Every line's value and place.
  std::vector<Id> rootsOfLines() const;
  Reads readByLines() const { return readBy(rootsOfLines()); }
  /// Whether a field is fed in some places only, which a flow draws out into plumes and layers.
  bool makesPlumes() const;
  /// What the tests that read the time read beside it, as x < t does. Each sample then switches at a time of
  /// its own.
  Reads comparedWithTime() const;
  /// The arrays that the lines read, in the order of `inputs`.
  std::vector<std::string> arraysOfLines() const;
};

/// Throws an Error that gives the line, the column and the right spelling.
Conditions parseConditions(std::string_view text, const Surroundings& surroundings);

/// The fields that the text gives initial values. Throws Error if it does not parse.
std::vector<std::string> fieldsStartedBy(std::string_view text, const Surroundings& surroundings);

}  // namespace kinema::equations
