#include "vtkKinemaGridFilter.h"

#include <algorithm>

#include "filters/arrays/attributes.h"
#include "filters/arrays/settings.h"
#include "filters/grid/fill_review.h"
#include "filters/grid/grid_velocity.h"
#include "filters/grid/unit_review.h"
#include "filters/mesh/mesh_defaults.h"
#include "filters/mesh/mesh_prototype.h"
#include "filters/parallel/controller_ranks.h"
#include "filters/pipeline/grid_series.h"
#include "filters/pipeline/mesh_series.h"
#include "filters/pipeline/pipeline_walk.h"
#include "vtkCellData.h"
#include "vtkDataSet.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkPointData.h"

vtkKinemaGridFilter::vtkKinemaGridFilter() {
  this->DeclareVelocity();
  this->DeclareArray(MASK);
}

void vtkKinemaGridFilter::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Boundaries: " << this->XMinBoundary << " " << this->XMaxBoundary << " "
     << this->YMinBoundary << " " << this->YMaxBoundary << " " << this->ZMinBoundary << " "
     << this->ZMaxBoundary << "\n";
  os << indent << "PeriodicEndsRepeat: " << this->PeriodicEndsRepeat << "\n";
  os << indent << "Coordinates: " << this->Coordinates << "\n";
  os << indent << "VelocityFrame: " << this->VelocityFrame << "\n";
  os << indent << "BeyondData: " << this->BeyondData << "\n";
  os << indent << "TimeScale: " << this->TimeScale << "\n";
  os << indent << "LengthScale: " << this->LengthScale << "\n";
  os << indent << "FillValues:";
  for (const double value : this->FillValues) os << " " << value;
  os << "\n";
}

void vtkKinemaGridFilter::AddFillValue(double value) {
  this->FillValues.push_back(value);
  this->Modified();
}

void vtkKinemaGridFilter::ClearFillValues() {
  this->FillValues.clear();
  this->Modified();
}

kinema::GridOptions vtkKinemaGridFilter::GetGridOptions() const {
  for (const auto& [name, scale] :
       {std::pair{"TimeScale", this->TimeScale}, {"LengthScale", this->LengthScale}}) {
    if (!(scale >= 1e-100 && scale <= 1e100))
      throw kinema::Error("", name, " is ", scale, ". Set it to a number above 0; the default is 1.");
  }
  std::vector<double> fillValues;  // NaN always marks a solid
  std::copy_if(this->FillValues.begin(), this->FillValues.end(), std::back_inserter(fillValues),
               [](double value) { return !std::isnan(value); });
  for (const double value : fillValues) kinema::checkFinite("One of FillValues", value);
  const auto face = [](const char* name, int value) {
    return kinema::checkedChoice<kinema::Boundary>(name, value, BOUNDARY_PERIODIC);
  };
  return {{face("XMinBoundary", this->XMinBoundary), face("XMaxBoundary", this->XMaxBoundary),
           face("YMinBoundary", this->YMinBoundary), face("YMaxBoundary", this->YMaxBoundary),
           face("ZMinBoundary", this->ZMinBoundary), face("ZMaxBoundary", this->ZMaxBoundary)},
          this->PeriodicEndsRepeat != 0,
          kinema::checkedChoice<bool>("Coordinates", this->Coordinates, COORDINATES_LONGITUDE_LATITUDE),
          this->TimeScale,
          this->LengthScale,
          fillValues};
}

kinema::MediumSelection vtkKinemaGridFilter::GetMediumSelection() const {
  return {this->UsesVelocity() ? std::optional(this->GetVelocitySelection()) : std::nullopt,
          this->GetSelection(MASK), this->GetSelection(DIFFUSIVITY_ARRAY)};
}

std::unique_ptr<kinema::GridSeries> vtkKinemaGridFilter::OpenSeries(vtkDataObject* input,
                                                                    const kinema::RunSettings& settings) {
  return this->OpenSeries(input, settings, this->GetMediumSelection());
}

std::unique_ptr<kinema::GridSeries> vtkKinemaGridFilter::OpenSeries(vtkDataObject* input,
                                                                    const kinema::RunSettings& settings,
                                                                    kinema::MediumSelection selection) {
  const kinema::BeyondData beyondData = this->GetBeyondDataChoice();
  this->InheritSolids(kinema::gridIn(input), selection);
  return std::make_unique<kinema::GridSeries>(
      this->Input(), input, selection, settings, beyondData,
      [this](const auto& arrays) -> kinema::InputSeries& { return this->OriginOf(arrays); });
}

