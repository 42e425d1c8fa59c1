/**
 * @class vtkKinemaParticleFilter
 * @brief What the filters that carry particles through a grid's flow share.
 */
#pragma once

#include "vtkKinemaGridFilter.h"

namespace kinema {
struct ParticleRequest;
}

class VTKKINEMAFILTERS_EXPORT vtkKinemaParticleFilter : public vtkKinemaGridFilter {
public:
  vtkTypeMacro(vtkKinemaParticleFilter, vtkKinemaGridFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Integrators { INTEGRATOR_RK4, INTEGRATOR_RK45, INTEGRATOR_RK2 };

  vtkSetMacro(Integrator, int);
  vtkGetMacro(Integrator, int);

  /// The error that RK45 allows in one step, in cells. The default is 1e-5.
  vtkSetMacro(Tolerance, double);
  vtkGetMacro(Tolerance, double);

protected:
  vtkKinemaParticleFilter() = default;
  ~vtkKinemaParticleFilter() override = default;

  bool UsesVelocity() const override { return true; }

  /// Checks the input and the settings that all particle filters have.
  kinema::ParticleRequest MakeRequest(vtkDataObject* input, const kinema::RunSettings& settings,
                                      bool seedsAreDouble);

private:
  int Integrator = INTEGRATOR_RK4;
  double Tolerance = 1e-5;
};
