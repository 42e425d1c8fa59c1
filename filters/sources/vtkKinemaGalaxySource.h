/**
 * @class vtkKinemaGalaxySource
 * @brief Bodies for vtkKinemaNBody: a star cluster, a disc galaxy, or two that are about to collide.
 *
 * The total mass and the gravitational constant are 1. Writes `Mass`, `Velocity` and `Component`. A piece is
 * an even, contiguous part of the bodies, and the whole is the same for any number of pieces.
 */
#pragma once

#include "vtkKinemaAlgorithm.h"

class VTKKINEMAFILTERS_EXPORT vtkKinemaGalaxySource : public vtkKinemaAlgorithm {
public:
  static vtkKinemaGalaxySource* New();
  vtkTypeMacro(vtkKinemaGalaxySource, vtkKinemaAlgorithm);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Models { MODEL_PLUMMER, MODEL_DISC, MODEL_COLLISION };

  vtkSetMacro(Model, int);
  vtkGetMacro(Model, int);

  /// The total over all pieces. The default is 10,000.
  vtkSetMacro(NumberOfBodies, int);
  vtkGetMacro(NumberOfBodies, int);

  /// The same seed gives the same bodies.
  vtkSetMacro(Seed, int);
  vtkGetMacro(Seed, int);

protected:
  vtkKinemaGalaxySource();
  ~vtkKinemaGalaxySource() override = default;

  void Execute(vtkInformationVector* outputs) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int FillOutputPortInformation(int port, vtkInformation* info) override;

private:
  int Model = MODEL_PLUMMER;
  int NumberOfBodies = 10000;
  int Seed = 0;
};
