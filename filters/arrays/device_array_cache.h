// Device copies of VTK arrays, so that a changed setting, or one filter feeding the next, uploads nothing.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/device.h"
#include "vtkType.h"

class vtkDataArray;

namespace kinema {

struct TwinKey {
  Device* device = nullptr;
  std::vector<vtkDataArray*> sources;
  /// Everything else that the buffers' contents depend on.
  std::string recipe;
};

/// The buffers kept for `key`, or else those that `make` returns. `upstreamEditTime` is when the pipeline
/// that gave the arrays was last edited: scripts often change an array and mark only its dataset.
std::vector<Buffer> twinOf(const TwinKey& key, vtkMTimeType upstreamEditTime,
                           const std::function<std::vector<Buffer>()>& make);

/// Keeps `buffers` while the key's arrays live unchanged, within a few entries and a byte budget.
void keepTwin(const TwinKey& key, const std::vector<Buffer>& buffers);

void dropTwins();

}  // namespace kinema
