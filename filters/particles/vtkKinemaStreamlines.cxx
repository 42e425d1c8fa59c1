#include "vtkKinemaStreamlines.h"

#include "filters/arrays/settings.h"
#include "filters/particles/streamline_run.h"
#include "particles/particle_steps.h"
#include "vtkInformationVector.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaStreamlines);

using kinema::Error;

namespace {

double diagonalOf(const kinema::Bounds& bounds, bool isInDegrees) {
  const kinema::Vec3d extent = bounds.extent();
  return std::hypot(extent.x, extent.y, isInDegrees ? 0 : extent.z);
}

}  // namespace

void vtkKinemaStreamlines::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Direction: " << this->Direction << "\n";
  os << indent << "MaximumLength: " << this->MaximumLength << "\n";
  os << indent << "MaximumSteps: " << this->MaximumSteps << "\n";
  os << indent << "StepLength: " << this->StepLength << "\n";
}

std::string vtkKinemaStreamlines::Suggest(const std::string& property, vtkDataObject* input) {
  if (property != "MaximumLength") return this->Superclass::Suggest(property, input);
  const bool isInDegrees = this->GetCoordinates() == COORDINATES_LONGITUDE_LATITUDE;
  const double diagonal = input != nullptr ? diagonalOf(this->GetBoundsOf(input), isInDegrees) : 0;
  return kinema::numberSuggestion(std::isfinite(diagonal) ? diagonal : 0);
}

int vtkKinemaStreamlines::RequestInformation(vtkInformation*, vtkInformationVector**,
                                             vtkInformationVector* outputs) {
  this->PublishInputTimes(outputs->GetInformationObject(0));
  return 1;
}

int vtkKinemaStreamlines::RequestUpdateExtent(vtkInformation*, vtkInformationVector**,
                                              vtkInformationVector*) {
  this->PassRequests();
  return 1;
}

std::unique_ptr<kinema::Run> vtkKinemaStreamlines::StartRun(vtkDataObject* input,
                                                            const kinema::RunSettings& settings) {
  const auto direction =
      kinema::checkedChoice<kinema::LineDirection>("Direction", this->Direction, DIRECTION_BACKWARD);
  kinema::checkNotNegative("MaximumLength", this->MaximumLength);
  if (this->MaximumSteps < 1 || this->MaximumSteps > kinema::maxSteps)
    throw Error("MaximumSteps is ", this->MaximumSteps, ". Set it between 1 and 10,000,000.");
  if (!(this->StepLength >= 1e-3 && this->StepLength <= 10))
    throw Error("StepLength is ", this->StepLength, ". Set it between 0.001 and 10 cells.");
  kinema::ParticleRequest request =
      this->MakeSeededRequest(input, settings, direction == kinema::LineDirection::Backward);

  kinema::LineSettings lines;
  lines.maximumLength = this->MaximumLength > 0
                            ? this->MaximumLength
                            : diagonalOf(request.flow->bounds(), request.flow->isInDegrees());
  lines.maximumSteps = this->MaximumSteps;
  lines.stepLength = this->StepLength;
  // A line is drawn straight between its points, so it turns by little at each, whatever the integrator.
  constexpr double strainPerCell = 0.4;
  lines.strain =
      std::min(strainPerCell * this->StepLength, kinema::ruleOf(request.method.integrator).largestStrain);
  return kinema::startStreamlineRun(std::move(request), lines, direction);
}

void vtkKinemaStreamlines::Execute(vtkInformationVector* outputs) {
  this->RunAtRequestedTime(0, outputs);
}
