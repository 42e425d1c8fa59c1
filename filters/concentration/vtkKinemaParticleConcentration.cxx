#include "vtkKinemaParticleConcentration.h"

#include <algorithm>

#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/composite.h"
#include "filters/arrays/field_data.h"
#include "filters/arrays/settings.h"
#include "filters/concentration/input_cells.h"
#include "filters/concentration/particle_cloud.h"
#include "filters/grid/plain_grid.h"
#include "filters/grid/unit_review.h"
#include "filters/pipeline/pipeline_walk.h"
#include "vtkCellData.h"
#include "vtkDataSet.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkKinemaGridFilter.h"
#include "vtkObjectFactory.h"
#include "vtkStreamingDemandDrivenPipeline.h"

vtkStandardNewMacro(vtkKinemaParticleConcentration);

namespace {

using Pipeline = vtkStreamingDemandDrivenPipeline;

constexpr int particlesPort = 1;

/// Blocks that take no particle, such as a mesh's patches, get zeros.
void addCellArray(vtkDataObject* output, const std::vector<vtkDataSet*>& binned, const kinema::Buffer& values,
                  const char* name) {
  const auto add = [&](vtkDataSet* block, const kinema::Buffer& own) {
    block->GetCellData()->AddArray(kinema::wrapBuffer<double>(own, 1, name));
  };
  std::size_t offset = 0;
  for (vtkDataSet* block : binned) {
    const std::size_t bytes = block->GetNumberOfCells() * sizeof(double);
    add(block, values.part(std::exchange(offset, offset + bytes), bytes));
  }
  for (vtkDataSet* block : kinema::blocksOf(output)) {
    if (std::find(binned.begin(), binned.end(), block) == binned.end())
      add(block, kinema::cpuDevice().upload(std::vector<double>(block->GetNumberOfCells())));
  }
}

std::string particlesLie(std::int64_t count) {
  return kinema::concat(count, count == 1 ? " particle lies" : " particles lie");
}

std::string warningOfOutside(std::int64_t count) {
  if (count == 0) return "";
  return particlesLie(count) +
         " outside the input's cells, and the concentration leaves out what is there. To count all, give an "
         "Input that covers the particles.";
}

std::string warningOfFar(std::int64_t count) {
  if (count == 0) return "";
  return particlesLie(count) +
         " over a cell's width from the surface, and each counts in its nearest cell. For deposition, set "
         "Statuses to 2, and give all the walls as Input. To leave out what is beyond a map's edges, give a "
         "flat image as Input, or Clip the particles.";
}

/// Whether the nearest filter upstream that has Coordinates takes them for degrees.
bool isMadeInDegrees(vtkAlgorithm* source) {
  if (auto* filter = vtkKinemaGridFilter::SafeDownCast(source))
    return filter->GetCoordinates() == vtkKinemaGridFilter::COORDINATES_LONGITUDE_LATITUDE;
  // A filter in between may have moved the points, as onto a globe.
  return source->GetTotalNumberOfInputConnections() == 1 && source->GetNumberOfInputConnections(0) == 1 &&
         source->IsA("vtkTransformFilter") == 0 && source->IsA("vtkArrayCalculator") == 0 &&
         isMadeInDegrees(source->GetInputAlgorithm(0, 0));
}

}  // namespace

struct vtkKinemaParticleConcentration::Internals {
  kinema::InputCells cells;
};

vtkKinemaParticleConcentration::vtkKinemaParticleConcentration() : Internal(std::make_unique<Internals>()) {
  this->SetNumberOfInputPorts(2);
}

vtkKinemaParticleConcentration::~vtkKinemaParticleConcentration() = default;

void vtkKinemaParticleConcentration::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Statuses:";
  for (const int status : this->Statuses) os << " " << status;
  os << "\n" << indent << "Coordinates: " << this->Coordinates << "\n";
}

void vtkKinemaParticleConcentration::AddStatus(int status) {
  this->Statuses.push_back(status);
  this->Modified();
}

void vtkKinemaParticleConcentration::ClearStatuses() {
  this->Statuses.clear();
  this->Modified();
}

// Particles is optional to the pipeline, so that our own error can say what to do.
int vtkKinemaParticleConcentration::FillInputPortInformation(int port, vtkInformation* info) {
  if (port == particlesPort) info->Set(vtkAlgorithm::INPUT_IS_OPTIONAL(), 1);
  return this->Superclass::FillInputPortInformation(port, info);
}

int vtkKinemaParticleConcentration::RequestDataObject(vtkInformation*, vtkInformationVector** inputs,
                                                      vtkInformationVector* outputs) {
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  const int type = input != nullptr ? input->GetDataObjectType() : VTK_POLY_DATA;
  return int(SetOutputDataObject(type, outputs->GetInformationObject(0), /*exact=*/true));
}

// The pipeline has copied the Input's times, which stand if the particles have none.
int vtkKinemaParticleConcentration::RequestInformation(vtkInformation*, vtkInformationVector** inputs,
                                                       vtkInformationVector* outputs) {
  vtkInformation* particles = inputs[particlesPort]->GetInformationObject(0);
  if (particles == nullptr ||
      particles->Has(Pipeline::TIME_STEPS()) + particles->Has(Pipeline::TIME_RANGE()) == 0)
    return 1;
  for (auto* key : {Pipeline::TIME_STEPS(), Pipeline::TIME_RANGE()})
    outputs->GetInformationObject(0)->CopyEntry(particles, key);
  return 1;
}

