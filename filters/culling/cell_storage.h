#pragma once

#include "vtkCellArray.h"
#include "vtkVersionMacros.h"

namespace kinema {

/// Calls `visit(offsets, connectivity)` with random-access iterators, which several threads may read. They
/// are pointers where VTK stores the values; from 9.6 it may compute them, as for cells that are all of one
/// size.
template <class Visitor>
void visitStorage(vtkCellArray* cells, const Visitor& visit) {
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
  cells->Dispatch([&](auto* offsets, auto* ids) {
    visit(vtk::DataArrayValueRange<1, vtkIdType>(offsets).cbegin(),
          vtk::DataArrayValueRange<1, vtkIdType>(ids).cbegin());
  });
#else
  cells->Visit(
      [&](auto& state) { visit(state.GetOffsets()->GetPointer(0), state.GetConnectivity()->GetPointer(0)); });
#endif
}

}  // namespace kinema
