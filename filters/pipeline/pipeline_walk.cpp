#include "filters/pipeline/pipeline_walk.h"

#include <algorithm>
#include <sstream>
#include <string_view>
#include <vector>

#include "vtkAlgorithm.h"
#include "vtkExecutive.h"
#include "vtkInformation.h"
#include "vtkInformationExecutivePortVectorKey.h"
#include "vtkStreamingDemandDrivenPipeline.h"
#include "vtkStringArray.h"

// Only these readers' virtual methods are called, so their libraries need not be linked.
#if __has_include("vtkNetCDFReader.h")
#include "vtkNetCDFReader.h"
#endif
#if __has_include("vtkMetaReader.h")
#include "vtkMetaReader.h"
#endif

namespace kinema {
namespace {

bool hasInput(vtkAlgorithm* algorithm) {
  return algorithm->GetNumberOfInputPorts() > 0 && algorithm->GetNumberOfInputConnections(0) > 0;
}

std::vector<double> stepsOf(vtkInformation* port) {
  const double* steps = port->Get(vtkStreamingDemandDrivenPipeline::TIME_STEPS());
  return {steps, steps + port->Length(vtkStreamingDemandDrivenPipeline::TIME_STEPS())};
}

/// A NetCDF variable's dimensions, as in "(time, lat, lon)"; empty for another reader. A sanitizer's check of
/// the casts would need the readers' libraries.
[[gnu::no_sanitize("vptr")]] std::string dimensionsOf([[maybe_unused]] vtkAlgorithm* reader,
                                                      [[maybe_unused]] const std::string& variable) {
#if __has_include("vtkMetaReader.h")
  if (reader->IsA("vtkMetaReader") != 0) reader = static_cast<vtkMetaReader*>(reader)->GetReader();
#endif
#if __has_include("vtkNetCDFReader.h")
  if (reader == nullptr || reader->IsA("vtkNetCDFReader") == 0) return "";
  auto* netCdf = static_cast<vtkNetCDFReader*>(reader);
  vtkStringArray* dimensions = netCdf->GetVariableDimensions();
  for (int n = 0;
       n < std::min<vtkIdType>(netCdf->GetNumberOfVariableArrays(), dimensions->GetNumberOfValues()); ++n) {
    if (variable == netCdf->GetVariableArrayName(n)) return dimensions->GetValue(n);
  }
#endif
  return "";
}

}  // namespace

vtkAlgorithm* producerOf(vtkAlgorithm* filter, int port) {
  vtkAlgorithm* producer = filter->GetInputAlgorithm(port, 0);
  return producer->IsA("vtkPVPostFilter") != 0 && hasInput(producer) ? producer->GetInputAlgorithm(0, 0)
                                                                     : producer;
}

// VTK's list of consumers keeps those that have been deleted, so they may be counted but never visited.
bool mayShareSource(vtkAlgorithm* filter, int port) {
  for (int n = 0; n < filter->GetNumberOfInputConnections(port); ++n) {
    if (vtkExecutive::CONSUMERS()->Length(filter->GetInputInformation(port, n)) > 1) return true;
    vtkAlgorithm* producer = filter->GetInputAlgorithm(port, n);
    // The producer's other outputs and inputs lead to branches too.
    if (producer->GetNumberOfOutputPorts() > 1 || producer->GetTotalNumberOfInputConnections() > 1)
      return true;
    if (hasInput(producer) && mayShareSource(producer, 0)) return true;
  }
  return false;
}

bool followsItsSource(vtkAlgorithm* filter) {
  if (!hasInput(filter)) return true;
  const std::string_view name = filter->GetClassName();
  const bool runsAScript = name.find("Python") != name.npos || name.find("Programmable") != name.npos;
  return !runsAScript && filter->GetTotalNumberOfInputConnections() == 1 &&
         stepsOf(filter->GetOutputInformation(0)) == stepsOf(filter->GetInputInformation(0, 0)) &&
         followsItsSource(filter->GetInputAlgorithm(0, 0));
}

bool rescalesTime(vtkAlgorithm* filter) {
  return filter->IsA("vtkTemporalShiftScale") != 0 ||
         (hasInput(filter) && rescalesTime(filter->GetInputAlgorithm(0, 0)));
}

std::array<std::string, 2> axisNamesInFile(vtkAlgorithm* filter, const std::string& variable) {
  while (hasInput(filter)) {
    filter = filter->GetInputAlgorithm(0, 0);
    if (filter->IsA("vtkResampleToImage") != 0 || filter->IsA("vtkTransformFilter") != 0) return {};
  }
  std::string text = dimensionsOf(filter, variable);
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == '(' || c == ',' || c == ')'; }, ' ');
  std::istringstream stream(text);
  std::array<std::string, 2> names;
  for (std::string name; stream >> name;) names = {name, names[0]};
  return names;
}

}  // namespace kinema
