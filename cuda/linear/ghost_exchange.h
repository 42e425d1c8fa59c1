#pragma once

#include <cstdint>
#include <vector>

#include "core/context.h"

namespace kinema {

/// The rows of a distributed vector that are copies of another rank's, and how they are brought up to date.
class GhostExchange {
public:
  /// Two ranks list the rows that pass between them in the same order.
  struct Peer {
    int rank;
    std::vector<std::int32_t> rows{};
  };

  /// For a vector that is whole on this rank.
  GhostExchange() = default;
  /// Ranks from `parts` on repeat the work of the first ones, and count in no sum.
  GhostExchange(Device& device, int parts, std::vector<Peer> sent, std::vector<Peer> received);

  int parts() const { return parts_; }
  std::int64_t ghostCount() const { return std::int64_t(receivedRows_.bytes() / sizeof(std::int32_t)); }

  /// Collective. For float, double and 32-bit integers.
  template <class Value>
  void refresh(Context& context, Value* values) const;

  /// Collective. `parents` gives each owned row's coarse row, or -1. The ghosts' parents are filled in, and
  /// numbered from `coarseRows` on.
  GhostExchange coarsened(Context& context, std::int32_t* parents, std::int64_t coarseRows) const;

private:
  int parts_ = 1;
  std::vector<Peer> sent_;
  std::vector<Peer> received_;
  Buffer sentRows_;
  Buffer receivedRows_;
};

/// Collective. Merges the results of the first `parts` ranks, in their order.
template <class Result>
Result mergedOverParts(Ranks& ranks, int parts, const Result& own) {
  if (ranks.isAlone()) return own;
  const std::vector<Result> all = ranks.gather(own);
  Result merged{};
  for (int part = 0; part < parts; ++part) merged.merge(all[part]);
  return merged;
}

}  // namespace kinema
