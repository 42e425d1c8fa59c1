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
  vtkDataSet* outline() const { return distributedGrid_; }
  bool hasDoublePoints() const { return hasDoublePoints_; }

  /// Throws Error for a bad choice.
  BodyArrays findArrays(const ArraySelection& mass, const VectorSelection& velocity) const;

  /// Keeps what findDistinctPoints does, with `arrays` as the traits; the first rank takes a source that is
  /// whole on all. Arrays that were found before are not those of the new data. Throws Error if an array is
  /// too short.
  void dropRepeats(const BodyArrays& arrays);
  /// About the points that were merged; empty if none was.
  const std::string& warning() const { return warning_; }

private:
  void keepOnly(vtkIdList* points);

  Ranks& ranks_;
  vtkSmartPointer<vtkDataSet> data_;
  vtkSmartPointer<vtkDataSet> distributedGrid_;
  std::string warning_;
  bool hasDoublePoints_ = false;
};

}  // namespace kinema
