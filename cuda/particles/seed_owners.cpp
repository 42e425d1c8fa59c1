#include "particles/seed_owners.h"

#include <algorithm>
#include <cstring>

#include "core/device.h"
#include "core/rank_lists.h"

namespace kinema {

SeedRange evenPart(std::int64_t count, const Ranks& ranks) {
  const auto firstOf = [&](int rank) { return std::uint32_t(evenPartStart(count, rank, ranks.size())); };
  return {firstOf(ranks.rank()), firstOf(ranks.rank() + 1) - firstOf(ranks.rank()), std::uint32_t(count)};
}

SeedOwners::SeedOwners(Ranks& ranks, std::int64_t ownSeeds) : ranks_(ranks) {
  const std::vector<std::int64_t> starts = startsOfLists(ranks, ownSeeds);
  firstSeeds_.assign(starts.begin(), starts.end());
}

SeedRange SeedOwners::own() const {
  const std::uint32_t first = firstSeeds_[ranks_.rank()];
  return {first, firstSeeds_[ranks_.rank() + 1] - first, firstSeeds_.back()};
}

int SeedOwners::ownerOf(std::uint32_t seed) const {
  return int(std::upper_bound(firstSeeds_.begin(), firstSeeds_.end(), seed) - firstSeeds_.begin()) - 1;
}

std::vector<Buffer> SeedOwners::send(const std::vector<std::uint32_t>& ids,
                                     const std::vector<ParticleColumn>& columns) const {
  std::vector<int> owners(ids.size());
  std::vector<std::uint32_t> places(ids.size());  // indices in the owner's output
  for (std::size_t n = 0; n < ids.size(); ++n) {
    const std::uint32_t seed = ids[n] % firstSeeds_.back();
    owners[n] = ownerOf(seed);
    const std::uint32_t* first = &firstSeeds_[owners[n]];
    places[n] = ids[n] / firstSeeds_.back() * (first[1] - first[0]) + seed - first[0];
  }
  const AllToAll delivery(ranks_, owners);
  places = delivery.carry(places.data());

  std::vector<Buffer> ordered;
  ordered.reserve(columns.size());
  for (const auto& [tuples, bytes] : columns) {
    const Buffer arrived = delivery.carryBytes(tuples.as<void>(), bytes);
    char* to = ordered.emplace_back(cpuDevice().pool().allocate(places.size() * bytes)).as<char>();
    for (std::size_t n = 0; n < places.size(); ++n)
      std::memcpy(to + places[n] * bytes, arrived.as<char>() + n * bytes, bytes);
  }
  return ordered;
}

}  // namespace kinema
