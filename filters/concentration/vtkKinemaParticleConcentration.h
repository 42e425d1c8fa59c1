/**
 * @class vtkKinemaParticleConcentration
 * @brief Counts particles in the cells of a grid, a mesh or a surface.
 *
 * Input 0 has the cells, and input 1 the particles. The output is input 0 with the cell arrays `Count` and
 * `Concentration`, which is the sum of the particles' `Weight` (else 1 each) over the cell's volume, area or
 * length. On a surface or a line, each particle goes to the nearest cell. The output has the particles' time
 * steps.
 */
#pragma once

#include <vector>

#include "vtkKinemaFilter.h"

class VTKKINEMAFILTERS_EXPORT vtkKinemaParticleConcentration : public vtkKinemaFilter {
public:
  static vtkKinemaParticleConcentration* New();
  vtkTypeMacro(vtkKinemaParticleConcentration, vtkKinemaFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  void SetParticlesConnection(vtkAlgorithmOutput* particles) { this->SetInputConnection(1, particles); }

  ///@{
  /// The values of the particles' array `Status` that count. The list starts as {0}, the moving ones.
  void AddStatus(int status);
  void ClearStatuses();
  std::vector<int> GetStatuses() const { return this->Statuses; }
  ///@}

  enum CoordinateSystems { COORDINATES_CARTESIAN, COORDINATES_LONGITUDE_LATITUDE };

  /// COORDINATES_LONGITUDE_LATITUDE takes X and Y in degrees and Z in metres, and measures cells in metres.
  vtkSetMacro(Coordinates, int);
  vtkGetMacro(Coordinates, int);

protected:
  vtkKinemaParticleConcentration();
  ~vtkKinemaParticleConcentration() override;

  void Execute(vtkInformationVector* outputs) override;
  void DropState() override;
  void RestoreInputs() override {}
  vtkDataObject* InputForDefaults() override { return nullptr; }
  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;

private:
  vtkDataObject* CheckedInput(int port);
  void ReviewCoordinates();

  std::vector<int> Statuses{0};
  int Coordinates = COORDINATES_CARTESIAN;

  struct Internals;
  std::unique_ptr<Internals> Internal;
};
