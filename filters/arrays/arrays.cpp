#include "filters/arrays/arrays.h"

#include <cstring>
#include <map>
#include <mutex>

#include "filters/arrays/ranges.h"
#include "vtkSOADataArrayTemplate.h"

namespace kinema {
namespace {

template <class Stored, class Real>
void convert(const Stored* source, int stride, std::int64_t count, Real* values) {
  if (stride == 1) {
    for (std::int64_t i = 0; i < count; ++i) values[i] = Real(source[i]);
  } else {
    for (std::int64_t i = 0; i < count; ++i) values[i] = Real(source[i * stride]);
  }
}

template <class Stored, class Real>
bool readStored(vtkDataArray* array, int component, std::int64_t first, std::int64_t count, Real* values) {
  if (auto* packed = vtkAOSDataArrayTemplate<Stored>::FastDownCast(array)) {
    const int stride = array->GetNumberOfComponents();
    convert(packed->GetPointer(first * stride + component), stride, count, values);
    return true;
  }
  if (auto* separate = vtkSOADataArrayTemplate<Stored>::FastDownCast(array)) {
    for (std::int64_t i = 0; i < count; ++i)
      values[i] = Real(separate->GetTypedComponent(first + i, component));
    return true;
  }
  return false;
}

/// Keeps buffers alive while VTK arrays wrap them. VTK's free callback is given only the address.
class LentBuffers {
public:
  static void lend(const Buffer& buffer) {
    const std::lock_guard lock(instance().mutex_);
    instance().buffers_.emplace(buffer.as<void>(), buffer);
  }

  static Buffer at(void* address) {
    const std::lock_guard lock(instance().mutex_);
    return instance().buffers_.find(address)->second;
  }

  static void takeBack(void* address) {
    const std::lock_guard lock(instance().mutex_);
    const auto found = instance().buffers_.find(address);
    if (found != instance().buffers_.end()) instance().buffers_.erase(found);
  }

private:
  static LentBuffers& instance() {
    static auto* lent = new LentBuffers;
    return *lent;
  }

  std::mutex mutex_;
  std::multimap<void*, Buffer> buffers_;
};

}  // namespace

template <class Real>
void readComponent(vtkDataArray* array, int component, std::int64_t first, std::int64_t count, Real* values) {
  bool done = false;
  switch (array->GetDataType()) {
    vtkTemplateMacro(done = readStored<VTK_TT>(array, component, first, count, values));
    default:
      break;
  }
  if (done) return;
  // GetComponent on a bit array or a computed array may use a buffer in the array, so it is not thread-safe.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  for (std::int64_t i = 0; i < count; ++i) values[i] = Real(array->GetComponent(first + i, component));
}

template <class Real>
std::vector<Buffer> uploadComponents(Device& device, vtkDataArray* array) {
  const int components = array->GetNumberOfComponents();
  return device.upload(components, array->GetNumberOfTuples(), sizeof(Real),
                       [&](std::int64_t first, std::int64_t count, void* const* planes) {
                         for (int component = 0; component < components; ++component) {
                           readComponent(array, component, first, count,
                                         static_cast<Real*>(planes[component]));
                         }
                       });
}

template <class Real>
vtkSmartPointer<vtkDataArray> wrapBuffer(const Buffer& tuples, int components, const char* name,
                                         std::optional<Range> knownRange) {
  auto array = newRangedArray<Real>();
  lendTo(array, tuples, components, name);
  noteRanges(array, knownRange ? std::vector{*knownRange}
                               : findRanges(tuples.as<Real>(), array->GetNumberOfTuples(), components));
  return array;
}

template void readComponent(vtkDataArray*, int, std::int64_t, std::int64_t, float*);
template void readComponent(vtkDataArray*, int, std::int64_t, std::int64_t, double*);
template std::vector<Buffer> uploadComponents<float>(Device&, vtkDataArray*);
template std::vector<Buffer> uploadComponents<double>(Device&, vtkDataArray*);
template vtkSmartPointer<vtkDataArray> wrapBuffer<float>(const Buffer&, int, const char*,
                                                         std::optional<Range>);
template vtkSmartPointer<vtkDataArray> wrapBuffer<double>(const Buffer&, int, const char*,
                                                          std::optional<Range>);

void lendTo(vtkDataArray* array, const Buffer& tuples, int components, const char* name) {
  array->SetName(name);
  array->SetNumberOfComponents(components);
  LentBuffers::lend(tuples);
  array->SetVoidArray(tuples.as<void>(), vtkIdType(tuples.bytes() / array->GetDataTypeSize()), 0,
                      vtkAbstractArray::VTK_DATA_ARRAY_USER_DEFINED);
  array->SetArrayFreeFunction(LentBuffers::takeBack);
}

Buffer bufferOf(vtkDataArray* array) {
  return LentBuffers::at(array->GetVoidPointer(0));
}

vtkSmartPointer<vtkDataArray> byteArray(const Buffer& bytes, int type, const char* name) {
  auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
  array->SetName(name);
  array->SetNumberOfTuples(vtkIdType(bytes.bytes()));
  if (bytes.bytes() > 0) std::memcpy(array->GetVoidPointer(0), bytes.as<void>(), bytes.bytes());
  return array;
}

}  // namespace kinema
