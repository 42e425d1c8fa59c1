#include "temporal/pipeline_walk.h"

#include <algorithm>
#include <sstream>

#include "vtkAlgorithm.h"
#include "vtkExecutive.h"
#include "vtkInformation.h"
#include "vtkInformationExecutivePortVectorKey.h"
#include "vtkStringArray.h"

// Only their virtual methods are called, so their libraries need not be linked.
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

/// As in "(time, lat, lon)"; empty for another reader.
std::string dimensionsOf([[maybe_unused]] vtkAlgorithm* reader,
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

// Until the first one is found, every consumer has one input, so none is visited twice.
bool rejoinsDownstream(vtkAlgorithm* filter) {
  for (int port = 0; port < filter->GetNumberOfOutputPorts(); ++port) {
    vtkInformation* output = filter->GetOutputInformation(port);
    vtkExecutive** consumers = vtkExecutive::CONSUMERS()->GetExecutives(output);
    for (int n = 0; n < vtkExecutive::CONSUMERS()->Length(output); ++n) {
      vtkAlgorithm* consumer = consumers[n]->GetAlgorithm();
      if (consumer == nullptr || consumer->IsA("vtkDataRepresentation") != 0) continue;
      if (consumer->GetTotalNumberOfInputConnections() > 1 || rejoinsDownstream(consumer)) return true;
    }
  }
  return false;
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
