// Conditions, Capacity and Fixed Value faces, from a filter's properties to the engine, and the balance back.
#pragma once

#include "balance/balance.h"
#include "filters/fields/field_input.h"

namespace kinema {

struct ConditionsRequest {
  equations::Conditions conditions;
  double capacity = 1;
  ArraySelection capacityArray;
  double startTime = 0;

  /// Whether the engine needs terms. It then takes the Fixed Value faces as conditions too.
  bool hasTerms() const { return !conditions.lines.empty() || capacityArray.isSet(); }
  /// The arrays that the medium must hold, in their order there.
  std::vector<MapSelection> maps() const;
  /// The arrays that the conditions and the capacity read. Throws Error if one has the wrong form.
  std::vector<FoundArray> arraysIn(vtkDataSet* data) const;
  /// The input's array of a field's name; null if there is none. Throws Error if it has several components.
  FoundArray arrayOfField(vtkDataSet* data, int field) const;

  /// A line that names a face wins over Periodic. Throws Error unless all of `fieldCount` fields have one.
  void openPeriodicAxes(GridOptions& options, std::size_t fieldCount) const;

  /// The conditions of these fields alone. `firstMap` is where `maps()` begins among the medium's.
  BalanceSetup setupFor(const FieldSamples& samples, const std::vector<int>& fields, int firstMap = 0) const;
};

/// Whether a field with no array of its own belongs on the cells: if all that it reads is there, or else if
/// the input has only cell arrays.
bool belongsOnCells(vtkDataSet* data, const std::vector<FoundArray>& read);
bool anyIsDouble(const std::vector<FoundArray>& arrays);

/// Collective. One for each of the conditions' inputs: the array, if an initial value reads it.
std::vector<Buffer> uploadStartingArrays(Context& context, bool usesDouble, const FieldInput& input,
                                         const FieldSamples& samples,
                                         const equations::Conditions& conditions);

/// Writes the field data `name`_Total, `name`_BoundaryFlux and PatchNames, given a report for each component.
void writeBalance(Frame& frame, const FieldInput& input, const std::string& name,
                  const std::vector<FieldReport>& components);

/// So that the first Apply shows this array.
void makeActiveScalars(const ShownInput& output, const std::string& name, bool onCells);

}  // namespace kinema