kinema::MeshSelection vtkKinemaGridFilter::GetMeshSelection(const kinema::MediumSelection& selection) const {
  return {selection.velocity.value_or(kinema::VectorSelection()),
          selection.mask,
          kinema::checkedChoice<bool>("VelocityFrame", this->VelocityFrame, VELOCITY_FRAME_GRID) &&
              selection.velocity.has_value(),
          this->GetGridOptions(),
          selection.velocity.has_value(),
          selection.diffusivity,
          selection.maps,
          selection.inherited};
}

std::unique_ptr<kinema::MeshSeries> vtkKinemaGridFilter::OpenSeries(const kinema::MeshBlocks& blocks,
                                                                    const kinema::MeshMedium& medium,
                                                                    const kinema::RunSettings& settings,
                                                                    int haloWidth) {
  auto series = std::make_unique<kinema::MeshSeries>(
      this->Input(), blocks, medium, kinema::meshOptionsOf(medium.selection().options, haloWidth), settings,
      this->GetBeyondDataChoice(),
      [this](const auto& arrays) -> kinema::InputSeries& { return this->OriginOf(arrays); });
  this->Mesh = series->mesh();
  return series;
}

void vtkKinemaGridFilter::InheritSolids(vtkDataSet* arrays, kinema::MediumSelection& selection) const {
  const bool isMasked = arrays->GetPointData()->HasArray(kinema::validMaskName) +
                            arrays->GetCellData()->HasArray(kinema::validMaskName) >
                        0;
  if (const vtkKinemaGridFilter* upstream = this->GetUpstreamGridFilter();
      isMasked && upstream != nullptr && upstream->SolidMarkers) {
    selection.inherited = *upstream->SolidMarkers;
    // That mask counts without being named, and the filter's own input may lack it.
    if (selection.mask.name == kinema::validMaskName) selection.mask = {};
  }
}

kinema::BeyondData vtkKinemaGridFilter::GetBeyondDataChoice() const {
  return kinema::checkedChoice<kinema::BeyondData>("BeyondData", this->BeyondData, BEYOND_DATA_LOOP);
}

// The series repeats the warnings at every frame, but this update may fail before it writes a frame.
void vtkKinemaGridFilter::WarnAtEveryFrame(kinema::MediumSeries& series,
                                           const std::vector<std::string>& warnings) {
  series.addWarnings(warnings);
  for (const std::string& warning : warnings) this->Warn(warning);
}

void vtkKinemaGridFilter::ReviewInput(kinema::GridSeries& series, vtkDataObject* input,
                                      const std::vector<kinema::FoundArray>& evolved, bool masksLargeValues) {
  const kinema::GridOptions options = this->GetGridOptions();
  vtkDataSet* grid = kinema::gridIn(input);
  const kinema::GridMedium medium(grid, series.shape(), series.selection());
  this->SolidMarkers = std::make_shared<std::vector<kinema::SolidMarker>>(
      medium.markers(evolved, {masksLargeValues, options.fillValues}));
  const std::vector<kinema::SubsampledComponent> columns =
      kinema::subsample(series.ranks(), series.shape(), options, medium, evolved);
  const auto warn = [&](const std::vector<std::string>& warnings) {
    this->WarnAtEveryFrame(series, warnings);
  };
  warn(kinema::reviewFillValues(columns, masksLargeValues));
  const std::optional<kinema::VectorSource>& velocity = medium.velocity();
  if (!velocity) return;
  warn({kinema::reviewVelocityName(*velocity),
        this->ReviewOrigin("The velocity " + velocity->label, velocity->arrays(), series.mediumInput())});
  const kinema::UnitClues clues{kinema::axisNamesInFile(this, columns.front().source.found.name()),
                                series.usualTimeStep(), !kinema::rescalesTime(this)};
  warn(kinema::reviewUnits(grid, kinema::extentOf(series.shape(), options), options, columns, clues));
}

