// Sends each piece of work on particles to the back end of the context's device.
#pragma once

#include "core/simd.h"
#include "core/thread_pool.h"
#include "core/with_cuda.h"
#include "particles/particles_gpu.h"

namespace kinema {

/// Runs `operation(index)` for each index below `count`. `work` is what one costs, in grid samples visited.
/// A `Hot` operation is worth compiling for each instruction set.
template <bool Hot = false, class Operation>
void forEachParticle(Context& context, std::int64_t count, const Operation& operation, double work = 4,
                     double handicap = 1) {
  if constexpr (hasKernels) {
    if (context.device().isGpu()) return device::forEachParticle(context, count, operation, work, handicap);
  }
  constexpr double workPerTask = 1 << 16;
  parallelForRanges(count, std::int64_t(workPerTask / work) + 1, [&](std::int64_t begin, std::int64_t end) {
    context.poll();
    const auto loop = [&] {
      for (std::int64_t index = begin; index < end; ++index) operation(index);
    };
    if constexpr (Hot) {
      host::withBestSimd(loop);
    } else {
      loop();
    }
  });
}

}  // namespace kinema
