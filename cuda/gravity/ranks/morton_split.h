// Distributes bodies over the ranks, so that each rank has a contiguous range of the Morton curve.
#pragma once

#include <cstdint>
#include <vector>

#include "core/context.h"
#include "core/rank_lists.h"
#include "core/transfers.h"
#include "gravity/body_steps.h"

namespace kinema {

/// One collective move of every body to the rank whose range it is in. The ranks' counts are equal to about
/// 1%.
class MortonSplit {
public:
  /// The arrays are on the host. Positions are in units of the bodies' typical spread about `centre`. Bodies
  /// with an ordinal under `sourceTotal` are sources.
  MortonSplit(Context& context, const Motion* motions, const std::uint32_t* ordinals, std::int64_t count,
              std::int64_t sourceTotal, const Vec3d& centre);

  /// Collective. Takes a host value for each body held before the move, and returns a device value for each
  /// body held after it. Sources come before tracers, and both are in Morton order.
  template <class T>
  Buffer move(const T* values) const {
    const std::vector<T> arrived = delivery_.carry(values);
    return uploadEach<T>(device_, std::int64_t(arrived.size()),
                         [&](std::int64_t body) { return arrived[order_.as<std::int32_t>()[body]]; });
  }

  std::int64_t sourceCount() const { return sourceCount_; }

  /// The ends of runs of the new local bodies. Each run lies in a Morton cell that no other rank's range
  /// enters.
  const std::vector<std::int64_t>& cellEnds() const { return cellEnds_; }

private:
  struct Plan;
  static Plan plan(Context& context, const Motion* motions, const std::uint32_t* ordinals, std::int64_t count,
                   std::int64_t sourceTotal, const Vec3d& centre);
  MortonSplit(Context& context, const Plan& plan);

  Device& device_;
  AllToAll delivery_;
  Buffer order_;
  std::int64_t sourceCount_ = 0;
  std::vector<std::int64_t> cellEnds_;
};

}  // namespace kinema
