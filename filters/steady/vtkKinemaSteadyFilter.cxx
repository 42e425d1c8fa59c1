#include "vtkKinemaSteadyFilter.h"

#include "core/error.h"
#include "filters/pipeline/input_series.h"
#include "vtkInformationVector.h"

void vtkKinemaSteadyFilter::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Tolerance: " << this->Tolerance << "\n";
}

int vtkKinemaSteadyFilter::RequestInformation(vtkInformation*, vtkInformationVector**,
                                              vtkInformationVector* outputs) {
  this->PublishInputTimes(outputs->GetInformationObject(0));
  return 1;
}

int vtkKinemaSteadyFilter::RequestUpdateExtent(vtkInformation*, vtkInformationVector**,
                                               vtkInformationVector*) {
  this->Input().passRequest();
  return 1;
}

void vtkKinemaSteadyFilter::Execute(vtkInformationVector* outputs) {
  if (!(this->Tolerance > 0 && this->Tolerance < 1))
    throw kinema::Error("Tolerance is ", this->Tolerance, ". Set it between 0 and 1, such as 1e-6.");
  this->RunAtRequestedTime(0, outputs);
}
