#pragma once

#include <cstdint>
#include <functional>

namespace kinema {

int threadCount();

/// Runs `task(0)` to `task(count - 1)` on the pool and the calling thread, in any order. The first
/// exception cancels the tasks not yet begun and is rethrown here. A nested call runs serially.
void parallelFor(std::int64_t count, const std::function<void(std::int64_t)>& task);

/// The same over [0, count) cut into pieces of `grain`. The cuts do not depend on the thread count.
void parallelForRanges(std::int64_t count, std::int64_t grain,
                       const std::function<void(std::int64_t begin, std::int64_t end)>& task);

}  // namespace kinema
