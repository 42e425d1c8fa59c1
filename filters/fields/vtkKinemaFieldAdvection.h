/**
 * @class vtkKinemaFieldAdvection
 * @brief Carries the arrays of a grid or a mesh along its velocity.
 *
 * The MacCormack and semi-Lagrangian schemes carry values, and make no new extremes. The conservative one
 * solves dc/dt + div(uc) = 0, and keeps the integral.
 */
#pragma once

#include "vtkKinemaFieldFilter.h"

class VTKKINEMAFILTERS_EXPORT vtkKinemaFieldAdvection : public vtkKinemaFieldFilter {
public:
  static vtkKinemaFieldAdvection* New();
  vtkTypeMacro(vtkKinemaFieldAdvection, vtkKinemaFieldFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Schemes { SCHEME_MACCORMACK, SCHEME_SEMI_LAGRANGIAN, SCHEME_CONSERVATIVE };
  vtkSetMacro(Scheme, int);
  vtkGetMacro(Scheme, int);

  enum Interpolations { INTERPOLATION_EXACT, INTERPOLATION_HARDWARE };

  /// INTERPOLATION_HARDWARE has 8 fractional bits. Where it cannot be used, `KinemaInterpolation` says why.
  vtkSetMacro(Interpolation, int);
  vtkGetMacro(Interpolation, int);

protected:
  vtkKinemaFieldAdvection() = default;
  ~vtkKinemaFieldAdvection() override = default;

  bool UsesVelocity() const override { return true; }
  void CompleteMethod(kinema::FieldMethod& method) const override;

private:
  int Scheme = SCHEME_MACCORMACK;
  int Interpolation = INTERPOLATION_EXACT;
};
