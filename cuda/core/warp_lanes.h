#pragma once

#include "core/portable.h"

namespace kinema {

/// The threads of a warp that enter a loop together. It does nothing on the host.
///
/// A loop whose calls nest too deeply for the card's convergence barriers must end with `rejoin`. Otherwise
/// threads that finish early can run on, and overwrite the warp's uniform registers while ptxas (12.9
/// and 13.0) still keeps the other threads' pointers there.
class WarpLanes {
public:
  KINEMA_HOST_DEVICE void rejoin() const {
#ifdef __CUDA_ARCH__
    // ptxas drops a wait where it takes the warp to be whole, so the test is made to depend on the lane.
    const unsigned others = mask_ & ~(1U << threadIdx.x % 32);
    if ((others & ~__activemask()) != 0) __syncwarp(mask_);
#endif
  }

#ifdef __CUDA_ARCH__
private:
  const unsigned mask_ = __activemask();
#endif
};

}  // namespace kinema
