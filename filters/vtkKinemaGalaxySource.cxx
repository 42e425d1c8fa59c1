#include "vtkKinemaGalaxySource.h"

#include "bridge/arrays.h"
#include "bridge/points.h"
#include "bridge/settings.h"
#include "solvers/galaxy.h"
#include "vtkInformation.h"
#include "vtkObjectFactory.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"

vtkStandardNewMacro(vtkKinemaGalaxySource);

namespace {

void checkCount(int count, int fewest) {
  if (count < fewest) throw kinema::Error("NumberOfBodies is ", count, ". Set it to ", fewest, " or more.");
  const size_t need = count * (kinema::Galaxy::floatsForABody * sizeof(float) + 2 * sizeof(vtkIdType));
  const size_t available = kinema::cpuDevice().freeBytes();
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

void vtkKinemaGalaxySource::Execute(vtkInformationVector* outputs) {
  const auto model = kinema::checkedChoice<kinema::GalaxyModel>("Model", this->Model, MODEL_COLLISION);
  checkCount(this->NumberOfBodies, model == kinema::GalaxyModel::Collision ? 2 : 1);
  kinema::Context context(kinema::cpuDevice(), [this](double fraction) { return this->KeepGoing(fraction); });
  const kinema::Galaxy galaxy = kinema::makeGalaxy(context, model, this->NumberOfBodies, this->Seed);

  vtkPolyData* output = vtkPolyData::GetData(outputs);
  kinema::setCoordinates(output, kinema::wrapBuffer<float>(galaxy.positions, 3, "Points"));
  output->SetVerts(kinema::makeStridedCells(this->NumberOfBodies, 1));
  output->GetPointData()->AddArray(kinema::wrapBuffer<float>(galaxy.masses, 1, "Mass"));
  output->GetPointData()->SetVectors(kinema::wrapBuffer<float>(galaxy.velocities, 3, "Velocity"));
  output->GetPointData()->AddArray(kinema::wrapBuffer<float>(galaxy.components, 1, "Component"));
}