void vtkKinemaGridFilter::ReviewInput(kinema::MeshSeries& series, const kinema::MeshBlocks& blocks,
                                      const std::vector<kinema::FoundArray>& evolved, bool masksLargeValues) {
  kinema::Ranks& ranks = series.ranks();
  const kinema::MeshMedium medium(ranks, blocks, series.selection());
  const kinema::GridOptions& options = series.selection().options;
  const vtkSmartPointer<vtkDataSet> prototype = kinema::prototypeOf(ranks, blocks);
  this->SolidMarkers = std::make_shared<std::vector<kinema::SolidMarker>>(
      medium.markers(prototype, evolved, {masksLargeValues, options.fillValues}));
  const std::vector<kinema::SubsampledComponent> columns = medium.subsample(evolved);
  this->WarnAtEveryFrame(series, {medium.warning()});
  if (const std::optional<kinema::VectorSource> velocity = medium.velocityIn(prototype))
    this->WarnAtEveryFrame(series, {this->ReviewOrigin("The velocity " + velocity->label, velocity->arrays(),
                                                       series.mediumInput())});
  // The first rank that has cells speaks for all.
  if (ranks.smallest(columns.empty() ? ranks.size() : ranks.rank()) != ranks.rank()) return;
  this->WarnAtEveryFrame(series, kinema::reviewFillValues(columns, masksLargeValues));
  if (!series.selection().hasVelocity) return;
  this->WarnAtEveryFrame(series,
                         kinema::reviewMeshUnits(blocks, series.mesh()->survey(), options, columns,
                                                 {{}, series.usualTimeStep(), !kinema::rescalesTime(this)}));
}

vtkKinemaGridFilter* vtkKinemaGridFilter::GetUpstreamGridFilter() const {
  auto* self = const_cast<vtkKinemaGridFilter*>(this);  // VTK's getters are not const
  return self->GetNumberOfInputConnections(0) > 0
             ? vtkKinemaGridFilter::SafeDownCast(kinema::producerOf(self))
             : nullptr;
}

const std::vector<double>& vtkKinemaGridFilter::GetTimesOfMedium(double time) {
  if (this->IsMeshAt(time)) {
    kinema::Ranks& ranks = this->Input().ranks();
    const kinema::MeshBlocks blocks = kinema::meshBlocksOf(ranks, this->InputAt(time), true);
    const kinema::MeshMedium medium(ranks, blocks, this->GetMeshSelection(this->GetMediumSelection()));
    return this->OriginOf(medium.arraysIn(kinema::prototypeOf(ranks, blocks))).times();
  }
  vtkDataSet* grid = kinema::gridIn(this->InputAt(time));
  const kinema::GridShape shape(grid);
  return this->OriginOf(kinema::GridMedium(grid, shape, this->GetMediumSelection()).arrays()).times();
}

// Also restores the inputs of the grid filters upstream, which OriginOf may have had us read. Such a filter
// passes no time request on if it does not animate.
void vtkKinemaGridFilter::RestoreInputs() {
  this->Superclass::RestoreInputs();
  const std::optional<double> asked = this->Input().askedTime();
  for (vtkKinemaGridFilter* filter = this->GetUpstreamGridFilter(); filter != nullptr;
       filter = filter->GetUpstreamGridFilter()) {
    kinema::InputSeries& series = filter->Input();
    series.restore(asked ? asked : series.askedTime());
  }
}

// A Kinema filter upstream does not interpolate the arrays that it passes through: like a reader's, they jump
// from one time step to the next. A velocity read from it would be a staircase in time, or frozen if it does
// not animate. So such arrays are read from that filter's own input.
kinema::InputSeries& vtkKinemaGridFilter::OriginOf(const std::vector<kinema::FoundArray>& arrays) {
  vtkKinemaGridFilter* upstream = this->GetUpstreamGridFilter();
  const auto isPassedOn = [&](const kinema::FoundArray& found) { return upstream->PassesOn(found.name()); };
  if (upstream == nullptr || !std::all_of(arrays.begin(), arrays.end(), isPassedOn)) {
    return this->Input();
  }
  return upstream->OriginOf(arrays);
}

std::string vtkKinemaGridFilter::ReviewOrigin(const std::string& label,
                                              const std::vector<kinema::FoundArray>& arrays,
                                              const kinema::InputSeries& series) {
  const kinema::InputSeries& origin = this->OriginOf(arrays);
  const std::vector<double>& steps = origin.times();
  if (steps.size() < 2) return "";
  const auto areOne = [&](double a, double b) {
    return std::abs(a - b) <= 1e-6 * (steps.back() - steps.front());
  };
  bool isBetween = false;
  for (vtkKinemaGridFilter* filter = this; &filter->Input() != &origin;
       filter = filter->GetUpstreamGridFilter()) {
    isBetween = isBetween || &filter->Input() == &series;
    const std::vector<double>& frames = filter->Input().times();
    const bool areSteps = frames.size() > 1 && std::search(steps.begin(), steps.end(), frames.begin(),
                                                           frames.end(), areOne) != steps.end();
    if (!isBetween || areSteps) continue;
    return label +
           " changes in jumps or is frozen. It is read from the frames of a Kinema filter upstream, which "
           "makes another array that this run needs. In each such filter, turn on Animate and set StartTime, "
           "Duration and NumberOfFrames so that the frames are the source's time steps. Temporal "
           "Interpolator makes uneven steps even.";
  }
  return "";
}

