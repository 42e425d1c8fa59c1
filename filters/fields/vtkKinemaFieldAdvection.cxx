#include "vtkKinemaFieldAdvection.h"

#include "filters/arrays/settings.h"
#include "transport/field_problem.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaFieldAdvection);

void vtkKinemaFieldAdvection::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Scheme: " << this->Scheme << "\n";
  os << indent << "Interpolation: " << this->Interpolation << "\n";
}

void vtkKinemaFieldAdvection::CompleteMethod(kinema::FieldMethod& method) const {
  method.scheme = kinema::checkedChoice<kinema::Scheme>("Scheme", this->Scheme, SCHEME_CONSERVATIVE);
  method.wantsHardware =
      kinema::checkedChoice<bool>("Interpolation", this->Interpolation, INTERPOLATION_HARDWARE);
}
