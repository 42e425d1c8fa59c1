#include "core/algorithms/sort_ids.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace kinema::host {

void sortIds(Context& context, std::vector<std::uint32_t>& ids, std::int64_t limit) {
  constexpr unsigned digitBits = 11;
  constexpr unsigned digits = 1U << digitBits;
  if (ids.size() < digits / 8) return std::sort(ids.begin(), ids.end());
  std::vector<std::uint32_t> sorted(ids.size());
  for (unsigned shift = 0; (limit - 1) >> shift > 0; shift += digitBits) {
    context.poll();
    std::array<std::uint32_t, digits> places{};
    for (const std::uint32_t id : ids) ++places[(id >> shift) % digits];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const std::uint32_t id : ids) sorted[places[(id >> shift) % digits]++] = id;
    ids.swap(sorted);
  }
}

}  // namespace kinema::host
