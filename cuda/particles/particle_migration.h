// Particles on several ranks. A particle's state is on the rank that owns its cell, and what it shows is on
// its home: the rank that has its seed.
#pragma once

#include <vector>

#include "core/context.h"
#include "grid/windows/partition.h"
#include "particles/particle_seeds.h"

namespace kinema {

/// The particles that one rank has, in any order. The buffer is on the device, and may have room for more.
struct ParticleSet {
  Buffer particles;
  std::int64_t count = 0;
};

/// This rank's part, if `count` seeds are dealt evenly.
SeedRange evenPart(std::int64_t count, const Ranks& ranks);

/// Seeds are numbered in the order of the ranks.
class SeedOwners {
public:
  /// Values in host memory, one tuple a particle.
  struct Column {
    Buffer tuples;
    std::size_t tupleBytes;
  };

  /// Collective.
  SeedOwners(Ranks& ranks, std::int64_t ownSeeds);

  SeedRange own() const;

  /// Collective. The columns are in the order of `ids`. Returns those of the particles whose home this is, in
  /// the order of their ids.
  std::vector<Buffer> send(const std::vector<std::uint32_t>& ids, const std::vector<Column>& columns) const;

private:
  Ranks& ranks_;
  std::vector<std::uint32_t> firstSeeds_;  ///< of each rank, and then how many there are
};

/// One of few sizes, so that the pool can reuse the buffers of a crowd that changes at every step.
std::int64_t roomFor(std::int64_t count);

/// Collective. Hands each particle to the rank that owns its cell.
template <class Real>
ParticleSet migrate(Context& context, const Partition& partition, const ParticleGrid<Real>& grid,
                    const ParticleSet& set);

/// Collective. The particles that began in a box of the lattice, in the box's order and on the device.
template <class Real>
Buffer fetchParticles(Context& context, const SeedLattice& lattice, const ParticleSet& set,
                      const IndexBox& wanted);

}  // namespace kinema
