#include "vtkKinemaFTLE.h"

#include "filters/parallel/controller_ranks.h"
#include "filters/particles/lyapunov_run.h"
#include "filters/particles/seed_lattice.h"
#include "vtkImageData.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkObjectFactory.h"
#include "vtkStreamingDemandDrivenPipeline.h"

vtkStandardNewMacro(vtkKinemaFTLE);

using Pipeline = vtkStreamingDemandDrivenPipeline;

void vtkKinemaFTLE::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Refinement: " << this->Refinement << "\n";
}

int vtkKinemaFTLE::FillOutputPortInformation(int, vtkInformation* info) {
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkImageData");
  return 1;
}

// Half of an unsteady input's time range, so that runs that start in the first half stay within the data.
double vtkKinemaFTLE::SuggestDuration(vtkDataObject* input) {
  const std::vector<double>& times =
      this->Input().times().empty() ? this->GetTimesOfMedium(kinema::gridIn(input)) : this->Input().times();
  return times.size() > 1 ? (times.back() - times.front()) / 2 : this->Superclass::SuggestDuration(input);
}

// A composite or a rectilinear grid does not announce its geometry, so the geometry is taken from the data.
int vtkKinemaFTLE::RequestInformation(vtkInformation*, vtkInformationVector**,
                                      vtkInformationVector* outputs) {
  this->Input().readInformation();
  this->Input().noteRequest();
  vtkInformation* output = outputs->GetInformationObject(0);
  this->Times = this->Input().times();
  const vtkNew<vtkImageData> image;
  try {
    // No request has yet said which piece is wanted.
    kinema::Ranks& ranks = kinema::serverRanks();
    ranks.together([&] {
      this->Input().askForPieceOf(ranks);
      vtkDataSet* grid = kinema::gridIn(this->InputAt(kinema::requestedTimeAmong(this->Times, output)));
      kinema::refineGrid(grid, kinema::GridShape(grid), this->Refinement, image);
      // A Kinema filter that does not animate publishes no times, but the velocity that it passes on has
      // them.
      if (this->Times.empty()) this->Times = this->GetTimesOfMedium(grid);
    });
  } catch (const std::bad_alloc&) {
    throw;  // the failure may not recur, and the data would then have no extent to fill
  } catch (const std::exception&) {
    this->Input().forget();
    image->Initialize();  // reported when the data is asked for
  }
  if (this->Input().hasMovedUpstream())
    kinema::serverRanks().together([&] { this->Input().restore(this->Input().askedTime()); });
  kinema::publishTimes(output, this->Times);
  kinema::publishGeometry(output, image);
  return 1;
}

int vtkKinemaFTLE::RequestUpdateExtent(vtkInformation*, vtkInformationVector**, vtkInformationVector*) {
  this->Input().passRequest();
  return 1;
}

std::unique_ptr<kinema::Run> vtkKinemaFTLE::StartRun(vtkDataObject* input,
                                                     const kinema::RunSettings& settings) {
  kinema::ParticleRequest request = this->MakeRequest(input, settings, false);
  const vtkNew<vtkImageData> lattice;
  kinema::refineGrid(kinema::gridIn(input), request.series->shape(), this->Refinement, lattice);
  return kinema::startLyapunovRun(std::move(request), lattice,
                                  this->GetRequest()->Get(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS()));
}

void vtkKinemaFTLE::Execute(vtkInformationVector* outputs) {
  const kinema::Schedule schedule{kinema::requestedTimeAmong(this->Times, this->GetRequest()),
                                  this->GetDuration(), 1, false};
  kinema::checkLyapunovSchedule(schedule);
  this->RunOnce(schedule, outputs);
  if (!this->Times.empty())
    vtkDataObject::GetData(outputs)->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), schedule.start);
}
