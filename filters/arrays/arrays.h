// Moves values between VTK's arrays and the engine's buffers.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/device.h"
#include "vtkDataArray.h"
#include "vtkSmartPointer.h"

namespace kinema {

/// Converts one component of `count` tuples, from any numeric type and layout. Safe on several threads.
template <class Real>
void readComponent(vtkDataArray* array, int component, std::int64_t first, std::int64_t count, Real* values);

/// One buffer of Real for each component, converted and repacked in one pass.
template <class Real>
std::vector<Buffer> uploadComponents(Device& device, vtkDataArray* array);

/// An array of Real (float or double) over `tuples`, a host buffer that it keeps until it is deleted. The
/// array's ranges are cached: `knownRange` if given, which suits one component only, and otherwise computed.
template <class Real>
vtkSmartPointer<vtkDataArray> wrapBuffer(const Buffer& tuples, int components, const char* name,
                                         std::optional<std::array<double, 2>> knownRange = std::nullopt);

/// Makes an empty array hold a host buffer of its values, which it keeps until it is deleted.
void lendTo(vtkDataArray* array, const Buffer& tuples, int components, const char* name);

/// The buffer that lendTo gave an array.
Buffer bufferOf(vtkDataArray* array);

/// A copy of a host buffer of bytes.
vtkSmartPointer<vtkDataArray> byteArray(const Buffer& bytes, int type, const char* name);

}  // namespace kinema
