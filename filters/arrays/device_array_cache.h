// Device copies of VTK arrays, so that a changed setting, or one filter feeding the next, uploads nothing.
#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <vector>

#include "core/device.h"
#include "vtkCallbackCommand.h"
#include "vtkNew.h"
#include "vtkTimeStamp.h"

class vtkDataArray;

namespace kinema {

class DeviceArrayCache {
public:
  struct Key {
    Device* device = nullptr;
    std::vector<vtkDataArray*> sources;
    /// Everything else that the buffers' contents depend on.
    std::string conversion;
  };

  static DeviceArrayCache& instance();

  /// The buffers kept for `key`, or else those that `make` returns. `upstreamEditTime` is when the pipeline
  /// that gave the arrays was last edited: scripts often edit an array and call Modified only on its dataset.
  std::vector<Buffer> findOrMake(const Key& key, vtkMTimeType upstreamEditTime,
                                 const std::function<std::vector<Buffer>()>& make);

  /// Keeps `buffers` while the key's arrays live unchanged, within a few entries and a byte budget.
  void insert(const Key& key, const std::vector<Buffer>& buffers);

  static void clear();

private:
  struct Entry {
    Key key;
    std::vector<Buffer> buffers;
    std::size_t fingerprint;
    vtkTimeStamp checked;
  };

  DeviceArrayCache();
  std::size_t bytesOn(const Device* device) const;

  std::mutex mutex_;
  std::list<Entry> entries_;  ///< the most recently used first
  vtkNew<vtkCallbackCommand> onDelete_;
};

}  // namespace kinema
