#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "core/buffer.h"

namespace kinema {

/// Recycles blocks of one kind of memory. Fresh pages, and pinning them, cost far more than a step.
/// Pools are never destroyed, since an output array may outlive everything else.
class MemoryPool {
public:
  struct Source {
    std::string name;                           ///< as in "512 MiB of GPU memory"
    std::function<void*(std::size_t)> acquire;  ///< null when there is none left
    std::function<void(void*, std::size_t)> release;
  };

  static MemoryPool& create(Source source);

  /// Uninitialised memory, aligned for any vector load. Throws Error when there is none.
  Buffer allocate(std::size_t bytes);

  std::size_t idleBytes() const;
  std::size_t usedBytes() const;
  /// The most that was in use at once since the last call.
  std::size_t takePeakBytes();

  /// Pools keep idle blocks only while a User exists. Each filter holds one.
  class User {
  public:
    User();
    ~User();
    User(const User&) = delete;
    User& operator=(const User&) = delete;
  };

  /// While one exists, this thread has `pool` free idle blocks rather than grow past `bytes` in all. A set of
  /// particles that grows would otherwise leave blocks of every size behind.
  class Ceiling {
  public:
    Ceiling(const MemoryPool& pool, std::size_t bytes);
    ~Ceiling();
    Ceiling(const Ceiling&) = delete;
    Ceiling& operator=(const Ceiling&) = delete;

  private:
    friend MemoryPool;
    const MemoryPool& pool_;
    const std::size_t bytes_;
    const Ceiling* const outer_;
  };

  /// Marks the end of an update: blocks that several updates in a row have not wanted are freed.
  static void ageAll();

  void releaseIdle(int olderThan = -1);

private:
  struct IdleBlock {
    void* memory;
    std::size_t bytes;
    int age;
  };

  explicit MemoryPool(Source source) : source_(std::move(source)) {}
  void* takeIdle(std::size_t bytes);
  void makeRoomUnderCeiling(std::size_t bytes);
  void giveBack(void* memory, std::size_t bytes);

  const Source source_;
  mutable std::mutex mutex_;
  std::vector<IdleBlock> idle_;
  std::size_t used_ = 0;
  std::size_t peak_ = 0;
};

/// Page-aligned host memory, on huge pages where the system has them.
void* mapHostMemory(std::size_t bytes);
void unmapHostMemory(void* memory, std::size_t bytes);

/// Bytes as the MiB that messages and properties speak of, rounded up.
inline std::size_t toMebibytes(std::size_t bytes) {
  return (bytes >> 20U) + ((bytes & 0xFFFFFU) != 0 ? 1 : 0);
}

}  // namespace kinema
