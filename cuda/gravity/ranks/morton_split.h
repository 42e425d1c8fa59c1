// Shares bodies out among the ranks, so that each has a stretch of the Morton curve.
#pragma once

#include <cstdint>
#include <vector>

#include "core/context.h"
#include "core/rank_lists.h"
#include "core/transfers.h"
#include "gravity/body_steps.h"

namespace kinema {

/// One collective move of every body to the rank whose stretch it is in. The shares are equal to about 1%.
class MortonSplit {
public:
  /// The arrays are on the host. Positions are in units of the bodies' typical spread about `centre`. Those
  /// with an ordinal under `sourceTotal` are sources.
  MortonSplit(Context& context, const Motion* motions, const std::uint32_t* ordinals, std::int64_t count,
              std::int64_t sourceTotal, const Vec3d& centre);

  /// Collective: from a value on the host for each old body, one on the device for each new one. Sources
  /// come first, and each kind is in Morton order.
  template <class T>
  Buffer move(const T* values) const {
    const std::vector<T> arrived = delivery_.carry(values);
    return uploadEach<T>(device_, std::int64_t(arrived.size()),
                         [&](std::int64_t body) { return arrived[order_.as<std::int32_t>()[body]]; });
  }

  std::int64_t sourceCount() const { return sourceCount_; }

  /// Cuts the new bodies into runs, each within a cell that no other rank's stretch enters.
  const std::vector<std::int64_t>& cellEnds() const { return cellEnds_; }

private:
  struct Plan;
  static Plan plan(Context& context, const Motion* motions, const std::uint32_t* ordinals, std::int64_t count,
                   std::int64_t sourceTotal, const Vec3d& centre);
  MortonSplit(Context& context, const Plan& plan);

  Device& device_;
  Delivery delivery_;
  Buffer order_;
  std::int64_t sourceCount_ = 0;
  std::vector<std::int64_t> cellEnds_;
};

}  // namespace kinema
