#include "grid/field_summary.h"

#include <algorithm>

#include "core/thread_pool.h"
#include "grid/windows/halo.h"

namespace kinema {

namespace {

FieldSummary combined(const std::vector<FieldSummary>& parts) {
  FieldSummary whole;
  for (const FieldSummary& part : parts) {
    whole = {std::min(whole.low, part.low), std::max(whole.high, part.high)};
  }
  return whole;
}

}  // namespace

template <class Real>
FieldSummary summarize(Ranks& ranks, const Grid& grid, const Real* values, const Links* links) {
  IndexBox owned;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = grid.axes[a];
    owned.begin[a] = axis.halo[0];
    owned.end[a] = axis.size - axis.halo[1];
  }
  const Lattice lattice = grid.lattice();
  const int length = std::max(owned.size(0), 1);  // a rank may own none of a mesh
  const std::int64_t rows = owned.count() / length;
  const std::int64_t grain = (1 << 15) / length + 1;
  std::vector<FieldSummary> parts(divideRoundingUp(rows, grain));
  parallelForRanges(rows, grain, [&](std::int64_t begin, std::int64_t end) {
    FieldSummary part;
    for (std::int64_t row = begin; row < end; ++row) {
      const std::array<int, 3> at = owned.sampleAt(row * owned.size(0));
      const std::int64_t first = lattice.sample(0, at[1], at[2]).index;
      for (int i = owned.begin[0]; i < owned.end[0]; ++i) {
        if (links != nullptr && links[first + i] == 0) continue;
        const double value = values[first + i];
        part.low = std::min(part.low, value);
        part.high = std::max(part.high, value);
      }
    }
    parts[begin / grain] = part;
  });
  parts = ranks.gather(combined(parts));
  if (grid.halo) parts.resize(grid.halo->partition().parts());
  return combined(parts);
}

template FieldSummary summarize(Ranks&, const Grid&, const float*, const Links*);
template FieldSummary summarize(Ranks&, const Grid&, const double*, const Links*);

}  // namespace kinema
