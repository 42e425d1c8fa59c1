// The facts about a run that travel with an output. Each setter replaces any array of that name.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

class vtkDataObject;

namespace kinema {

class Device;

void setFieldText(vtkDataObject* data, const char* name, const std::string& text);
void setFieldCount(vtkDataObject* data, const char* name, std::int64_t count);
///@{
/// One tuple for each entry.
void setFieldTexts(vtkDataObject* data, const char* name, const std::vector<std::string>& texts);
void setFieldCounts(vtkDataObject* data, const char* name, const std::vector<std::int64_t>& counts);
///@}
/// The components of one tuple after another.
void setFieldNumbers(vtkDataObject* data, const char* name, const std::vector<double>& values,
                     int tuples = 1);

/// `KinemaDevice`, and `KinemaMemory`: the MiB that all Kinema filters of this process hold on `device`.
void setFieldDevice(vtkDataObject* data, Device& device, const std::string& description);

/// Empty if there is no such text.
std::string fieldText(vtkDataObject* data, const char* name);
/// 0 if there is no such number.
double fieldNumber(vtkDataObject* data, const char* name);

/// Throws Error if `input` is the empty output of a Kinema filter that failed.
void requireNoUpstreamError(vtkDataObject* input);

/// Gives `output` the input's field data, less what describes the input's own run or time.
void passFieldData(vtkDataObject* input, vtkDataObject* output);

}  // namespace kinema
