// Lists whose items are spread over the ranks. Everything that takes Ranks here is collective.
#pragma once

#include <cstdint>
#include <vector>

#include "core/ranks.h"

namespace kinema {

/// Where part number `part` begins when `count` items are split evenly into `parts`.
inline std::int64_t evenPartStart(std::int64_t count, std::int64_t part, std::int64_t parts) {
  return (count * part + parts - 1) / parts;
}

/// The part that holds an item, when `count` items are split evenly into `parts`.
inline int evenPartOf(std::int64_t item, std::int64_t count, int parts) {
  return int(item * parts / count);
}

/// Where each rank's items begin if the lists are joined, and where the last rank's end.
std::vector<std::int64_t> startsOfLists(Ranks& ranks, std::int64_t ownCount);

/// Every rank's list, one after another.
template <class T>
std::vector<T> joinLists(Ranks& ranks, const std::vector<T>& own) {
  static_assert(std::is_trivially_copyable_v<T>);
  if (ranks.isAlone()) return own;
  std::vector<T> all;
  for (const std::string& bytes :
       ranks.gatherBytes({reinterpret_cast<const char*>(own.data()), own.size() * sizeof(T)})) {
    const std::size_t before = all.size();
    all.resize(before + bytes.size() / sizeof(T));
    bytes.copy(reinterpret_cast<char*>(all.data() + before), bytes.size());
  }
  return all;
}

/// An all-to-all exchange: sends each item of a list to its destination rank, one array of values at a time.
/// Items arrive in the order of the ranks that sent them, and those of one rank in their own order.
class AllToAll {
public:
  AllToAll(Ranks& ranks, const std::vector<int>& destinations);

  /// Where each rank's items begin among the arrivals, and where the last rank's end.
  const std::vector<std::int64_t>& arrivalStarts() const { return arrivalStarts_; }

  /// Sends a value for each item, and returns one for each item that arrives here.
  template <class T>
  std::vector<T> carry(const T* values) const {
    std::vector<T> packed(order_.size());
    for (std::size_t place = 0; place < order_.size(); ++place) packed[place] = values[order_[place]];
    std::vector<T> arrived(arrivalStarts_.back());
    exchange(packed.data(), departureStarts_, arrived.data(), arrivalStarts_, sizeof(T));
    return arrived;
  }

  /// The same for values whose size is not known when compiling. The result is on the host.
  Buffer carryBytes(const void* values, std::size_t itemBytes) const;

  /// The reverse of `carry`: sends an answer for each arrival, and returns one for each of this rank's items.
  template <class T>
  std::vector<T> carryBack(std::vector<T> answers) const {
    std::vector<T> packed(order_.size());
    exchange(answers.data(), arrivalStarts_, packed.data(), departureStarts_, sizeof(T));
    std::vector<T> returned(order_.size());
    for (std::size_t place = 0; place < order_.size(); ++place) returned[order_[place]] = packed[place];
    return returned;
  }

private:
  void exchange(void* from, const std::vector<std::int64_t>& fromStarts, void* to,
                const std::vector<std::int64_t>& toStarts, std::size_t itemBytes) const;

  Ranks& ranks_;
  std::vector<std::uint32_t> order_;  ///< the items, by destination
  std::vector<std::int64_t> departureStarts_;
  std::vector<std::int64_t> arrivalStarts_;
};

}  // namespace kinema
