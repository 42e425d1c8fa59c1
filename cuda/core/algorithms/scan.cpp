#include "core/algorithms/scan.h"

#include "particles/particle_back_end.h"
#include "particles/particle_bins.h"

namespace kinema {

void exclusiveScan(Context& context, std::uint32_t* counts, std::int64_t size) {
  const auto groups = divideRoundingUp<std::int64_t>(size, SumGroups::group);
  const Buffer totals = context.device().allocate<std::uint32_t>(groups);
  forEachParticle(context, groups, SumGroups{counts, size, totals.as<std::uint32_t>()});
  if (groups == 1) return;
  exclusiveScan(context, totals.as<std::uint32_t>(), groups);
  forEachParticle(context, size, AddGroupStarts{counts, totals.as<std::uint32_t>()});
}

}  // namespace kinema
