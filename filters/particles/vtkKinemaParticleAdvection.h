/**
 * @class vtkKinemaParticleAdvection
 * @brief Carries particles along the flow on a grid or a mesh.
 *
 * Output port 0 has the particles, in the seeds' order and with their arrays, and port 1 their trails. It
 * makes 10,000 seeds by default.
 */
#pragma once

#include "vtkKinemaSeededFilter.h"

class VTKKINEMAFILTERS_EXPORT vtkKinemaParticleAdvection : public vtkKinemaSeededFilter {
public:
  static vtkKinemaParticleAdvection* New();
  vtkTypeMacro(vtkKinemaParticleAdvection, vtkKinemaSeededFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Interpolations { INTERPOLATION_EXACT, INTERPOLATION_HARDWARE };

  vtkSetMacro(Interpolation, int);
  vtkGetMacro(Interpolation, int);

  /// The random walk's diffusivity, in length squared over time. The default, 0, makes none.
  vtkSetMacro(Diffusivity, double);
  vtkGetMacro(Diffusivity, double);

  /// The time between releases of the seeds. The default, 0, releases them once.
  vtkSetMacro(InjectionInterval, double);
  vtkGetMacro(InjectionInterval, double);

  /// How many frames back the trails reach. The default, 0, makes none.
  void SetTrailLength(int frames);
  vtkGetMacro(TrailLength, int);

protected:
  vtkKinemaParticleAdvection();
  ~vtkKinemaParticleAdvection() override = default;

  std::unique_ptr<kinema::Run> StartRun(vtkDataObject* input, const kinema::RunSettings& settings) override;

private:
  int Interpolation = INTERPOLATION_EXACT;
  double Diffusivity = 0;
  double InjectionInterval = 0;
  int TrailLength = 0;
};
