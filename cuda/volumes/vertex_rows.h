#pragma once

#include "volumes/control_volumes.h"

namespace kinema {

/// The cells at a run of samples that are vertices, each once and in ascending order.
std::vector<std::int32_t> cellsAround(const ControlVolumes& volumes, std::int64_t begin, std::int64_t end);

/// Calls `visit(cell, geometry)` for each of those that has a volume.
template <class Visit>
void measureCellsAround(const ControlVolumes& volumes, std::int64_t begin, std::int64_t end,
                        const Visit& visit) {
  CellGeometry geometry;
  for (const std::int32_t cell : cellsAround(volumes, begin, end)) {
    if (volumes.cells().volumeOf(cell) == 0) continue;
    volumes.cells().measure(cell, geometry);
    visit(cell, geometry);
  }
}

/// The index of the link between two vertices that share an edge. It bisects the row without a branch.
inline std::uint32_t linkBetween(const ControlVolumes& volumes, std::int32_t sample, std::int32_t other) {
  const Rows<VolumeLink>& links = volumes.links();
  std::uint32_t index = links.startOf(sample);
  for (auto length = std::uint32_t(links[sample].size()); length > 1; length -= length / 2)
    index += links.entry(index + length / 2).other <= other ? length / 2 : 0;
  return index;
}

/// Makes a row for each of the first `count` samples, which are vertices, from what their cells add.
/// `addCell(cell, rowOf, scratch)` adds to `*rowOf(vertex)` wherever that is not null, and `finish(sample,
/// row)` follows. A task's samples are close together, so few cells are visited twice.
template <class Entry, class Scratch, class AddCell, class Finish>
Rows<Entry> assembleRows(Context& context, const ControlVolumes& volumes, std::int64_t count,
                         const AddCell& addCell, const Finish& finish) {
  struct Block {
    std::vector<std::vector<Entry>> rows;
    Scratch scratch;
  };
  const auto fill = [&](std::int64_t sample, std::vector<Entry>& row, Block& block) {
    if (sample >= count) return;
    if (block.rows.empty()) {
      const std::int64_t end = std::min(sample + rowsPerTask, count);
      block.rows.resize(end - sample);
      for (std::vector<Entry>& each : block.rows) each.reserve(16);
      const auto rowOf = [&](std::int32_t vertex) {
        const std::int64_t own = volumes.sampleOf(vertex);
        return own >= sample && own < end ? &block.rows[own - sample] : nullptr;
      };
      for (const std::int32_t cell : cellsAround(volumes, sample, end)) addCell(cell, rowOf, block.scratch);
    }
    row.swap(block.rows[sample % rowsPerTask]);
    finish(sample, row);
  };
  return collectRows<Entry, Block>(context, volumes.count(), fill);
}

}  // namespace kinema
