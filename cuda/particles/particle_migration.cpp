#include "particles/particle_migration.h"

#include <algorithm>

#include "core/algorithms/scan.h"
#include "core/rank_lists.h"
#include "core/transfers.h"
#include "particles/particle_back_end.h"
#include "particles/particle_outgoing.h"

namespace kinema {
namespace {

std::uint32_t readCount(Context& context, const std::uint32_t* onDevice) {
  const Buffer one = context.device().allocate<std::uint32_t>(1);
  forEachParticle(context, 1, CopyValues<std::uint32_t>{onDevice, one.as<std::uint32_t>()});
  return *readableOnHost(context.device(), one).as<std::uint32_t>();
}

Vec3<int> toVector(const std::array<int, 3>& v) {
  return {v[0], v[1], v[2]};
}

IndexBox boxAt(const Vec3<int>& at) {
  return {{at.x, at.y, at.z}, {at.x + 1, at.y + 1, at.z + 1}};
}

/// The ranks whose boxes may hold the seed of one of these particles.
template <class Real>
std::vector<int> ranksNear(const std::vector<IndexBox>& boxes, const SeedLattice& lattice,
                           const Particle<Real>* particles, std::int64_t count) {
  IndexBox bounds{{lattice.size[0], lattice.size[1], lattice.size[2]}, {}};
  for (std::int64_t n = 0; n < count; ++n) {
    const Vec3<int> place = lattice.placeOf(particles[n].id());
    for (int v = 0; v < 3; ++v) {
      bounds.begin[v] = std::min(bounds.begin[v], place[v]);
      bounds.end[v] = std::max(bounds.end[v], place[v] + 1);
    }
  }
  std::vector<int> near;
  for (int rank = 0; rank < int(boxes.size()); ++rank) {
    if (!boxes[rank].overlap(bounds).isEmpty()) near.push_back(rank);
  }
  return near;
}

}  // namespace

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

std::vector<Buffer> SeedOwners::send(const std::vector<std::uint32_t>& ids,
                                     const std::vector<Column>& columns) const {
  std::vector<int> owners(ids.size());
  std::vector<std::uint32_t> places(ids.size());  // in the order of the home
  for (std::size_t n = 0; n < ids.size(); ++n) {
    const std::uint32_t seed = ids[n] % firstSeeds_.back();
    const auto next = std::upper_bound(firstSeeds_.begin(), firstSeeds_.end(), seed);
    owners[n] = int(next - firstSeeds_.begin()) - 1;
    places[n] = ids[n] / firstSeeds_.back() * (next[0] - next[-1]) + seed - next[-1];
  }
  const Delivery delivery(ranks_, owners);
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

std::int64_t roomFor(std::int64_t count) {
  std::int64_t unit = 1;
  while (8 * unit < count) unit *= 2;
  return divideRoundingUp(count, unit) * unit;
}

template <class Real>
ParticleSet migrate(Context& context, const Partition& partition, const ParticleGrid<Real>& grid,
                    const ParticleSet& set) {
  using P = Particle<Real>;
  Device& device = context.device();
  Ranks& ranks = context.ranks();
  const IndexBox owned = ranks.rank() < partition.parts() ? partition.owned(ranks.rank()) : IndexBox();
  const P* particles = set.particles.as<P>();
  const Buffer marks = device.allocate<std::uint32_t>(roomFor(set.count + 1));
  auto* before = marks.as<std::uint32_t>();
  forEachParticle(
      context, set.count + 1,
      MarkOutgoing<Real>{grid, toVector(owned.begin), toVector(owned.end), particles, set.count, before});
  exclusiveScan(context, before, set.count + 1);
  const std::int64_t leaving = readCount(context, before + set.count);

  Buffer outgoing;
  std::vector<int> owners;
  if (leaving > 0) {
    outgoing = device.allocate<P>(roomFor(leaving));
    forEachParticle(context, set.count, PickParticles<Real>{particles, before, true, outgoing.as<P>()});
    outgoing = readableOnHost(device, outgoing);
    for (const P* p = outgoing.as<P>(); p < outgoing.as<P>() + leaving; ++p)
      owners.push_back(partition.ownerOf({p->at.x, p->at.y, p->at.z}));
  }
  const Delivery delivery(ranks, owners);
  const Buffer arrived = delivery.carryBytes(outgoing.as<void>(), sizeof(P));
  const std::int64_t arriving = delivery.arrivalStarts().back();
  if (leaving == 0 && arriving == 0) return set;

  ParticleSet next{device.allocate<P>(roomFor(set.count - leaving + arriving)), set.count - leaving};
  forEachParticle(context, set.count, PickParticles<Real>{particles, before, false, next.particles.as<P>()});
  if (arriving > 0) {
    const Buffer arrivals = readableOnDevice(device, arrived);
    forEachParticle(context, arriving, CopyValues<P>{arrivals.as<P>(), next.particles.as<P>() + next.count});
    next.count += arriving;
  }
  return next;
}

template <class Real>
Buffer fetchParticles(Context& context, const SeedLattice& lattice, const ParticleSet& set,
                      const IndexBox& wanted) {
  using P = Particle<Real>;
  const std::vector<IndexBox> boxes = context.ranks().gather(wanted);
  const Buffer held = readableOnHost(context.device(), set.particles);
  const std::vector<int> near = ranksNear(boxes, lattice, held.as<P>(), set.count);
  std::vector<P> copies;
  std::vector<int> takers;
  for (const P* p = held.as<P>(); p < held.as<P>() + set.count; ++p) {
    const IndexBox seed = boxAt(lattice.placeOf(p->id()));
    for (const int rank : near) {
      if (!boxes[rank].contains(seed)) continue;
      copies.push_back(*p);
      takers.push_back(rank);
    }
  }
  const Buffer ordered = cpuDevice().allocate<P>(wanted.count());
  for (const P& particle : Delivery(context.ranks(), takers).carry(copies.data()))
    ordered.as<P>()[wanted.indexOf(boxAt(lattice.placeOf(particle.id())).begin)] = particle;
  return readableOnDevice(context.device(), ordered);
}

template ParticleSet migrate(Context&, const Partition&, const ParticleGrid<float>&, const ParticleSet&);
template ParticleSet migrate(Context&, const Partition&, const ParticleGrid<double>&, const ParticleSet&);
template Buffer fetchParticles<float>(Context&, const SeedLattice&, const ParticleSet&, const IndexBox&);
template Buffer fetchParticles<double>(Context&, const SeedLattice&, const ParticleSet&, const IndexBox&);

}  // namespace kinema
