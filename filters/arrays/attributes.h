// A dataset's point and cell arrays, of any type, as they pass through a filter.
#pragma once

#include <cstdint>
#include <string>

#include "vtkAbstractArray.h"
#include "vtkSmartPointer.h"

class vtkDataSet;
class vtkDataSetAttributes;
class vtkFieldData;
class vtkIdList;
class vtkInformationObjectBaseKey;

namespace kinema {

/// 0 where a sample has no value. Probe filters write it, and Kinema's filters write it to mark solids.
inline constexpr const char* validMaskName = "vtkValidPointMask";

/// VTK gives null for a name or a text that is not set.
inline std::string textOf(const char* text) {
  return text != nullptr ? text : "";
}

vtkDataSetAttributes* attributesOf(vtkDataSet* data, bool onCells);

/// Marks a distributed grid and its empty arrays, which stand for values that are distributed over ranks.
vtkInformationObjectBaseKey* distributionKey();
bool isDistributedArray(vtkAbstractArray* array);

/// Throws Error if an array has fewer than `count` tuples. `items` is "points" or "cells".
void requireWholeArrays(vtkFieldData* arrays, std::int64_t count, const char* items);

/// A copy of these tuples, with the array's names.
vtkSmartPointer<vtkAbstractArray> tuplesOf(vtkAbstractArray* array, vtkIdList* ids);

/// The bytes in one tuple of each array, summed.
double tupleBytesOf(vtkFieldData* arrays);

}  // namespace kinema
