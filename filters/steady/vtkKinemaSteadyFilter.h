/**
 * @class vtkKinemaSteadyFilter
 * @brief What the filters that solve one linear problem share.
 *
 * They publish the input's times, and each update solves for the input at the requested time. So they have no
 * use for Duration, StartTime, Animate, frames or checkpoints. The output has the field data
 * `KinemaIterations` and `KinemaResidual`. A solve that does not converge is an error.
 */
#pragma once

#include "vtkKinemaEvolutionFilter.h"

class VTKKINEMAFILTERS_EXPORT vtkKinemaSteadyFilter : public vtkKinemaEvolutionFilter {
public:
  vtkTypeMacro(vtkKinemaSteadyFilter, vtkKinemaEvolutionFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  /// The largest `KinemaResidual` that counts as converged.
  vtkSetMacro(Tolerance, double);
  vtkGetMacro(Tolerance, double);

protected:
  explicit vtkKinemaSteadyFilter(double tolerance) : Tolerance(tolerance) {}
  ~vtkKinemaSteadyFilter() override = default;

  void Execute(vtkInformationVector* outputs) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;

private:
  double Tolerance;
};
