#include "vtkKinemaParticleAdvection.h"

#include "filters/arrays/settings.h"
#include "filters/particles/grid_input.h"
#include "filters/particles/tracer_run.h"
#include "vtkObjectFactory.h"

vtkStandardNewMacro(vtkKinemaParticleAdvection);

vtkKinemaParticleAdvection::vtkKinemaParticleAdvection() : vtkKinemaSeededFilter(10000) {
  this->SetNumberOfOutputPorts(2);
}

void vtkKinemaParticleAdvection::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Interpolation: " << this->Interpolation << "\n";
  os << indent << "Diffusivity: " << this->Diffusivity << "\n";
  os << indent << "InjectionInterval: " << this->InjectionInterval << "\n";
  os << indent << "TrailLength: " << this->TrailLength << "\n";
}

void vtkKinemaParticleAdvection::SetTrailLength(int frames) {
  if (std::exchange(this->TrailLength, frames) != frames) this->OutputModified();
}

std::unique_ptr<kinema::Run> vtkKinemaParticleAdvection::StartRun(vtkDataObject* input,
                                                                  const kinema::RunSettings& settings) {
  kinema::checkNotNegative("Diffusivity", this->Diffusivity);
  kinema::checkNotNegative("InjectionInterval", this->InjectionInterval);
  kinema::ParticleRequest request = this->MakeSeededRequest(input, settings, settings.duration < 0);
  if (const auto* grid = dynamic_cast<kinema::GridInput*>(request.flow.get());
      grid != nullptr && this->Diffusivity > 0)
    grid->series().shape().requireRightAngles("the random walk");
  request.method.wantsHardware =
      kinema::checkedChoice<bool>("Interpolation", this->Interpolation, INTERPOLATION_HARDWARE);
  request.method.diffusivity = this->Diffusivity;
  request.method.injectionInterval = this->InjectionInterval;
  return kinema::startTracerRun(std::move(request), [this] { return this->TrailLength; });
}
