// A particle is computed on the rank that owns its cell, but is output by the rank that owns its seed.
#pragma once

#include <vector>

#include "core/buffer.h"
#include "core/ranks.h"
#include "particles/particle_set.h"
#include "particles/releases.h"

namespace kinema {

/// This rank's part, if `count` seeds are distributed evenly.
SeedRange evenPart(std::int64_t count, const Ranks& ranks);

/// Seeds are numbered in the order of the ranks.
class SeedOwners {
public:
  /// Collective.
  SeedOwners(Ranks& ranks, std::int64_t ownSeeds);

  SeedRange own() const;
  int ownerOf(std::uint32_t seed) const;

  /// Collective. The columns' tuples are on the host, in the order of `ids`. Returns the columns of the
  /// particles whose seeds this rank owns, sorted by id.
  std::vector<Buffer> send(const std::vector<std::uint32_t>& ids,
                           const std::vector<ParticleColumn>& columns) const;

private:
  Ranks& ranks_;
  std::vector<std::uint32_t> firstSeeds_;  ///< each rank's first seed, and then the total
};

}  // namespace kinema
