#include "core/memory_pool.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/error.h"
#include "core/operating_system.h"

// The address sanitizer knows nothing of a pool's blocks unless it is told which bytes are in use.
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(memory, bytes)
#define ASAN_UNPOISON_MEMORY_REGION(memory, bytes)
#endif

namespace kinema {
namespace {

constexpr std::size_t pageBytes = 4096;
constexpr int oldestIdleAge = 8;

thread_local const MemoryPool::Ceiling* innermostCeiling = nullptr;

struct Registry {
  std::mutex mutex;
  std::vector<MemoryPool*> pools;
  std::atomic<int> users{0};
};

Registry& registry() {
  static auto* instance = new Registry;
  return *instance;
}

/// Allocates nothing, since destructors call it, and so does a pool that has run out.
template <class Visit>
void forEachPool(const Visit& visit) {
  const std::lock_guard lock(registry().mutex);
  for (MemoryPool* pool : registry().pools) visit(*pool);
}

/// Sizes within 1/64 of each other share blocks, so a set of particles that grows can still recycle.
std::size_t blockSize(std::size_t bytes) {
  std::size_t unit = pageBytes;
  while (unit * 128 <= bytes) unit *= 2;
  return std::max(unit, (bytes + unit - 1) / unit * unit);
}

}  // namespace

MemoryPool& MemoryPool::create(Source source) {
  const std::lock_guard lock(registry().mutex);
  return *registry().pools.emplace_back(new MemoryPool(std::move(source)));
}

Buffer MemoryPool::allocate(std::size_t bytes) {
  const std::size_t size = blockSize(bytes);
  void* memory = takeIdle(size);
  if (memory == nullptr) {
    makeRoomUnderCeiling(size);
    memory = source_.acquire(size);
  }
  if (memory == nullptr) {
    forEachPool([](MemoryPool& pool) { pool.releaseIdle(); });
    memory = source_.acquire(size);
  }
  if (memory == nullptr) {
    throw OutOfMemory("Ran out of ", source_.name, " while allocating ", toMebibytes(size),
                      " MiB. Free some memory, lower CheckpointMemory or use a smaller input.");
  }
  {
    const std::lock_guard lock(mutex_);
    used_ += size;
    peak_ = std::max(peak_, used_);
  }
  ASAN_POISON_MEMORY_REGION(memory, size);
  ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
  return {std::shared_ptr<void>(memory, [this, size](void* block) { giveBack(block, size); }), bytes};
}

void* MemoryPool::takeIdle(std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  // The block returned last is the likeliest to be in a cache still.
  const auto found = std::find_if(idle_.rbegin(), idle_.rend(),
                                  [&](const IdleBlock& block) { return block.bytes == bytes; });
  if (found == idle_.rend()) return nullptr;
  void* memory = found->memory;
  idle_.erase(std::next(found).base());
  return memory;
}

void MemoryPool::makeRoomUnderCeiling(std::size_t bytes) {
  if (innermostCeiling == nullptr || &innermostCeiling->pool_ != this) return;
  const std::lock_guard lock(mutex_);
  std::size_t total = used_ + bytes;
  for (const IdleBlock& block : idle_) total += block.bytes;
  // Those that have been idle longest come first.
  auto block = idle_.begin();
  for (; block != idle_.end() && total > innermostCeiling->bytes_; ++block) {
    total -= block->bytes;
    source_.release(block->memory, block->bytes);
  }
  idle_.erase(idle_.begin(), block);
}

void MemoryPool::giveBack(void* memory, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  used_ -= bytes;
  ASAN_POISON_MEMORY_REGION(memory, bytes);
  try {
    if (registry().users > 0) return idle_.push_back({memory, bytes, 0});
  } catch (const std::bad_alloc&) {
    // This runs in a destructor, and a block that cannot be listed can still be freed.
  }
  source_.release(memory, bytes);
}

void MemoryPool::releaseIdle(int olderThan) {
  const std::lock_guard lock(mutex_);
  const auto old = std::stable_partition(idle_.begin(), idle_.end(),
                                         [&](const IdleBlock& block) { return block.age <= olderThan; });
  std::for_each(old, idle_.end(),
                [&](const IdleBlock& block) { source_.release(block.memory, block.bytes); });
  idle_.erase(old, idle_.end());
}

void MemoryPool::ageAll() {
  forEachPool([](MemoryPool& pool) {
    pool.releaseIdle(oldestIdleAge);
    const std::lock_guard lock(pool.mutex_);
    for (IdleBlock& block : pool.idle_) ++block.age;
  });
}

std::size_t MemoryPool::idleBytes() const {
  const std::lock_guard lock(mutex_);
  std::size_t total = 0;
  for (const IdleBlock& block : idle_) total += block.bytes;
  return total;
}

std::size_t MemoryPool::usedBytes() const {
  const std::lock_guard lock(mutex_);
  return used_;
}

std::size_t MemoryPool::takePeakBytes() {
  const std::lock_guard lock(mutex_);
  return std::exchange(peak_, used_);
}

MemoryPool::Ceiling::Ceiling(const MemoryPool& pool, std::size_t bytes)
    : pool_(pool), bytes_(bytes), outer_(std::exchange(innermostCeiling, this)) {}

MemoryPool::Ceiling::~Ceiling() {
  innermostCeiling = outer_;
}

MemoryPool::User::User() {
  ++registry().users;
}

MemoryPool::User::~User() {
  --registry().users;
  forEachPool([](MemoryPool& pool) { pool.releaseIdle(); });
}

void* mapHostMemory(std::size_t bytes) {
  return os::mapMemory(bytes);
}

void unmapHostMemory(void* memory, std::size_t bytes) {
  ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
  os::unmapMemory(memory, bytes);
}

}  // namespace kinema
