#pragma once

#include <cstdint>
#include <vector>

#include "core/ranks.h"
#include "gravity/bodies.h"

namespace kinema {

/// Numbers the bodies of all ranks, and knows the rank that each came from.
///
/// A body's ordinal is its index in the solver's order, as it would be on one rank. Sources (bodies with
/// mass) come before tracers (bodies without), so that force sums skip the tracers, which may therefore
/// coincide.
class BodyOwners {
public:
  /// Collective. With no gravity, every body is a tracer.
  BodyOwners(Ranks& ranks, const Bodies& own, bool hasGravity);

  std::int64_t total() const { return sourceTotal() + tracerStarts_.back(); }
  std::int64_t sourceTotal() const { return sourceStarts_.back(); }

  /// The indices of this rank's own bodies, sorted by ordinal; and the ordinals in that order.
  const std::vector<std::uint32_t>& ownOrder() const { return ownOrder_; }
  std::vector<std::uint32_t> ownOrdinals() const;

  int ownerOf(std::int64_t ordinal) const;
  /// A body's index among this rank's own bodies. This rank must be its owner.
  std::uint32_t ownIndexOf(std::int64_t ordinal) const;
  /// Collective: the index in the whole input.
  std::int64_t userIndexOf(std::int64_t ordinal) const;

  /// The rank that computes a body when sources and tracers are each distributed evenly.
  int evenRankOf(std::int64_t ordinal) const;

private:
  std::int64_t ownSourceCount() const;

  Ranks& ranks_;
  std::vector<std::uint32_t> ownOrder_;
  std::vector<std::int64_t> sourceStarts_;
  std::vector<std::int64_t> tracerStarts_;
};

}  // namespace kinema
