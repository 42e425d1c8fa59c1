#include "vtkKinemaParticleFilter.h"

#include "filters/arrays/settings.h"
#include "filters/particles/particle_input.h"
#include "filters/particles/particle_run.h"
#include "particles/particle_steps.h"

void vtkKinemaParticleFilter::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Integrator: " << this->Integrator << "\n";
  os << indent << "Tolerance: " << this->Tolerance << "\n";
}

kinema::ParticleRequest vtkKinemaParticleFilter::MakeRequest(vtkDataObject* input,
                                                             const kinema::RunSettings& settings,
                                                             bool seedsAreDouble) {
  kinema::ParticleMethod method;
  method.integrator =
      kinema::checkedChoice<kinema::ParticleIntegrator>("Integrator", this->Integrator, INTEGRATOR_RK2);
  if (this->Integrator == INTEGRATOR_RK45 && !(this->Tolerance >= 1e-15 && this->Tolerance <= 1)) {
    throw kinema::Error("Tolerance is ", this->Tolerance, ". Set it between 1e-15 and 1.");
  }
  if (std::abs(settings.duration) > kinema::largestTraced) {
    throw kinema::Error("Duration is ", settings.duration, ", and ", kinema::largestTraced,
                        " is the longest. Shorten it, or use a larger unit of time.");
  }
  method.tolerance = this->Tolerance;
  method.timeStep = settings.timeStep;
  method.duration = settings.duration;

  auto series = this->OpenSeries(input, settings);
  vtkDataSet* grid = kinema::gridIn(input);
  kinema::GridLayout layout =
      kinema::particleLayout(grid, series->shape(), this->GetVelocitySelection(), this->GetGridOptions());
  this->ReviewInput(*series, input, {}, false);
  const kinema::Placement placement = kinema::placementOf(series->shape(), layout);
  layout.distribute(series->ranks(),
                    std::max(settings.leastHalo, kinema::usualParticleHalo(method.integrator)));
  return {std::move(series),
          layout,
          placement,
          method,
          settings.usesDouble(seedsAreDouble),
          [this](const auto& needOn) -> kinema::Context& { return this->StartOnDevice(needOn); }};
}
