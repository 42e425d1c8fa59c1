// ParaView asks every array for its ranges after every frame, and VTK finds them on one thread, which takes
// far longer than computing the frame. So outputs arrive with their ranges already in VTK's cache.
#pragma once

#include <vector>

#include "core/algorithms/ranges.h"
#include "vtkAOSDataArrayTemplate.h"
#include "vtkSmartPointer.h"

namespace kinema {

/// An empty vtkFloatArray, vtkDoubleArray, vtkUnsignedCharArray or vtkShortArray, whose ranges from
/// noteRanges also serve vtkFieldData. vtkFieldData has a range cache of its own, which ParaView uses
/// from 5.12.
template <class Value>
vtkSmartPointer<vtkAOSDataArrayTemplate<Value>> newRangedArray();

/// Stores the ranges in the array's cache. Does nothing unless every range is finite.
void noteRanges(vtkDataArray* array, const std::vector<Range>& ranges);

}  // namespace kinema
