#include "vtkKinemaFlowSource.h"

#include <algorithm>

#include "core/devices/device_choice.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/field_data.h"
#include "filters/arrays/settings.h"
#include "filters/grid/grid_shape.h"
#include "filters/pipeline/schedule.h"
#include "sources/analytic_flow.h"
#include "vtkImageData.h"
#include "vtkInformation.h"
#include "vtkInformationVector.h"
#include "vtkObjectFactory.h"
#include "vtkPointData.h"
#include "vtkStreamingDemandDrivenPipeline.h"

vtkStandardNewMacro(vtkKinemaFlowSource);

using Pipeline = vtkStreamingDemandDrivenPipeline;

namespace {

constexpr int mostPointsPerAxis = 1 << 20;

bool isValidSize(int points) {
  return points >= 1 && points <= mostPointsPerAxis;
}

}  // namespace

vtkKinemaFlowSource::vtkKinemaFlowSource() {
  this->SetNumberOfInputPorts(0);
}

void vtkKinemaFlowSource::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Flow: " << this->Flow << "\n";
  os << indent << "Dimensions: " << this->Dimensions[0] << " " << this->Dimensions[1] << " "
     << this->Dimensions[2] << "\n";
  os << indent << "Duration: " << this->Duration << "\n";
  os << indent << "NumberOfFrames: " << this->NumberOfFrames << "\n";
}

int vtkKinemaFlowSource::FillOutputPortInformation(int, vtkInformation* info) {
  info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkImageData");
  return 1;
}

// Bad settings are reported when the data is asked for.
int vtkKinemaFlowSource::RequestInformation(vtkInformation*, vtkInformationVector**,
                                            vtkInformationVector* outputs) {
  std::array<int, 3> points{};
  for (int axis = 0; axis < 3; ++axis)
    points[axis] = isValidSize(this->Dimensions[axis]) ? this->Dimensions[axis] : 1;
  const kinema::AnalyticFlow flow(kinema::Flow(std::clamp<int>(this->Flow, FLOW_ABC, FLOW_DEFORMATION)),
                                  points);
  const int extent[] = {0, points[0] - 1, 0, points[1] - 1, 0, points[2] - 1};
  vtkInformation* output = outputs->GetInformationObject(0);
  output->Set(Pipeline::WHOLE_EXTENT(), extent, 6);
  output->Set(CAN_PRODUCE_SUB_EXTENT(), 1);
  output->Set(vtkDataObject::ORIGIN(), flow.origin().data(), 3);
  output->Set(vtkDataObject::SPACING(), flow.spacing().data(), 3);
  vtkDataObject::SetPointDataActiveScalarInfo(output, VTK_FLOAT, 1);
  kinema::publishTimes(
      output, kinema::Schedule{0, this->Duration, this->NumberOfFrames, !flow.isSteady()}.publishedTimes());
  return 1;
}

void vtkKinemaFlowSource::Execute(vtkInformationVector* outputs) {
  const std::array points{this->Dimensions[0], this->Dimensions[1], this->Dimensions[2]};
  if (!std::all_of(points.begin(), points.end(), isValidSize)) {
    throw kinema::Error("Dimensions is ", points[0], " x ", points[1], " x ", points[2],
                        ". Set each between 1 and ", mostPointsPerAxis, ".");
  }
  const kinema::AnalyticFlow flow(kinema::checkedChoice<kinema::Flow>("Flow", this->Flow, FLOW_DEFORMATION),
                                  points);
  const kinema::Schedule schedule{0, this->Duration, this->NumberOfFrames, true};
  if (!flow.isSteady()) schedule.check();
  const bool timeIsRequested = !flow.isSteady() && this->GetRequest()->Has(Pipeline::UPDATE_TIME_STEP()) != 0;
  const double time = timeIsRequested ? schedule.requestedTime(this->GetRequest()) : 0;

  std::array<int, 6> extent{};
  this->GetRequest()->Get(Pipeline::UPDATE_EXTENT(), extent.data());
  const kinema::IndexBox piece = kinema::boxOfExtent(extent.data());
  const std::int64_t count = piece.count();
  const kinema::DeviceChoice cpu = kinema::chooseDevice(
      kinema::DeviceRequest::Cpu, 0,
      [&](const kinema::Device&) { return kinema::MemoryNeed{4.0 * sizeof(float) * double(count)}; }, {},
      this->GetRanks());
  const kinema::Buffer velocity = cpu.device->allocate<float>(3 * count);
  const kinema::Buffer dye = cpu.device->allocate<float>(count);
  if (count > 0) flow.sample(piece, time, this->Duration, velocity.as<float>(), dye.as<float>());

  vtkImageData* image = vtkImageData::GetData(outputs);
  image->SetExtent(extent.data());
  image->SetOrigin(flow.origin().data());
  image->SetSpacing(flow.spacing().data());
  image->GetPointData()->SetVectors(kinema::wrapBuffer<float>(velocity, 3, "Velocity"));
  image->GetPointData()->SetScalars(kinema::wrapBuffer<float>(dye, 1, "Dye"));
  if (!flow.isSteady()) image->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), time);
  kinema::setFieldDevice(image, *cpu.device, cpu.description);
}
