#include "filters/arrays/device_array_cache.h"

#include <algorithm>
#include <list>
#include <mutex>

#include "vtkCallbackCommand.h"
#include "vtkDataArray.h"
#include "vtkNew.h"
#include "vtkTimeStamp.h"

namespace kinema {
namespace {

constexpr std::size_t mostTwins = 12;
constexpr std::size_t smallBytes = 64U << 20U;
constexpr vtkIdType fingerprintTuples = 509;

/// Catches a source that rewrites an array for each time step without marking it modified.
std::size_t fingerprint(const TwinKey& key) {
  std::vector<double> samples;
  for (vtkDataArray* array : key.sources) {
    const vtkIdType tuples = array->GetNumberOfTuples();
    const vtkIdType taken = std::min(tuples, fingerprintTuples);
    samples.push_back(double(array->GetMTime()));
    for (vtkIdType sample = 0; sample < taken; ++sample) {
      for (int component = 0; component < array->GetNumberOfComponents(); ++component) {
        samples.push_back(array->GetComponent(sample * tuples / taken, component));
      }
    }
  }
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(double)});
}

struct Twin {
  TwinKey key;
  std::vector<Buffer> buffers;
  std::size_t fingerprint;
  vtkTimeStamp checked;

  bool hasKey(const TwinKey& other) const {
    return key.device == other.device && key.sources == other.sources && key.recipe == other.recipe;
  }
};

struct Cache {
  Cache() {
    onDelete->SetClientData(this);
    onDelete->SetCallback([](vtkObject* array, unsigned long, void* self, void*) {
      auto& cache = *static_cast<Cache*>(self);
      const std::lock_guard lock(cache.mutex);
      cache.twins.remove_if([&](const Twin& twin) {
        return std::count(twin.key.sources.begin(), twin.key.sources.end(), array) > 0;
      });
    });
  }

  std::size_t bytesOn(const Device* device) const {
    std::size_t total = 0;
    for (const Twin& twin : twins) {
      for (const Buffer& buffer : twin.buffers) total += twin.key.device == device ? buffer.bytes() : 0;
    }
    return total;
  }

  std::mutex mutex;
  std::list<Twin> twins;  ///< the most recently used first
  vtkNew<vtkCallbackCommand> onDelete;
};

Cache& cache() {
  static auto* instance = new Cache;
  return *instance;
}

}  // namespace

std::vector<Buffer> twinOf(const TwinKey& key, vtkMTimeType upstreamEditTime,
                           const std::function<std::vector<Buffer>()>& make) {
  {
    const std::lock_guard lock(cache().mutex);
    auto& twins = cache().twins;
    const auto twin = std::find_if(twins.begin(), twins.end(), [&](const Twin& t) { return t.hasKey(key); });
    if (twin != twins.end()) {
      if (twin->checked.GetMTime() > upstreamEditTime && twin->fingerprint == fingerprint(key)) {
        twin->checked.Modified();
        twins.splice(twins.begin(), twins, twin);
        return twin->buffers;
      }
      twins.erase(twin);
    }
  }
  std::vector<Buffer> buffers = make();
  keepTwin(key, buffers);
  return buffers;
}

void keepTwin(const TwinKey& key, const std::vector<Buffer>& buffers) {
  const std::lock_guard lock(cache().mutex);
  for (vtkDataArray* array : key.sources) {
    if (array->HasObserver(vtkCommand::DeleteEvent, cache().onDelete) == 0) {
      array->AddObserver(vtkCommand::DeleteEvent, cache().onDelete);
    }
  }
  auto& twins = cache().twins;
  twins.push_front({key, buffers, fingerprint(key), {}});
  twins.front().checked.Modified();
  if (twins.size() > mostTwins) twins.pop_back();
  if (cache().bytesOn(key.device) <= smallBytes) return;  // asking for the free memory is not free
  const std::size_t budget = key.device->freeBytes() / 3;
  while (cache().bytesOn(key.device) > budget) twins.pop_back();
}

void dropTwins() {
  const std::lock_guard lock(cache().mutex);
  cache().twins.clear();
}

}  // namespace kinema
