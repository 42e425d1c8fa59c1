#include "volumes/vertex_rows.h"

namespace kinema {

std::vector<std::int32_t> cellsAround(const ControlVolumes& volumes, std::int64_t begin, std::int64_t end) {
  std::vector<std::int32_t> cells;
  for (std::int64_t sample = begin; sample < end && volumes.itemOf(sample) >= 0; ++sample) {
    const auto around = volumes.cells().cellsAt(volumes.itemOf(sample));
    cells.insert(cells.end(), around.begin(), around.end());
  }
  if (cells.empty()) return cells;
  // Marking bits is quicker than sorting, unless the cells are far apart in a very large mesh.
  constexpr std::size_t mostWordsPerEntry = 16;
  const auto [least, most] = std::minmax_element(cells.begin(), cells.end());
  const std::int32_t first = *least;
  const std::size_t words = (*most - first) / 64 + 1;
  if (words > mostWordsPerEntry * cells.size()) {
    std::sort(cells.begin(), cells.end());
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
    return cells;
  }
  std::vector<std::uint64_t> marks(words);
  for (const std::int32_t cell : cells) marks[(cell - first) / 64] |= std::uint64_t(1) << (cell - first) % 64;
  cells.clear();
  for (std::size_t word = 0; word < words; ++word) {
    for (std::uint64_t bits = marks[word]; bits != 0; bits &= bits - 1)
      cells.push_back(first + std::int32_t(64 * word) + __builtin_ctzll(bits));
  }
  return cells;
}

}  // namespace kinema