void vtkKinemaGridFilter::DropState() {
  this->Superclass::DropState();
  this->Mesh.reset();
}

bool vtkKinemaGridFilter::IsMeshAt(double time) {
  return (this->VelocityFrame == VELOCITY_FRAME_GRID && this->UsesVelocity()) ||
         !this->Input().isGridAt(time);
}

vtkDataObject* vtkKinemaGridFilter::InputAt(double time) {
  return this->IsMeshAt(time) ? this->Input().at(time) : this->Input().wholeGridAt(time);
}

std::string vtkKinemaGridFilter::Suggest(const std::string& property, vtkDataObject* input) {
  if (property != "Velocity") return this->Superclass::Suggest(property, input);
  if (input == nullptr) return "";
  if (!this->IsMeshAt(this->GetStartTime()))
    return kinema::defaultGridVelocity(kinema::gridIn(input)).suggestion();
  kinema::Ranks& ranks = this->Input().ranks();
  const kinema::ArraySelection found =
      kinema::defaultMeshVelocity(ranks, kinema::meshBlocksOf(ranks, input, true));
  return kinema::concat(found.association, " ", found.isSet() ? found.name : "None");
}

double vtkKinemaGridFilter::SuggestDuration(vtkDataObject* input) {
  const std::vector<double>& times = this->Input().times();
  const double start = this->GetStartTime();
  if (times.size() > 1) return (start < times.back() ? times.back() : times.front()) - start;

  if (this->IsMeshAt(start)) {
    kinema::Ranks& ranks = this->Input().ranks();
    const kinema::MeshBlocks blocks = kinema::meshBlocksOf(ranks, input, true);
    return kinema::roundedEstimate(kinema::crossingTime(
        ranks, blocks, {ranks, blocks, this->GetMeshSelection(this->GetMediumSelection())}));
  }
  vtkDataSet* grid = kinema::gridIn(input);
  const kinema::GridShape shape(grid);
  const kinema::VectorSource velocity = kinema::findGridVelocity(grid, shape, this->GetVelocitySelection());
  return kinema::roundedEstimate(
      kinema::crossingTime(this->Input().ranks(), shape, this->GetGridOptions(), velocity));
}

bool vtkKinemaGridFilter::TryReading(const std::function<void()>& read) {
  bool hasWorked = true;
  try {
    // No request has yet said which piece is wanted.
    kinema::Ranks& ranks = kinema::serverRanks();
    ranks.together([&] {
      this->Input().askForPieceOf(ranks);
      read();
    });
  } catch (const std::bad_alloc&) {
    throw;  // the failure may not recur, and the data would then have no extent to fill
  } catch (const std::exception&) {
    this->Input().forget();
    hasWorked = false;
  }
  if (this->Input().hasMovedUpstream())
    kinema::serverRanks().together([&] { this->Input().restore(this->Input().askedTime()); });
  return hasWorked;
}

bool vtkKinemaGridFilter::PublishInputTimes(vtkInformation* output,
                                            const std::function<void(vtkDataObject*)>& readAlso) {
  this->Input().readInformation();
  this->Input().noteRequest();
  this->Times = this->Input().times();
  // A Kinema filter that does not animate publishes no times, but the velocity that it passes on has them.
  const bool mayHideTimes =
      this->Times.empty() && vtkKinemaGridFilter::SafeDownCast(kinema::producerOf(this)) != nullptr;
  const bool hasWorked = (!readAlso && !mayHideTimes) || this->TryReading([&] {
    const double time = kinema::requestedTimeAmong(this->Times, output);
    vtkDataObject* input = this->InputAt(time);
    if (readAlso) readAlso(input);
    if (mayHideTimes) this->Times = this->GetTimesOfMedium(time);
  });
  kinema::publishTimes(output, this->Times);
  return hasWorked;
}

double vtkKinemaGridFilter::GetRequestedInputTime() {
  return kinema::requestedTimeAmong(this->Times, this->GetRequest());
}

void vtkKinemaGridFilter::RunAtRequestedTime(double duration, vtkInformationVector* outputs) {
  const kinema::Schedule schedule{this->GetRequestedInputTime(), duration, 1, false};
  kinema::checkFinite("The requested time", schedule.start);
  this->RunOnce(schedule, outputs);
  if (!this->Times.empty())
    vtkDataObject::GetData(outputs)->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), schedule.start);
}
