// This rank's part of the points that NBody is given, with each point on one rank only.
#pragma once

#include "core/ranks.h"
#include "filters/bodies/body_input.h"
#include "vtkDataSet.h"
#include "vtkSmartPointer.h"

namespace kinema {

/// Every method that is not const is collective.
class BodyPiece {
public:
  /// `input` may be empty on some ranks.
  BodyPiece(Ranks& ranks, vtkDataObject* input);

  /// Never null. A rank with no points has the others' arrays, with no values.
  vtkDataSet* data() const { return data_; }
  /// A dataset that has every rank's arrays, to choose from.
  vtkDataSet* arraysOfAllRanks() const { return arraysOfAllRanks_; }
  bool hasDoublePoints() const { return hasDoublePoints_; }

  /// Throws Error for a bad choice.
  BodyArrays findArrays(const BodySelections& chosen) const;

  /// Keeps only the points that findDistinctPoints keeps, with `arrays` as the traits. If every rank has the
  /// whole input, rank 0 takes all of it. This replaces data(), so call findArrays again afterwards. Throws
  /// Error if an array is too short.
  void dropRepeats(const BodyArrays& arrays);
  /// A warning about the points that were merged; empty if none was.
  const std::string& warning() const { return warning_; }

private:
  void keepOnly(vtkIdList* points);

  Ranks& ranks_;
  vtkSmartPointer<vtkDataSet> data_;
  vtkSmartPointer<vtkDataSet> arraysOfAllRanks_;
  std::string warning_;
  bool hasDoublePoints_ = false;
};

}  // namespace kinema
