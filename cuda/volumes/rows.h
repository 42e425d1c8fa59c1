#pragma once

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "core/context.h"
#include "core/thread_pool.h"
#include "linear/sparse_matrix.h"

namespace kinema {

/// A list for each of a number of items, in host memory.
template <class Entry>
struct Rows {
  struct Row {
    const Entry* first;
    const Entry* last;

    const Entry* begin() const { return first; }
    const Entry* end() const { return last; }
    std::size_t size() const { return last - first; }
  };

  Buffer starts{};  ///< std::uint32_t, with one after the last row
  Buffer entries{};

  std::int64_t count() const { return starts ? std::int64_t(starts.bytes() / sizeof(std::uint32_t)) - 1 : 0; }
  std::int64_t entryCount() const { return starts ? startOf(count()) : 0; }
  std::uint32_t startOf(std::int64_t row) const { return starts.as<std::uint32_t>()[row]; }
  Entry& entry(std::int64_t n) const { return entries.as<Entry>()[n]; }
  Row operator[](std::int64_t row) const { return {&entry(startOf(row)), &entry(0) + startOf(row + 1)}; }
};

inline constexpr std::int64_t rowsPerTask = 2048;

/// Calls `visit(item, scratch)` on all threads. A Scratch is reused from item to item.
template <class Scratch, class Visit>
void forEachWith(Context& context, std::int64_t count, const Visit& visit) {
  parallelForRanges(count, rowsPerTask, [&](std::int64_t begin, std::int64_t end) {
    context.poll();
    Scratch scratch{};
    for (std::int64_t item = begin; item < end; ++item) visit(item, scratch);
  });
}

/// `fill(item, row, scratch)` is called on all threads, with an empty row.
template <class Entry, class Scratch = char, class Fill>
Rows<Entry> collectRows(Context& context, std::int64_t count, const Fill& fill) {
  Rows<Entry> rows{cpuDevice().allocate<std::uint32_t>(count + 1), cpuDevice().allocate<Entry>(1)};
  auto* starts = rows.starts.template as<std::uint32_t>();
  // Touching new memory costs as much as filling it, so the tasks come in waves that reuse theirs.
  std::vector<std::vector<Entry>> parts(8 * std::size_t(threadCount()));
  std::vector<std::int64_t> firsts(parts.size() + 1);
  std::int64_t total = 0;
  for (std::int64_t done = 0; done < count;) {
    const std::int64_t length = std::min(count - done, std::int64_t(parts.size()) * rowsPerTask);
    parallelForRanges(length, rowsPerTask, [&](std::int64_t begin, std::int64_t end) {
      context.poll();
      Scratch scratch{};
      std::vector<Entry> row;
      std::vector<Entry> part = std::move(parts[begin / rowsPerTask]);
      part.clear();
      for (std::int64_t item = done + begin; item < done + end; ++item) {
        row.clear();
        fill(item, row, scratch);
        starts[item] = std::uint32_t(part.size());
        part.insert(part.end(), row.begin(), row.end());
      }
      parts[begin / rowsPerTask] = std::move(part);
    });
    const std::int64_t earlier = total;
    for (std::int64_t n = 0; n * rowsPerTask < length; ++n)
      firsts[n] = std::exchange(total, total + std::int64_t(parts[n].size()));
    checkRowCount(total);
    if (std::size_t(total) * sizeof(Entry) > rows.entries.bytes()) {
      const double share = double(done + length) / double(count);
      const Buffer old = std::exchange(
          rows.entries,
          cpuDevice().allocate<Entry>(std::int64_t(double(total) * (share < 1 ? 1.1 / share : 1))));
      std::copy_n(old.as<Entry>(), earlier, rows.entries.template as<Entry>());
    }
    parallelForRanges(length, rowsPerTask, [&](std::int64_t begin, std::int64_t end) {
      const std::int64_t n = begin / rowsPerTask;
      std::copy(parts[n].begin(), parts[n].end(), &rows.entry(firsts[n]));
      for (std::int64_t item = done + begin; item < done + end; ++item)
        starts[item] += std::uint32_t(firsts[n]);
    });
    done += length;
  }
  starts[count] = std::uint32_t(total);
  rows.entries = rows.entries.part(0, std::max<std::int64_t>(total, 1) * sizeof(Entry));
  return rows;
}

/// `list(add)` calls `add(row, entry)` for each entry, in any order of the rows. It is called twice.
template <class Entry, class List>
Rows<Entry> groupedBy(std::int64_t count, const List& list) {
  std::vector<std::uint32_t> next(count + 1);
  std::int64_t total = 0;
  list([&](std::int64_t row, const Entry&) { ++next[row + 1], ++total; });
  checkRowCount(total);
  std::partial_sum(next.begin(), next.end(), next.begin());
  Rows<Entry> rows{cpuDevice().upload(next), cpuDevice().allocate<Entry>(std::max<std::int64_t>(total, 1))};
  list([&](std::int64_t row, const Entry& entry) { rows.entry(next[row]++) = entry; });
  return rows;
}

/// The entry of a row that `isIt`, which is added as `fresh` if there is none.
template <class Entry, class IsIt>
Entry& findOrAdd(std::vector<Entry>& row, const IsIt& isIt, const Entry& fresh) {
  const auto found = std::find_if(row.begin(), row.end(), isIt);
  return found != row.end() ? *found : row.emplace_back(fresh);
}

inline void addWeight(std::vector<Coupling<double>>& row, std::int32_t column, double weight) {
  const auto isIt = [&](const Coupling<double>& entry) { return entry.column == column; };
  findOrAdd(row, isIt, {column, 0}).weight += weight;
}

}  // namespace kinema
