/**
 * @class vtkKinemaStreamlines
 * @brief One line for each seed, through the flow as it is at the requested time.
 *
 * It publishes the input's times, so it has no use for Duration, StartTime, TimeStep, frames or checkpoints.
 * It makes 1,000 seeds by default.
 */
#pragma once

#include "vtkKinemaSeededFilter.h"

class VTKKINEMAFILTERS_EXPORT vtkKinemaStreamlines : public vtkKinemaSeededFilter {
public:
  static vtkKinemaStreamlines* New();
  vtkTypeMacro(vtkKinemaStreamlines, vtkKinemaSeededFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Directions { DIRECTION_BOTH, DIRECTION_FORWARD, DIRECTION_BACKWARD };

  vtkSetMacro(Direction, int);
  vtkGetMacro(Direction, int);

  /// Each way from the seed, in the input's coordinates. 0, the default, means the diagonal of the bounds.
  vtkSetMacro(MaximumLength, double);
  vtkGetMacro(MaximumLength, double);

  /// Each way from the seed. The default is 2,000.
  vtkSetMacro(MaximumSteps, int);
  vtkGetMacro(MaximumSteps, int);

  /// The longest step, in cells. The default is 0.5.
  vtkSetMacro(StepLength, double);
  vtkGetMacro(StepLength, double);

protected:
  vtkKinemaStreamlines() : vtkKinemaSeededFilter(1000) {}
  ~vtkKinemaStreamlines() override = default;

  std::unique_ptr<kinema::Run> StartRun(vtkDataObject* input, const kinema::RunSettings& settings) override;
  std::string Suggest(const std::string& property, vtkDataObject* input) override;
  void Execute(vtkInformationVector* outputs) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;

private:
  int Direction = DIRECTION_BOTH;
  double MaximumLength = 0;
  int MaximumSteps = 2000;
  double StepLength = 0.5;
};
