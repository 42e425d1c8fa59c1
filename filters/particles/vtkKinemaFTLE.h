/**
 * @class vtkKinemaFTLE
 * @brief The finite-time Lyapunov exponent of a flow.
 *
 * The output is the seed source if there is one, else the mesh, or for a grid an image.
 *
 * It publishes the input's times, and each update is a whole run from the requested time. So it has no use
 * for StartTime, Animate, frames or checkpoints.
 */
#pragma once

#include "vtkKinemaParticleFilter.h"

namespace kinema {
class StepStore;
}

class VTKKINEMAFILTERS_EXPORT vtkKinemaFTLE : public vtkKinemaParticleFilter {
public:
  static vtkKinemaFTLE* New();
  vtkTypeMacro(vtkKinemaFTLE, vtkKinemaParticleFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  /// Output cells for each of a grid's, along each axis. The default is 1.
  vtkSetMacro(Refinement, int);
  vtkGetMacro(Refinement, int);

protected:
  vtkKinemaFTLE();
  ~vtkKinemaFTLE() override;

  std::unique_ptr<kinema::Run> StartRun(vtkDataObject* input, const kinema::RunSettings& settings) override;
  double SuggestDuration(vtkDataObject* input) override;
  void Execute(vtkInformationVector* outputs) override;
  void DropState() override;
  int FillOutputPortInformation(int port, vtkInformation* info) override;
  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;

private:
  int Refinement = 1;
  bool IsOnLattice = true;  ///< whether the output is an image of our own
  /// The next frame's run goes through nearly the same time steps.
  std::unique_ptr<kinema::StepStore> Steps;
};
