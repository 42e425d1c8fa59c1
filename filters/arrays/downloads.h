#pragma once

#include <memory>
#include <vector>

#include "core/context.h"
#include "core/devices/copy_queue.h"
#include "vtkDataArray.h"
#include "vtkSmartPointer.h"

namespace kinema {

/// For an array whose size differs from frame to frame. Only a few sizes let a pool use its blocks again, and
/// a fresh block of pinned memory costs more than filling it.
Buffer allocateForFrames(Device& device, std::size_t bytes);

/// Brings a frame's arrays to the host while the device makes the next of them. Nothing may be read before
/// `finish`. On the CPU there is no copy, so nothing else may use a buffer that goes into an array.
class Downloads {
public:
  explicit Downloads(Context& context) : context_(context), queue_(context.device().openCopyQueue()) {}

  Buffer fetch(const Buffer& onDevice);

  /// As wrapBuffer, for any Value that newRangedArray takes.
  template <class Value>
  vtkSmartPointer<vtkDataArray> fetchArray(const Buffer& onDevice, int components, const char* name);

  /// Waits for the copies, and gives the arrays their ranges.
  void finish();

private:
  Context& context_;
  std::unique_ptr<CopyQueue> queue_;
  /// Each array from a card, and what startRanges has begun to find there.
  std::vector<std::pair<vtkSmartPointer<vtkDataArray>, Buffer>> searches_;
};

}  // namespace kinema
