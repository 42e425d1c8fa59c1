// ParaView asks every array for its ranges after every frame, and VTK finds them on one thread, which takes
// far longer than computing the frame. So outputs arrive with their ranges already in VTK's cache.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "vtkAOSDataArrayTemplate.h"
#include "vtkSmartPointer.h"

namespace kinema {

using Range = std::array<double, 2>;

/// Each component's range and, if there are several, then the magnitude's. NaN is left out.
template <class Real>
std::vector<Range> findRanges(const Real* tuples, std::int64_t count, int components);

/// An empty vtkFloatArray or vtkDoubleArray, whose ranges from noteRanges also serve vtkFieldData.
/// vtkFieldData has a range cache of its own, which ParaView uses from 5.12.
template <class Real>
vtkSmartPointer<vtkAOSDataArrayTemplate<Real>> newRangedArray();

/// Stores the ranges in the array's cache. Does nothing unless every range is finite.
void noteRanges(vtkDataArray* array, const std::vector<Range>& ranges);

}  // namespace kinema
