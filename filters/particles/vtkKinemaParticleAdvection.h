/**
 * @class vtkKinemaParticleAdvection
 * @brief Carries particles along a grid's flow.
 *
 * Input port 1 is optional, and its points are the seeds; without it, seeds fill the fluid. Output port 0
 * has the particles, in the seeds' order and with their arrays, and port 1 their trails.
 */
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vtkKinemaParticleFilter.h"

namespace kinema {
struct SeedPoints;
}

class VTKKINEMAFILTERS_EXPORT vtkKinemaParticleAdvection : public vtkKinemaParticleFilter {
public:
  static vtkKinemaParticleAdvection* New();
  vtkTypeMacro(vtkKinemaParticleAdvection, vtkKinemaParticleFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /// Input port 1.
  void SetSeedSourceConnection(vtkAlgorithmOutput* seeds) { this->SetInputConnection(1, seeds); }
  void SetSeedSourceData(vtkDataObject* seeds) { this->SetInputDataObject(1, seeds); }
  ///@}

  /// How many seeds fill the fluid when there is no seed source. The default is 10,000.
  vtkSetMacro(NumberOfSeeds, int);
  vtkGetMacro(NumberOfSeeds, int);

  enum Interpolations { INTERPOLATION_EXACT, INTERPOLATION_HARDWARE };

  vtkSetMacro(Interpolation, int);
  vtkGetMacro(Interpolation, int);

  /// The random walk's diffusivity, in length squared over time. The default, 0, makes none.
  vtkSetMacro(Diffusivity, double);
  vtkGetMacro(Diffusivity, double);

  /// The seed of the random numbers.
  vtkSetMacro(Seed, int);
  vtkGetMacro(Seed, int);

  /// The time between releases of the seeds. The default, 0, releases them once.
  vtkSetMacro(InjectionInterval, double);
  vtkGetMacro(InjectionInterval, double);

  /// How many frames back the trails reach. The default, 0, makes none.
  void SetTrailLength(int frames);
  vtkGetMacro(TrailLength, int);

  ///@{
  /// The grid's arrays to interpolate at the particles.
  void AddSampledArray(const char* name);
  void ClearSampledArrays();
  const std::vector<std::string>& GetSampledArrays() const { return this->SampledArrays; }
  ///@}

protected:
  vtkKinemaParticleAdvection();
  ~vtkKinemaParticleAdvection() override = default;

  std::unique_ptr<kinema::Run> StartRun(vtkDataObject* input, const kinema::RunSettings& settings) override;
  std::string Suggest(const std::string& property, vtkDataObject* input) override;
  int FillInputPortInformation(int port, vtkInformation* info) override;
  int FillOutputPortInformation(int port, vtkInformation* info) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;

private:
  std::optional<kinema::SeedPoints> ReadSeeds(double time);

  int NumberOfSeeds = 10000;
  int Interpolation = INTERPOLATION_EXACT;
  double Diffusivity = 0;
  int Seed = 0;
  double InjectionInterval = 0;
  int TrailLength = 0;
  std::vector<std::string> SampledArrays;
};
