#pragma once

#include <functional>

#include "core/device.h"

namespace kinema {

/// What filters compute between updates, while ParaView draws. The work of all of them runs on one
/// SideThread, and only while no filter executes. Work may be stopped at any poll and begun again.
class WorkAhead {
public:
  /// Call during a Pause. Replaces the owner's earlier work.
  static void plan(const void* owner, Device& device, std::function<void()> work);
  /// Returns once the owner's work is no longer running. Safe on any thread.
  static void drop(const void* owner);
  /// Lets the owner's work end, if it is all that is running, and calls `poll` meanwhile.
  static void await(const void* owner, const std::function<void()>& poll);

  class Pause {
  public:
    Pause();
    ~Pause();
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
  };
};

}  // namespace kinema
