#include "gravity/ranks/body_owners.h"

#include <algorithm>
#include <numeric>

#include "core/rank_lists.h"

namespace kinema {

BodyOwners::BodyOwners(Ranks& ranks, const Bodies& own, bool hasGravity)
    : ranks_(ranks), ownOrder_(own.count()) {
  std::iota(ownOrder_.begin(), ownOrder_.end(), 0);
  const auto pulls = [&](std::int64_t body) { return hasGravity && own.masses[body] > 0; };
  const auto sources = std::stable_partition(ownOrder_.begin(), ownOrder_.end(), pulls) - ownOrder_.begin();
  sourceStarts_ = startsOfLists(ranks, sources);
  tracerStarts_ = startsOfLists(ranks, own.count() - sources);
}

std::int64_t BodyOwners::ownSourceCount() const {
  return sourceStarts_[ranks_.rank() + 1] - sourceStarts_[ranks_.rank()];
}

std::vector<std::uint32_t> BodyOwners::ownOrdinals() const {
  std::vector<std::uint32_t> ordinals(ownOrder_.size());
  const auto firstTracer = ordinals.begin() + ownSourceCount();
  std::iota(ordinals.begin(), firstTracer, sourceStarts_[ranks_.rank()]);
  std::iota(firstTracer, ordinals.end(), sourceTotal() + tracerStarts_[ranks_.rank()]);
  return ordinals;
}

int BodyOwners::ownerOf(std::int64_t ordinal) const {
  const bool isSource = ordinal < sourceTotal();
  const std::vector<std::int64_t>& starts = isSource ? sourceStarts_ : tracerStarts_;
  const std::int64_t place = isSource ? ordinal : ordinal - sourceTotal();
  return int(std::upper_bound(starts.begin(), starts.end(), place) - starts.begin()) - 1;
}

std::uint32_t BodyOwners::ownIndexOf(std::int64_t ordinal) const {
  if (ordinal < sourceTotal()) return ownOrder_[ordinal - sourceStarts_[ranks_.rank()]];
  return ownOrder_[ownSourceCount() + ordinal - sourceTotal() - tracerStarts_[ranks_.rank()]];
}

std::int64_t BodyOwners::userIndexOf(std::int64_t ordinal) const {
  const int owner = ownerOf(ordinal);
  const std::uint32_t index = ranks_.gather(owner == ranks_.rank() ? ownIndexOf(ordinal) : 0)[owner];
  return sourceStarts_[owner] + tracerStarts_[owner] + index;
}

int BodyOwners::evenRankOf(std::int64_t ordinal) const {
  if (ordinal < sourceTotal()) return evenPartOf(ordinal, sourceTotal(), ranks_.size());
  return evenPartOf(ordinal - sourceTotal(), tracerStarts_.back(), ranks_.size());
}

}  // namespace kinema
