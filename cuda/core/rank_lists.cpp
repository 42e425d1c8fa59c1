#include "core/rank_lists.h"

#include <numeric>

#include "core/device.h"

namespace kinema {
namespace {

std::vector<std::int64_t> startsOf(const std::vector<std::int64_t>& counts) {
  std::vector<std::int64_t> starts(counts.size() + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  return starts;
}

}  // namespace

std::vector<std::int64_t> startsOfLists(Ranks& ranks, std::int64_t ownCount) {
  return startsOf(ranks.gather(ownCount));
}

AllToAll::AllToAll(Ranks& ranks, const std::vector<int>& destinations)
    : ranks_(ranks), order_(destinations.size()) {
  std::vector<std::int64_t> departures(ranks.size());
  for (const int destination : destinations) ++departures[destination];
  departureStarts_ = startsOf(departures);
  std::vector<std::int64_t> next = departureStarts_;
  for (std::size_t item = 0; item < destinations.size(); ++item)
    order_[next[destinations[item]]++] = std::uint32_t(item);

  std::vector<std::int64_t> arrivals(ranks.size());
  const std::vector<std::int64_t> oneEach = startsOf(std::vector<std::int64_t>(ranks.size(), 1));
  exchange(departures.data(), oneEach, arrivals.data(), oneEach, sizeof(std::int64_t));
  arrivalStarts_ = startsOf(arrivals);
}

Buffer AllToAll::carryBytes(const void* values, std::size_t itemBytes) const {
  std::vector<char> packed(order_.size() * itemBytes);
  for (std::size_t place = 0; place < order_.size(); ++place)
    std::memcpy(packed.data() + place * itemBytes,
                static_cast<const char*>(values) + order_[place] * itemBytes, itemBytes);
  Buffer arrived = cpuDevice().pool().allocate(arrivalStarts_.back() * itemBytes);
  exchange(packed.data(), departureStarts_, arrived.as<void>(), arrivalStarts_, itemBytes);
  return arrived;
}

void AllToAll::exchange(void* from, const std::vector<std::int64_t>& fromStarts, void* to,
                        const std::vector<std::int64_t>& toStarts, std::size_t itemBytes) const {
  const auto messages = [&](void* items, const std::vector<std::int64_t>& starts) {
    std::vector<Ranks::Message> each(ranks_.size());
    for (int peer = 0; peer < ranks_.size(); ++peer) {
      each[peer] = {peer, static_cast<char*>(items) + starts[peer] * itemBytes,
                    (starts[peer + 1] - starts[peer]) * itemBytes};
    }
    return each;
  };
  ranks_.exchange(messages(from, fromStarts), messages(to, toStarts));
}

}  // namespace kinema
