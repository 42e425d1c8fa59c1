#include "faults.h"

#include <atomic>
#include <cstring>
#include <mutex>
#include <new>
#include <set>

#include "core/device.h"

namespace kinema {
namespace {

std::atomic<bool> armed{false};
std::atomic<Call> faultyKind;
std::atomic<std::int64_t> faultyIndex;
std::atomic<std::int64_t> callCount;
thread_local int pauses = 0;

std::mutex poolsMutex;
std::set<MemoryPool*> pools;

}  // namespace

Fault::Fault(Call kind, std::int64_t index) {
  faultyKind = kind;
  faultyIndex = index;
  callCount = 0;
  armed = true;
}

Fault::~Fault() {
  armed = false;
}

std::int64_t Fault::calls() {
  return callCount;
}

bool Fault::strikes(Call kind) {
  return armed && pauses == 0 && kind == faultyKind && callCount++ == faultyIndex;
}

Fault::Pause::Pause() {
  ++pauses;
}

Fault::Pause::~Pause() {
  --pauses;
}

std::size_t pooledBytes() {
  { const MemoryPool::User lastToLeave; }
  const std::lock_guard lock(poolsMutex);
  std::size_t total = 0;
  for (const MemoryPool* pool : pools) total += pool->usedBytes() + pool->idleBytes();
  return total;
}

void* realNew(std::size_t bytes) asm("__real__Znwm");
void* wrappedNew(std::size_t bytes) asm("__wrap__Znwm");
void* wrappedNew(std::size_t bytes) {
  if (Fault::strikes(Call::OperatorNew)) throw std::bad_alloc();
  return realNew(bytes);
}

Buffer realAllocate(MemoryPool* pool, std::size_t bytes) asm("__real__ZN6kinema10MemoryPool8allocateEm");
Buffer wrappedAllocate(MemoryPool* pool, std::size_t bytes) asm("__wrap__ZN6kinema10MemoryPool8allocateEm");
Buffer wrappedAllocate(MemoryPool* pool, std::size_t bytes) {
  bool isOnHost = false;
  {
    const Fault::Pause pause;
    isOnHost = pool == &cpuDevice().pool();
    const std::lock_guard lock(poolsMutex);
    pools.insert(pool);
  }
  // No machine has this much, so the pool fails by its own path.
  Buffer buffer = realAllocate(pool, Fault::strikes(Call::PoolAllocation) ? std::size_t(1) << 50U : bytes);
  // Whatever is read before it is written is then NaN, and not the zeros of a fresh page.
  if (isOnHost) std::memset(buffer.as<char>(), 0xFF, bytes);
  return buffer;
}

/// A small machine, so that a huge setting is refused alike everywhere and never fills a real one.
std::size_t wrappedFreeHostBytes() asm("__wrap__ZN6kinema13freeHostBytesEv");
std::size_t wrappedFreeHostBytes() {
  return 48U << 20U;
}

}  // namespace kinema
