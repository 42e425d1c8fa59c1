#include "vtkKinemaGalaxySource.h"

#include <algorithm>

#include "core/devices/node_ranks.h"
#include "core/rank_lists.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/field_data.h"
#include "filters/arrays/points.h"
#include "filters/arrays/settings.h"
#include "filters/parallel/controller_ranks.h"
#include "sources/galaxy.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkObjectFactory.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"
#include "vtkStreamingDemandDrivenPipeline.h"

vtkStandardNewMacro(vtkKinemaGalaxySource);

namespace {

void checkCount(int count, int fewest) {
  if (count < fewest) throw kinema::Error("NumberOfBodies is ", count, ". Set it to ", fewest, " or more.");
}

void checkFits(std::int64_t count, const kinema::Ranks& ranks) {
  const size_t need = count * (kinema::Galaxy::floatsPerBody * sizeof(float) + 2 * sizeof(vtkIdType));
  const size_t available = kinema::freeBytesPerRank(kinema::cpuDevice(), ranks);
  if (need > available) {
    throw kinema::Error("Not enough memory: the galaxy needs ", kinema::toMebibytes(need),
                        " MiB of host memory and ", available >> 20U,
                        " MiB is available. Lower NumberOfBodies.");
  }
}

}  // namespace

vtkKinemaGalaxySource::vtkKinemaGalaxySource() {
  this->SetNumberOfInputPorts(0);
}

void vtkKinemaGalaxySource::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Model: " << this->Model << "\n";
  os << indent << "NumberOfBodies: " << this->NumberOfBodies << "\n";
  os << indent << "Seed: " << this->Seed << "\n";
}

int vtkKinemaGalaxySource::FillOutputPortInformation(int, vtkInformation* info) {
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkPolyData");
  return 1;
}

int vtkKinemaGalaxySource::RequestInformation(vtkInformation*, vtkInformationVector**,
                                              vtkInformationVector* outputs) {
  outputs->GetInformationObject(0)->Set(CAN_HANDLE_PIECE_REQUEST(), 1);
  return 1;
}

void vtkKinemaGalaxySource::Execute(vtkInformationVector* outputs) {
  const auto model = kinema::checkedChoice<kinema::GalaxyModel>("Model", this->Model, MODEL_COLLISION);
  checkCount(this->NumberOfBodies, model == kinema::GalaxyModel::Collision ? 2 : 1);
  const int pieces = kinema::piecesOf(this->GetRequest());
  const auto startOf = [&](int number) {
    return kinema::evenPartStart(this->NumberOfBodies, std::clamp(number, 0, pieces), pieces);
  };
  const int number = this->GetRequest()->Get(vtkStreamingDemandDrivenPipeline::UPDATE_PIECE_NUMBER());
  const kinema::GalaxyPiece piece{startOf(number), startOf(number + 1)};
  kinema::Ranks& ranks = this->GetRanks();
  checkFits(piece.end - piece.begin, ranks);
  // A script may ask any rank for any piece. The ranks work together only if each is asked for its own.
  const bool sharesWork = !ranks.any(number != ranks.rank());
  kinema::Context context(
      kinema::cpuDevice(), [this](double fraction) { return this->KeepGoing(fraction); },
      sharesWork ? ranks : kinema::oneRank());
  const kinema::Galaxy galaxy = kinema::makeGalaxy(context, model, this->NumberOfBodies, this->Seed, piece);

  vtkPolyData* output = vtkPolyData::GetData(outputs);
  kinema::setCoordinates(output, kinema::wrapBuffer<float>(galaxy.positions, 3, "Points"));
  output->SetVerts(kinema::makeStridedCells(piece.end - piece.begin, 1));
  output->GetPointData()->AddArray(kinema::wrapBuffer<float>(galaxy.masses, 1, "Mass"));
  output->GetPointData()->SetVectors(kinema::wrapBuffer<float>(galaxy.velocities, 3, "Velocity"));
  output->GetPointData()->AddArray(kinema::wrapBuffer<float>(galaxy.components, 1, "Component"));
  kinema::setFieldDevice(output, context.device(), context.device().name());
}
