#pragma once

#include <cstddef>
#include <memory>
#include <utility>

namespace kinema {

/// A shared handle to memory on some device; the last handle returns it to its pool.
///
/// Whoever allocates a buffer fills it, and from then on nobody writes to it. So a state, a checkpoint
/// and a cached input can all be the same memory, and equal handles mean equal contents.
class Buffer {
public:
  Buffer() = default;
  Buffer(std::shared_ptr<void> memory, std::size_t bytes) : memory_(std::move(memory)), bytes_(bytes) {}

  /// Null for an empty handle.
  template <class T>
  T* as() const {
    return static_cast<T*>(memory_.get());
  }
  std::size_t bytes() const { return bytes_; }

  /// A handle to some of the memory, which keeps all of it.
  Buffer part(std::size_t offset, std::size_t bytes) const { return {{memory_, as<char>() + offset}, bytes}; }

  explicit operator bool() const { return memory_ != nullptr; }
  bool operator==(const Buffer& other) const { return memory_ == other.memory_; }
  bool operator!=(const Buffer& other) const { return memory_ != other.memory_; }

private:
  std::shared_ptr<void> memory_;
  std::size_t bytes_ = 0;
};

}  // namespace kinema
