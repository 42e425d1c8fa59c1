#pragma once

#include "volumes/control_volumes.h"

namespace kinema {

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
      std::vector<std::int32_t> cells;
      for (std::int64_t each = sample; each < end && volumes.itemOf(each) >= 0; ++each) {
        const auto around = volumes.cells().cellsAt(volumes.itemOf(each));
        cells.insert(cells.end(), around.begin(), around.end());
        block.rows[each - sample].reserve(16);
      }
      std::sort(cells.begin(), cells.end());
      cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
      const auto rowOf = [&](std::int32_t vertex) {
        const std::int64_t own = volumes.sampleOf(vertex);
        return own >= sample && own < end ? &block.rows[own - sample] : nullptr;
      };
      for (const std::int32_t cell : cells) addCell(cell, rowOf, block.scratch);
    }
    row.swap(block.rows[sample % rowsPerTask]);
    finish(sample, row);
  };
  return collectRows<Entry, Block>(context, volumes.count(), fill);
}

}  // namespace kinema
