#pragma once

#include <cstddef>
#include <vector>

#include "core/device.h"

namespace kinema {

/// Copies between a device and its host(), or within either. They run in order, beside the device's work and
/// other queues. A queue keeps its buffers until it is waited for, which its destructor does too.
class CopyQueue {
public:
  /// `count` runs of `bytes`, each a pitch after the one before.
  struct Rows {
    std::size_t bytes;
    std::size_t count;
    std::size_t toPitch;
    std::size_t fromPitch;
  };

  virtual ~CopyQueue() = default;

  /// Later copies wait for the device's work so far. That work may make what is copied, or may still use the
  /// memory that the pool has just handed out for it.
  virtual void followWork() = 0;

  void copy(const Buffer& to, const Buffer& from) { copyRows(to, from, {from.bytes(), 1, 0, 0}); }
  void copyRows(const Buffer& to, const Buffer& from, const Rows& rows) {
    if (rows.bytes * rows.count == 0) return;
    held_.insert(held_.end(), {to, from});
    start(to.as<char>(), from.as<char>(), rows);
  }

  /// Throws Error if a copy failed.
  void wait() {
    finish();
    held_.clear();
  }

protected:
  virtual void start(char* to, const char* from, const Rows& rows) = 0;
  virtual void finish() = 0;

private:
  std::vector<Buffer> held_;
};

}  // namespace kinema