// Both inputs are needed whole, whatever part of the output is asked for.
int vtkKinemaParticleConcentration::RequestUpdateExtent(vtkInformation*, vtkInformationVector** inputs,
                                                        vtkInformationVector*) {
  for (const int port : {0, particlesPort}) {
    vtkInformation* input = inputs[port]->GetInformationObject(0);
    if (input != nullptr && input->Has(Pipeline::WHOLE_EXTENT()) != 0)
      input->Set(Pipeline::UPDATE_EXTENT(), input->Get(Pipeline::WHOLE_EXTENT()), 6);
  }
  return 1;
}

void vtkKinemaParticleConcentration::DropState() {
  this->Internal->cells = {};
}

vtkDataObject* vtkKinemaParticleConcentration::CheckedInput(int port) {
  vtkDataObject* data =
      this->GetNumberOfInputConnections(port) > 0 ? this->GetInputDataObject(port, 0) : nullptr;
  if (data == nullptr) {
    throw kinema::Error(port == particlesPort ? "Particles" : "Input",
                        " is not set. Give the cells as Input, and the output of Advect Particles, or any "
                        "points, as Particles. In the window, right-click the filter and take Change Input.");
  }
  kinema::requireNoUpstreamError(data);
  return data;
}

void vtkKinemaParticleConcentration::ReviewCoordinates() {
  const kinema::InputCells& cells = this->Internal->cells;
  bool isInDegrees = isMadeInDegrees(this->GetInputAlgorithm(particlesPort, 0)) ||
                     kinema::looksLikeDegrees(cells.bounds, {}, "");
  for (const bool onCells : {false, true}) {
    vtkFieldData* arrays = cells.blocks.empty() ? nullptr : kinema::attributesOf(cells.blocks[0], onCells);
    for (int n = 0; arrays != nullptr && n < arrays->GetNumberOfArrays(); ++n) {
      const std::string name = kinema::textOf(arrays->GetArrayName(n));
      isInDegrees =
          isInDegrees || kinema::looksLikeDegrees(cells.bounds, kinema::axisNamesInFile(this, name), name);
    }
  }
  if (!isInDegrees) return;
  this->Warn(
      "X and Y look like degrees, and are taken for lengths, so Concentration is per square degree. Set "
      "Coordinates to Longitude Latitude.");
}

void vtkKinemaParticleConcentration::Execute(vtkInformationVector* outputs) {
  const bool isInDegrees =
      kinema::checkedChoice<bool>("Coordinates", this->Coordinates, COORDINATES_LONGITUDE_LATITUDE);
  if (this->Statuses.empty())
    throw kinema::Error("Statuses is empty. Give it 0 for the moving particles, or 2 for those on walls.");
  this->RequireEveryPiece();
  kinema::Ranks& ranks = this->GetRanks();
  vtkDataObject* input = this->CheckedInput(0);
  vtkDataObject* particles = this->CheckedInput(particlesPort);
  if (!ranks.any(!kinema::isEmpty(input)))
    throw kinema::Error("The input is empty. Check that the file or the filter upstream gives data.");

  vtkDataObject* output = vtkDataObject::GetData(outputs);
  kinema::passBlocks(input, output);
  kinema::mendFlatAxes(output);
  kinema::InputCells& cells = this->Internal->cells;
  cells = kinema::inputCellsOf(ranks, output, isInDegrees, cells);
  if (!isInDegrees) this->ReviewCoordinates();
  const kinema::ChosenParticles chosen = kinema::chooseParticles(ranks, particles, this->Statuses);
  this->WarnOnceOf("merged", chosen.warning);

  const kinema::Concentration concentration(ranks, *cells.bins, chosen.cloud,
                                            kinema::ghostCellsOf(cells.blocks, isInDegrees));
  const kinema::CellTally tally = concentration.compute(
      this->StartOnDevice([&](const kinema::Device& device) { return concentration.needOn(device); }));
  this->WarnOnceOf("outside", warningOfOutside(tally.strays.outside));
  this->WarnOnceOf("far", warningOfFar(tally.strays.far));

  if (cells.isCopy) {
    for (vtkDataSet* block : kinema::blocksOf(output)) kinema::makeEmpty(block);
  }
  addCellArray(output, cells.blocks, tally.counts, "Count");
  addCellArray(output, cells.blocks, tally.concentrations, "Concentration");
  for (vtkDataSet* block : kinema::blocksOf(output)) block->GetCellData()->SetActiveScalars("Concentration");
  kinema::setFieldCount(output, "ParticlesOutside", tally.strays.outside);
  this->DescribeDevice(output);
  // The copy came with the Input's time, at which the pipeline would take this frame for another.
  output->GetInformation()->Remove(vtkDataObject::DATA_TIME_STEP());
  if (vtkInformation* request = this->GetRequest();
      request->Has(Pipeline::UPDATE_TIME_STEP()) != 0 && request->Has(Pipeline::TIME_RANGE()) != 0)
    output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(),
                                  request->Get(Pipeline::UPDATE_TIME_STEP()));
}
