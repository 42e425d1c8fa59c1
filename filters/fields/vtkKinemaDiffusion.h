/**
 * @class vtkKinemaDiffusion
 * @brief Solves dc/dt = div(D grad c) for the arrays of a grid or a mesh.
 *
 * D is Diffusivity, 1 by default, times the optional array DIFFUSIVITY_ARRAY.
 */
#pragma once

#include "vtkKinemaFieldFilter.h"

class VTKKINEMAFILTERS_EXPORT vtkKinemaDiffusion : public vtkKinemaFieldFilter {
public:
  static vtkKinemaDiffusion* New();
  vtkTypeMacro(vtkKinemaDiffusion, vtkKinemaFieldFilter);

protected:
  vtkKinemaDiffusion() { this->SetDiffusivity(1); }
  ~vtkKinemaDiffusion() override = default;

  bool UsesVelocity() const override { return false; }
  void CompleteMethod(kinema::FieldMethod&) const override {}
  /// The time in which a point source spreads over a twentieth of the input.
  double SuggestDuration(vtkDataObject* input) override;
};
