#include "solvers/particle_exchange.h"

#include <algorithm>

#include "math/particle_leavers.h"
#include "runtime/outbox.h"
#include "solvers/particle_back_end.h"
#include "solvers/prefix_sum.h"

namespace kinema {
namespace {

template <class Value>
std::int64_t countIn(const Buffer& buffer) {
  return std::int64_t(buffer.bytes() / sizeof(Value));
}

std::uint32_t readCount(Context& context, const std::uint32_t* onDevice) {
  const Buffer one = context.device().allocate<std::uint32_t>(1);
  forEachParticle(context, 1, CopyValues<std::uint32_t>{onDevice, one.as<std::uint32_t>()});
  return *onHost(context.device(), one).as<std::uint32_t>();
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

SeedRange evenShare(std::int64_t count, const Ranks& ranks) {
  const auto firstOf = [&](int rank) { return std::uint32_t(count * rank / ranks.size()); };
  return {firstOf(ranks.rank()), firstOf(ranks.rank() + 1) - firstOf(ranks.rank()), std::uint32_t(count)};
}

ParticleHomes::ParticleHomes(Ranks& ranks, std::int64_t ownSeeds) : ranks_(ranks) {
  for (const std::int64_t count : ranks.gather(ownSeeds))
    firstSeeds_.push_back(firstSeeds_.back() + std::uint32_t(count));
}

SeedRange ParticleHomes::own() const {
  const std::uint32_t first = firstSeeds_[ranks_.rank()];
  return {first, firstSeeds_[ranks_.rank() + 1] - first, firstSeeds_.back()};
}

// A particle travels as its place in its home's order, and then its tuples.
std::vector<Buffer> ParticleHomes::send(const std::vector<std::uint32_t>& ids,
                                        const std::vector<Column>& columns) const {
  Outbox outbox(ranks_);
  for (std::size_t n = 0; n < ids.size(); ++n) {
    const std::uint32_t seed = ids[n] % firstSeeds_.back();
    const auto next = std::upper_bound(firstSeeds_.begin(), firstSeeds_.end(), seed);
    const int home = int(next - firstSeeds_.begin()) - 1;
    const std::uint32_t place = ids[n] / firstSeeds_.back() * (next[0] - next[-1]) + seed - next[-1];
    outbox.add(home, &place, sizeof place);
    for (const auto& [tuples, bytes] : columns) outbox.add(home, tuples.as<char>() + n * bytes, bytes);
  }
  const std::vector<Ranks::Parcel> parcels = outbox.post();

  std::size_t recordBytes = sizeof(std::uint32_t);
  for (const Column& column : columns) recordBytes += column.tupleBytes;
  std::size_t count = 0;
  for (const Ranks::Parcel& parcel : parcels) count += parcel.contents.bytes() / recordBytes;
  std::vector<Buffer> ordered;
  ordered.reserve(columns.size());
  for (const Column& column : columns)
    ordered.push_back(cpuDevice().pool().allocate(count * column.tupleBytes));
  for (const auto& [peer, contents] : parcels) {
    for (const char* next = contents.as<char>(); next < contents.as<char>() + contents.bytes();) {
      const auto take = [&](void* to, std::size_t bytes) {
        std::memcpy(to, std::exchange(next, next + bytes), bytes);
      };
      std::uint32_t place = 0;
      take(&place, sizeof place);
      for (std::size_t c = 0; c < columns.size(); ++c)
        take(ordered[c].as<char>() + place * columns[c].tupleBytes, columns[c].tupleBytes);
    }
  }
  return ordered;
}

std::int64_t roomFor(std::int64_t count) {
  std::int64_t unit = 1;
  while (8 * unit < count) unit *= 2;
  return divideRoundingUp(count, unit) * unit;
}

template <class Real>
Crowd migrate(Context& context, const Partition& partition, const ParticleGrid<Real>& grid,
              const Crowd& crowd) {
  using P = Particle<Real>;
  Device& device = context.device();
  Ranks& ranks = context.ranks();
  const IndexBox owned = ranks.rank() < partition.parts() ? partition.owned(ranks.rank()) : IndexBox();
  const P* particles = crowd.particles.as<P>();
  const Buffer marks = device.allocate<std::uint32_t>(roomFor(crowd.count + 1));
  auto* before = marks.as<std::uint32_t>();
  forEachParticle(
      context, crowd.count + 1,
      MarkLeavers<Real>{grid, toVector(owned.begin), toVector(owned.end), particles, crowd.count, before});
  sumBefore(context, before, crowd.count + 1);
  const std::int64_t leaving = readCount(context, before + crowd.count);

  Outbox outbox(ranks);
  if (leaving > 0) {
    Buffer leavers = device.allocate<P>(roomFor(leaving));
    forEachParticle(context, crowd.count, PickParticles<Real>{particles, before, true, leavers.as<P>()});
    leavers = onHost(device, leavers);
    for (const P* p = leavers.as<P>(); p < leavers.as<P>() + leaving; ++p)
      outbox.add(partition.ownerOf({p->at.x, p->at.y, p->at.z}), p, sizeof(P));
  }
  const std::vector<Ranks::Parcel> parcels = outbox.post();
  if (leaving == 0 && parcels.empty()) return crowd;

  std::int64_t arriving = 0;
  for (const Ranks::Parcel& parcel : parcels) arriving += countIn<P>(parcel.contents);
  Crowd next{device.allocate<P>(roomFor(crowd.count - leaving + arriving)), crowd.count - leaving};
  forEachParticle(context, crowd.count,
                  PickParticles<Real>{particles, before, false, next.particles.as<P>()});
  for (const Ranks::Parcel& parcel : parcels) {
    const Buffer arrivals = onDevice(device, parcel.contents);
    forEachParticle(context, countIn<P>(arrivals),
                    CopyValues<P>{arrivals.as<P>(), next.particles.as<P>() + next.count});
    next.count += countIn<P>(arrivals);
  }
  return next;
}

template <class Real>
Buffer fetchParticles(Context& context, const SeedLattice& lattice, const Crowd& crowd,
                      const IndexBox& wanted) {
  using P = Particle<Real>;
  const std::vector<IndexBox> boxes = context.ranks().gather(wanted);
  const Buffer held = onHost(context.device(), crowd.particles);
  const std::vector<int> near = ranksNear(boxes, lattice, held.as<P>(), crowd.count);
  Outbox outbox(context.ranks());
  for (const P* p = held.as<P>(); p < held.as<P>() + crowd.count; ++p) {
    const IndexBox seed = boxAt(lattice.placeOf(p->id()));
    for (const int rank : near) {
      if (boxes[rank].contains(seed)) outbox.add(rank, p, sizeof(P));
    }
  }
  const Buffer ordered = cpuDevice().allocate<P>(wanted.count());
  for (const Ranks::Parcel& parcel : outbox.post()) {
    const P* first = parcel.contents.as<P>();
    for (const P* p = first; p < first + countIn<P>(parcel.contents); ++p)
      ordered.as<P>()[wanted.indexOf(boxAt(lattice.placeOf(p->id())).begin)] = *p;
  }
  return onDevice(context.device(), ordered);
}

template Crowd migrate(Context&, const Partition&, const ParticleGrid<float>&, const Crowd&);
template Crowd migrate(Context&, const Partition&, const ParticleGrid<double>&, const Crowd&);
template Buffer fetchParticles<float>(Context&, const SeedLattice&, const Crowd&, const IndexBox&);
template Buffer fetchParticles<double>(Context&, const SeedLattice&, const Crowd&, const IndexBox&);

Buffer onHost(Device& device, const Buffer& buffer) {
  return device.isGpu() ? device.download(buffer) : buffer;
}

Buffer onDevice(Device& device, const Buffer& hostBuffer) {
  return device.isGpu() ? device.uploadBytes(hostBuffer.as<void>(), hostBuffer.bytes()) : hostBuffer;
}

}  // namespace kinema
