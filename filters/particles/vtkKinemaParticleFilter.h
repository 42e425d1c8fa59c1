/**
 * @class vtkKinemaParticleFilter
 * @brief What the filters that carry particles through a flow share.
 *
 * The input is a grid or any mesh: curvilinear, unstructured or a surface, in one block or many. Input port 1
 * is optional, and its points are the seeds.
 */
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "vtkKinemaGridFilter.h"

namespace kinema {
class FlowInput;
struct Bounds;
struct ParticleRequest;
}  // namespace kinema

class VTKKINEMAFILTERS_EXPORT vtkKinemaParticleFilter : public vtkKinemaGridFilter {
public:
  vtkTypeMacro(vtkKinemaParticleFilter, vtkKinemaGridFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /// Input port 1.
  void SetSeedSourceConnection(vtkAlgorithmOutput* seeds) { this->SetInputConnection(1, seeds); }
  void SetSeedSourceData(vtkDataObject* seeds) { this->SetInputDataObject(1, seeds); }
  ///@}

  enum Integrators { INTEGRATOR_RK4, INTEGRATOR_RK45, INTEGRATOR_RK2 };

  vtkSetMacro(Integrator, int);
  vtkGetMacro(Integrator, int);

  /// The error that RK45 allows in one step, in cells. The default is 1e-5.
  vtkSetMacro(Tolerance, double);
  vtkGetMacro(Tolerance, double);

  ///@{
  /// Patches that particles slide along, or leave by, whether or not flow crosses them.
  void AddWall(const char* patch);
  void ClearWalls();
  const std::vector<std::string>& GetWalls() const { return this->Walls; }
  void AddOpening(const char* patch);
  void ClearOpenings();
  const std::vector<std::string>& GetOpenings() const { return this->Openings; }
  ///@}

protected:
  vtkKinemaParticleFilter();
  ~vtkKinemaParticleFilter() override = default;

  bool UsesVelocity() const override { return true; }

  /// Collective. `input` is as InputForDefaults gives it.
  kinema::Bounds GetBoundsOf(vtkDataObject* input);
  bool HasSeedSource() { return this->GetNumberOfInputConnections(1) > 0; }
  /// This rank's piece of the seed source.
  vtkDataObject* SeedSourceAt(double time);

  /// Checks the input and the settings that all particle filters have. `seedsAreImplicit` if they have no
  /// precision of their own.
  kinema::ParticleRequest MakeRequest(vtkDataObject* input, const kinema::RunSettings& settings,
                                      bool seedsAreDouble, bool seedsAreImplicit = false);

  /// Passes the request on to every input.
  void PassRequests();

  int FillInputPortInformation(int port, vtkInformation* info) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;

private:
  std::unique_ptr<kinema::FlowInput> OpenGrid(vtkDataObject* input, const kinema::RunSettings& settings,
                                              int haloWidth);
  std::unique_ptr<kinema::FlowInput> OpenMesh(vtkDataObject* input, const kinema::RunSettings& settings,
                                              int haloWidth);
  void PassOptionalRequests();

  int Integrator = INTEGRATOR_RK4;
  double Tolerance = 1e-5;
  std::vector<std::string> Walls;
  std::vector<std::string> Openings;
};
