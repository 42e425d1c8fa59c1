#include "filters/arrays/device_array_cache.h"

#include <algorithm>

#include "vtkDataArray.h"

namespace kinema {
namespace {

constexpr std::size_t mostEntries = 12;
constexpr std::size_t smallBytes = 64U << 20U;
constexpr vtkIdType fingerprintTuples = 509;

/// Catches a source that rewrites an array for each time step without marking it modified.
std::size_t fingerprint(const DeviceArrayCache::Key& key) {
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

}  // namespace

DeviceArrayCache& DeviceArrayCache::instance() {
  static auto* cache = new DeviceArrayCache;
  return *cache;
}

DeviceArrayCache::DeviceArrayCache() {
  onDelete_->SetCallback([](vtkObject* array, unsigned long, void*, void*) {
    const std::lock_guard lock(instance().mutex_);
    instance().entries_.remove_if([&](const Entry& entry) {
      return std::count(entry.key.sources.begin(), entry.key.sources.end(), array) > 0;
    });
  });
}

std::size_t DeviceArrayCache::bytesOn(const Device* device) const {
  std::size_t total = 0;
  for (const Entry& entry : entries_) {
    for (const Buffer& buffer : entry.buffers) total += entry.key.device == device ? buffer.bytes() : 0;
  }
  return total;
}

std::vector<Buffer> DeviceArrayCache::findOrMake(const Key& key, vtkMTimeType upstreamEditTime,
                                                 const std::function<std::vector<Buffer>()>& make) {
  {
    const std::lock_guard lock(mutex_);
    const auto entry = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& kept) {
      return kept.key.device == key.device && kept.key.sources == key.sources &&
             kept.key.conversion == key.conversion;
    });
    if (entry != entries_.end()) {
      if (entry->checked.GetMTime() > upstreamEditTime && entry->fingerprint == fingerprint(key)) {
        entry->checked.Modified();
        entries_.splice(entries_.begin(), entries_, entry);
        return entry->buffers;
      }
      entries_.erase(entry);
    }
  }
  std::vector<Buffer> buffers = make();
  insert(key, buffers);
  return buffers;
}

void DeviceArrayCache::insert(const Key& key, const std::vector<Buffer>& buffers) {
  const std::lock_guard lock(mutex_);
  for (vtkDataArray* array : key.sources) {
    if (array->HasObserver(vtkCommand::DeleteEvent, onDelete_) == 0) {
      array->AddObserver(vtkCommand::DeleteEvent, onDelete_);
    }
  }
  entries_.push_front({key, buffers, fingerprint(key), {}});
  entries_.front().checked.Modified();
  if (entries_.size() > mostEntries) entries_.pop_back();
  if (bytesOn(key.device) <= smallBytes) return;  // asking for the free memory takes time
  const std::size_t budget = key.device->freeBytes() / 3;
  while (bytesOn(key.device) > budget) entries_.pop_back();
}

void DeviceArrayCache::clear() {
  const std::lock_guard lock(instance().mutex_);
  instance().entries_.clear();
}

}  // namespace kinema
