#pragma once

#include <cmath>

#include "vtkBoundingBox.h"
#include "vtkMultiProcessController.h"
#include "vtkPVDataInformation.h"
#include "vtkProcessModule.h"
#include "vtkSMPropertyHelper.h"
#include "vtkSMSourceProxy.h"

namespace kinema {

/// The bounds of a filter's input on all ranks, which it updates. Not valid if it is empty or not finite.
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
