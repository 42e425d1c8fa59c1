#pragma once

#include <cmath>

#include "vtkBoundingBox.h"
#include "vtkMultiProcessController.h"
#include "vtkPVDataInformation.h"
#include "vtkProcessModule.h"
#include "vtkSMPropertyHelper.h"
#include "vtkSMSourceProxy.h"

namespace kinema {

/// Updates a filter's input, and returns its bounds over all ranks. The box is not valid if the input is
/// empty or its bounds are not finite.
inline vtkBoundingBox inputBounds(vtkSMProxy* filter) {
  const vtkSMPropertyHelper connection(filter, "Input");
  auto* input = vtkSMSourceProxy::SafeDownCast(connection.GetAsProxy());
  if (input == nullptr) return {};
  input->UpdatePipeline();
  vtkBoundingBox bounds(input->GetDataInformation(connection.GetOutputPort())->GetBounds());
  // When the script runs on every rank, each is told of its own piece only.
  if (vtkProcessModule::GetProcessModule()->GetSymmetricMPIMode()) {
    const vtkBoundingBox own = bounds.IsValid() != 0 ? bounds : vtkBoundingBox();
    vtkMultiProcessController::GetGlobalController()->AllReduce(own, bounds);
  }
  return bounds.IsValid() != 0 && std::isfinite(bounds.GetDiagonalLength()) ? bounds : vtkBoundingBox();
}

}  // namespace kinema
