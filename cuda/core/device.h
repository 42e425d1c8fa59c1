#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/buffer.h"
#include "core/memory_pool.h"

namespace kinema {

class CopyQueue;

/// How cards differ. The CPU has the defaults.
struct CardTraits {
  std::string uuid;
  /// How many times longer Double's arithmetic takes than Single's: 2 on a computing card, up to 64 on
  /// others.
  int doubleSlowdown = 2;
  int multiprocessors = 1;
  /// Whether the driver kills a long kernel, as it does on a card with a display.
  bool hasWatchdog = false;
};

/// Where a job's memory lives and its kernels run: the CPU or a CUDA card. Work on a device is ordered.
class Device {
public:
  /// Writes elements [first, first + count) of each plane to `planes[p][0 .. count)`, in host memory.
  /// Called from several threads at once.
  using Fill = std::function<void(std::int64_t first, std::int64_t count, void* const* planes)>;

  virtual ~Device() = default;

  virtual bool isGpu() const = 0;
  /// "CPU (…)" or the card's name.
  virtual std::string name() const = 0;
  virtual CardTraits traits() const { return {}; }
  /// What could be allocated now, idle pool blocks included.
  virtual std::size_t freeBytes() = 0;
  /// How many ranks share the device's memory, this one included.
  int sharers() const { return sharers_; }
  void setSharers(int count) { sharers_ = count; }
  virtual MemoryPool& pool() = 0;

  /// Makes `planeCount` buffers of `count` elements from whatever `fill` produces, in one pass.
  virtual std::vector<Buffer> upload(int planeCount, std::int64_t count, std::size_t elementBytes,
                                     const Fill& fill) = 0;
  /// A copy in pooled host memory, pinned if it comes from a card. Writing to it harms no state.
  virtual Buffer download(const Buffer& buffer) = 0;
  virtual Buffer duplicate(const Buffer& buffer) = 0;
  /// Waits for the work so far, and throws Error if any of it failed.
  virtual void synchronize() = 0;

  /// For copies that run beside the device's work.
  virtual std::unique_ptr<CopyQueue> openCopyQueue() = 0;
  /// The CPU, with the memory that this device copies to and from fastest.
  virtual Device& host() = 0;
  /// Call on a new thread before it gives the device any work.
  virtual void bindThread() {}

  template <class T>
  Buffer allocate(std::int64_t count) {
    return pool().allocate(std::size_t(count) * sizeof(T));
  }

  template <class T>
  Buffer upload(const std::vector<T>& values) {
    return uploadBytes(values.data(), values.size() * sizeof(T));
  }
  Buffer uploadBytes(const void* data, std::size_t bytes);

private:
  std::atomic<int> sharers_{1};
};

Device& cpuDevice();

/// The CUDA card, or null with the reason, worded to follow "because".
Device* findGpu(std::string& reason);

}  // namespace kinema
