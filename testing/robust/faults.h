// Failures on demand. The linker sends Kinema's calls through here; VTK's own go straight on.
#pragma once

#include <cstddef>
#include <cstdint>

namespace kinema {

enum class Call { PoolAllocation, OperatorNew, Cuda };

/// While one lives, the call of this kind with this index fails, on whichever thread makes it.
class Fault {
public:
  static constexpr std::int64_t never = -1;

  Fault(Call kind, std::int64_t index);
  ~Fault();
  Fault(const Fault&) = delete;
  Fault& operator=(const Fault&) = delete;

  /// Since the latest Fault was made.
  static std::int64_t calls();
  /// Counts a call, and says whether it is the one to fail.
  static bool strikes(Call kind);

  /// While one lives this thread is spared, for the test's own work within an update.
  struct Pause {
    Pause();
    ~Pause();
  };
};

/// What every pool, pinned ones included, still holds once it has been told to free its idle blocks.
std::size_t pooledBytes();

}  // namespace kinema
