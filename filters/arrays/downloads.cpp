#include "filters/arrays/downloads.h"

#include "filters/arrays/arrays.h"
#include "filters/arrays/ranges.h"
#include "particles/particle_set.h"

namespace kinema {

Buffer allocateForFrames(Device& device, std::size_t bytes) {
  return device.pool().allocate(roundedCapacity(std::int64_t(bytes))).part(0, bytes);
}

Buffer Downloads::fetch(const Buffer& onDevice) {
  if (!context_.device().isGpu()) return onDevice;
  Buffer onHost = allocateForFrames(context_.device().host(), onDevice.bytes());
  queue_->followWork();
  queue_->copy(onHost, onDevice);
  return onHost;
}

template <class Value>
vtkSmartPointer<vtkDataArray> Downloads::fetchArray(const Buffer& onDevice, int components,
                                                    const char* name) {
  vtkSmartPointer<vtkDataArray> array = newRangedArray<Value>();
  lendTo(array, fetch(onDevice), components, name);
  if (context_.device().isGpu()) {
    searches_.emplace_back(array, startRanges<Value>(context_, onDevice, components));
  } else {
    noteRanges(array, findRanges(onDevice.as<Value>(), array->GetNumberOfTuples(), components));
  }
  return array;
}

template vtkSmartPointer<vtkDataArray> Downloads::fetchArray<float>(const Buffer&, int, const char*);
template vtkSmartPointer<vtkDataArray> Downloads::fetchArray<double>(const Buffer&, int, const char*);
template vtkSmartPointer<vtkDataArray> Downloads::fetchArray<std::uint8_t>(const Buffer&, int, const char*);
template vtkSmartPointer<vtkDataArray> Downloads::fetchArray<std::int16_t>(const Buffer&, int, const char*);

void Downloads::finish() {
  for (auto& [array, found] : searches_) found = fetch(found);
  queue_->wait();
  for (const auto& [array, found] : searches_) noteRanges(array, rangesIn(found));
  searches_.clear();
}

}  // namespace kinema
