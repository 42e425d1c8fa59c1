/**
 * @class vtkKinemaFlowSource
 * @brief An image with an analytic flow, as `Velocity`, and a ball of `Dye` to put in it.
 */
#pragma once

#include "vtkKinemaAlgorithm.h"

class VTKKINEMAFILTERS_EXPORT vtkKinemaFlowSource : public vtkKinemaAlgorithm {
public:
  static vtkKinemaFlowSource* New();
  vtkTypeMacro(vtkKinemaFlowSource, vtkKinemaAlgorithm);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Flows { FLOW_ABC, FLOW_DOUBLE_GYRE, FLOW_ROTATION, FLOW_DEFORMATION };
  vtkSetMacro(Flow, int);
  vtkGetMacro(Flow, int);

  /// Points along each axis; 1 along Z gives a plane.
  vtkSetVector3Macro(Dimensions, int);
  vtkGetVector3Macro(Dimensions, int);

  ///@{
  /// The times that the double gyre and the deformation publish. The deformation undoes itself by the last
  /// time.
  vtkSetMacro(Duration, double);
  vtkGetMacro(Duration, double);
  vtkSetMacro(NumberOfFrames, int);
  vtkGetMacro(NumberOfFrames, int);
  ///@}

protected:
  vtkKinemaFlowSource();
  ~vtkKinemaFlowSource() override = default;

  void Execute(vtkInformationVector* outputs) override;
  int FillOutputPortInformation(int port, vtkInformation* info) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;

private:
  int Flow = FLOW_ABC;
  int Dimensions[3] = {64, 64, 64};
  double Duration = 10;
  int NumberOfFrames = 101;
};
