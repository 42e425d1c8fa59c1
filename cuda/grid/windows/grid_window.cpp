#include "grid/windows/grid_window.h"

namespace kinema {

Grid windowOn(const Grid& whole, const IndexBox& window, const IndexBox& owned) {
  Grid grid = whole;
  for (int a = 0; a < 3; ++a) {
    const Axis& source = whole.axes[a];
    if (owned.size(a) == source.stored()) continue;
    Axis& axis = grid.axes[a];
    axis.cutFrom = std::make_shared<const Axis>(source);
    axis.first = window.begin[a];
    axis.size = window.size(a);
    axis.endRepeats = false;
    axis.halo = {owned.begin[a] - window.begin[a], window.end[a] - owned.end[a]};
    if (source.isPeriodic() || window.begin[a] > 0) axis.faces[0] = Boundary::Cut;
    if (source.isPeriodic() || window.end[a] < source.size) axis.faces[1] = Boundary::Cut;
  }
  return grid;
}

void forEachRun(const Grid& window, Samples which, std::int64_t first, std::int64_t count,
                const std::function<void(const SampleRun&)>& visit) {
  if (!window.isWindow()) return visit({first, first, count});
  const IndexBox stored = window.storedBox();
  const IndexBox wanted = which == Samples::All ? stored : window.ownedBox();
  const IndexBox whole = window.wholeBox();
  for (std::int64_t index = first; index < first + count;) {
    std::array<int, 3> at = stored.sampleAt(index);
    const auto rowEnd = int(std::min<std::int64_t>(stored.end[0], at[0] + first + count - index));
    index += rowEnd - at[0];
    const IndexBox row = wanted.overlap({at, {rowEnd, at[1] + 1, at[2] + 1}});
    if (row.isEmpty()) continue;
    for (at[0] = row.begin[0]; at[0] < row.end[0];) {
      std::array<int, 3> sourceIndex = at;
      for (int a = 0; a < 3; ++a) {
        if (window.axes[a].cutFrom) sourceIndex[a] = window.axes[a].whole().inside(at[a]);
      }
      const Axis& along = window.axes[0];
      const int length = std::min(row.end[0] - at[0],
                                  (along.cutFrom ? along.whole().size : along.stored()) - sourceIndex[0]);
      visit({stored.indexOf(at), whole.indexOf(sourceIndex), length});
      at[0] += length;
    }
  }
}

}  // namespace kinema
