#include "core/devices/cpu_device.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "core/devices/copy_queue.h"
#include "core/devices/system_limits.h"
#include "core/error.h"
#include "core/thread_pool.h"

namespace kinema {
namespace {

constexpr std::size_t fillBytes = 1U << 20U;
constexpr std::size_t leastBytesToCheck = 8U << 20U;
constexpr std::size_t spareBytes = 256U << 20U;

// Arrays that start at the same offset in a page compete for the same cache sets, and a store to one
// stalls loads from the other. So blocks start at staggered offsets.
constexpr std::size_t pageBytes = 4096;
constexpr std::size_t staggerBytes = 576;

void* acquireStaggered(std::size_t bytes) {
  static std::atomic<std::size_t> blocks{0};
  auto* page = static_cast<char*>(mapHostMemory(bytes + pageBytes));
  return page == nullptr ? nullptr : page + blocks++ * staggerBytes % pageBytes;
}

void releaseStaggered(void* memory, std::size_t bytes) {
  unmapHostMemory(static_cast<char*>(memory) - reinterpret_cast<std::uintptr_t>(memory) % pageBytes,
                  bytes + pageBytes);
}

// Mapping succeeds even when memory is short, and the system kills the process later. So idle blocks go
// first, with a margin for those that are mapped and not yet written.
void* acquire(std::size_t bytes) {
  if (bytes >= leastBytesToCheck && freeHostBytes() < 4 * bytes + spareBytes)
    cpuDevice().pool().releaseIdle();
  return acquireStaggered(bytes);
}

/// Copies at once.
class CpuCopyQueue final : public CopyQueue {
  void followWork() override {}
  void finish() override {}

  void start(char* to, const char* from, const Rows& rows) override {
    const auto copyPiece = [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin / rows.bytes, at = begin % rows.bytes; begin < end; ++row, at = 0) {
        const std::size_t length = std::min(rows.bytes - at, end - begin);
        std::memcpy(to + row * rows.toPitch + at, from + row * rows.fromPitch + at, length);
        begin += length;
      }
    };
    parallelForRanges(std::int64_t(rows.bytes * rows.count), fillBytes, copyPiece);
  }
};

class CpuDevice final : public Device {
public:
  explicit CpuDevice(MemoryPool& pool) : pool_(pool) {}

  bool isGpu() const override { return false; }

  std::string name() const override {
    return concat("CPU, ", threadCount(), threadCount() == 1 ? " thread" : " threads");
  }

  std::size_t freeBytes() override { return freeHostBytes() + pool_.idleBytes(); }
  MemoryPool& pool() override { return pool_; }

  std::vector<Buffer> upload(int planeCount, std::int64_t count, std::size_t elementBytes,
                             const Fill& fill) override {
    std::vector<Buffer> planes(planeCount);
    for (Buffer& plane : planes) plane = pool_.allocate(count * elementBytes);
    parallelForRanges(count, std::int64_t(fillBytes / elementBytes),
                      [&](std::int64_t begin, std::int64_t end) {
                        std::vector<void*> targets(planeCount);
                        for (int p = 0; p < planeCount; ++p)
                          targets[p] = planes[p].as<char>() + begin * elementBytes;
                        fill(begin, end - begin, targets.data());
                      });
    return planes;
  }

  Buffer download(const Buffer& buffer) override { return duplicate(buffer); }
  Buffer duplicate(const Buffer& buffer) override { return uploadBytes(buffer.as<char>(), buffer.bytes()); }
  void synchronize() override {}
  std::unique_ptr<CopyQueue> openCopyQueue() override { return std::make_unique<CpuCopyQueue>(); }
  Device& host() override { return *this; }

private:
  MemoryPool& pool_;
};

}  // namespace

std::unique_ptr<Device> makeCpuDevice(MemoryPool& pool) {
  return std::make_unique<CpuDevice>(pool);
}

Buffer Device::uploadBytes(const void* data, std::size_t bytes) {
  return upload(1, std::int64_t(bytes), 1,
                [&](std::int64_t first, std::int64_t count, void* const* planes) {
                  std::memcpy(planes[0], static_cast<const char*>(data) + first, count);
                })
      .front();
}

Device& cpuDevice() {
  static auto* device = new CpuDevice(MemoryPool::create({"host memory", acquire, releaseStaggered}));
  return *device;
}

#ifndef KINEMA_WITH_CUDA
Device* findGpu(std::string& reason) {
  reason = "this build of Kinema has no CUDA support";
  return nullptr;
}
#endif

}  // namespace kinema
