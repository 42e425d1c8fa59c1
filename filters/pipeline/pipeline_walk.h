// Facts found by walking the pipeline upstream of a filter.
#pragma once

#include <array>
#include <string>

class vtkAlgorithm;

namespace kinema {

/// What feeds an input port, leaving out the helper that ParaView puts after every output.
vtkAlgorithm* producerOf(vtkAlgorithm* filter, int port = 0);

/// Whether another branch of the pipeline may read something that is upstream of this input port.
bool mayShareSource(vtkAlgorithm* filter, int port);

/// Whether the output changes with time only when the one source upstream does. False after a Python or
/// programmable filter, whose script may read the time.
bool followsItsSource(vtkAlgorithm* filter);

/// Whether a filter upstream changes the times, so that the unit that the file gave no longer holds.
bool rescalesTime(vtkAlgorithm* filter);

/// If the data comes from a NetCDF file, the names of the dimensions that the reader has laid along X and Y
/// for this variable. The names are empty if a filter in between may have moved the data.
std::array<std::string, 2> axisNamesInFile(vtkAlgorithm* filter, const std::string& variable);

}  // namespace kinema
