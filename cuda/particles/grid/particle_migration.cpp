#include "particles/grid/particle_migration.h"

#include <algorithm>

#include "core/algorithms/for_each.h"
#include "core/algorithms/scan.h"
#include "core/rank_lists.h"
#include "core/transfers.h"
#include "particles/grid/particle_outgoing.h"

namespace kinema {
namespace {

std::uint32_t readCount(Context& context, const std::uint32_t* onDevice) {
  const Buffer one = context.device().allocate<std::uint32_t>(1);
  forEachItem(context, 1, CopyItems<std::uint32_t>{onDevice, one.as<std::uint32_t>()});
  return *readableOnHost(context.device(), one).as<std::uint32_t>();
}

Vec3<int> toVector(const std::array<int, 3>& v) {
  return {v[0], v[1], v[2]};
}

}  // namespace

std::int64_t roundedCapacity(std::int64_t count) {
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
  const Buffer marks = device.allocate<std::uint32_t>(roundedCapacity(set.count + 1));
  auto* before = marks.as<std::uint32_t>();
  forEachItem(
      context, set.count + 1,
      MarkOutgoing<Real>{grid, toVector(owned.begin), toVector(owned.end), particles, set.count, before});
  exclusiveScan(context, before, set.count + 1);
  const std::int64_t leaving = readCount(context, before + set.count);

  Buffer outgoing;
  std::vector<int> owners;
  if (leaving > 0) {
    outgoing = device.allocate<P>(roundedCapacity(leaving));
    forEachItem(context, set.count, PickParticles<Real>{particles, before, true, outgoing.as<P>()});
    outgoing = readableOnHost(device, outgoing);
    for (const P* p = outgoing.as<P>(); p < outgoing.as<P>() + leaving; ++p)
      owners.push_back(partition.ownerOf({p->at.x, p->at.y, p->at.z}));
  }
  const AllToAll delivery(ranks, owners);
  const Buffer arrived = delivery.carryBytes(outgoing.as<void>(), sizeof(P));
  const std::int64_t arriving = delivery.arrivalStarts().back();
  if (leaving == 0 && arriving == 0) return set;

  ParticleSet next{device.allocate<P>(roundedCapacity(set.count - leaving + arriving)), set.count - leaving};
  forEachItem(context, set.count, PickParticles<Real>{particles, before, false, next.particles.as<P>()});
  if (arriving > 0) {
    const Buffer arrivals = readableOnDevice(device, arrived);
    forEachItem(context, arriving, CopyItems<P>{arrivals.as<P>(), next.particles.as<P>() + next.count});
    next.count += arriving;
  }
  return next;
}

template ParticleSet migrate(Context&, const Partition&, const ParticleGrid<float>&, const ParticleSet&);
template ParticleSet migrate(Context&, const Partition&, const ParticleGrid<double>&, const ParticleSet&);

}  // namespace kinema
