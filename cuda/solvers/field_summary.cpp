#include "solvers/field_summary.h"

#include <algorithm>

#include "runtime/thread_pool.h"

namespace kinema {

template <class Real>
FieldSummary summarize(const Grid& grid, const Real* values, const Links* links) {
  std::array<std::vector<double>, 3> volumes;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = grid.axes[a];
    for (int i = 0; i < axis.size; ++i) volumes[a].push_back(axis.volume(i) * axis.unitLength);
  }
  const Lattice lattice = grid.lattice();
  const std::int64_t rows = std::int64_t(lattice.size[1]) * lattice.size[2];
  const std::int64_t grain = (1 << 15) / lattice.size[0] + 1;
  std::vector<FieldSummary> parts(divideRoundingUp(rows, grain));
  parallelForRanges(rows, grain, [&](std::int64_t begin, std::int64_t end) {
    FieldSummary part;
    for (std::int64_t row = begin; row < end; ++row) {
      const Sample first = lattice.sample(0, int(row % lattice.size[1]), int(row / lattice.size[1]));
      double sum = 0;
      for (int i = 0; i < lattice.size[0]; ++i) {
        if (links != nullptr && links[first.index + i] == 0) continue;
        const double value = values[first.index + i];
        sum += value * volumes[0][i];
        part.low = std::min(part.low, value);
        part.high = std::max(part.high, value);
      }
      part.total += sum * volumes[1][first.at[1]] * volumes[2][first.at[2]];
    }
    parts[begin / grain] = part;
  });
  FieldSummary whole;
  for (const FieldSummary& part : parts) {
    whole = {whole.total + part.total, std::min(whole.low, part.low), std::max(whole.high, part.high)};
  }
  return whole;
}

template FieldSummary summarize(const Grid&, const float*, const Links*);
template FieldSummary summarize(const Grid&, const double*, const Links*);

}  // namespace kinema
