// Keeps each particle on the rank that owns its cell.
#pragma once

#include "core/algorithms/counts.h"
#include "core/rank_lists.h"
#include "core/transfers.h"
#include "particles/particle.h"
#include "particles/particle_set.h"

namespace kinema {

/// Writes 1 for each particle in a cell of another rank, and 0 for the rest. It also writes a 0 after the
/// last particle, where the scan leaves the total.
template <class Flow>
struct MarkOutgoing {
  Flow flow;
  const ParticleOf<Flow>* particles;
  std::int64_t count;
  std::uint32_t* marks;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    marks[index] = index < count && isOutgoing(flow, particles[index]) ? 1 : 0;
  }
};

/// Copies either the outgoing particles or those that stay, in order.
template <class P>
struct PickParticles {
  const P* from;
  const std::uint32_t* outgoingBefore;
  bool picksOutgoing;
  P* to;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t before = outgoingBefore[index];
    const bool leaves = outgoingBefore[index + 1] > before;
    if (leaves == picksOutgoing) to[leaves ? before : index - before] = from[index];
  }
};

/// Collective. `sendHome(particle)` returns the rank that owns its cell, and gives it that rank's name for
/// the cell.
template <class Flow, class SendHome>
ParticleSet migrate(Context& context, const Flow& flow, const ParticleSet& set, const SendHome& sendHome) {
  using P = ParticleOf<Flow>;
  Device& device = context.device();
  const P* particles = set.particles.as<P>();
  const Buffer marks = device.allocate<std::uint32_t>(roundedCapacity(set.count + 1));
  auto* before = marks.as<std::uint32_t>();
  forEachItem(context, set.count + 1, MarkOutgoing<Flow>{flow, particles, set.count, before});
  exclusiveScan(context, before, set.count + 1);
  const std::int64_t leaving = readCount(context, before + set.count);

  Buffer outgoing;
  std::vector<int> owners;
  if (leaving > 0) {
    outgoing = device.allocate<P>(roundedCapacity(leaving));
    forEachItem(context, set.count, PickParticles<P>{particles, before, true, outgoing.as<P>()});
    outgoing = readableOnHost(device, outgoing);
    for (P* p = outgoing.as<P>(); p < outgoing.as<P>() + leaving; ++p) owners.push_back(sendHome(*p));
  }
  const AllToAll delivery(context.ranks(), owners);
  const Buffer arrived = delivery.carryBytes(outgoing.as<void>(), sizeof(P));
  const std::int64_t arriving = delivery.arrivalStarts().back();
  if (leaving == 0 && arriving == 0) return set;

  ParticleSet next{device.allocate<P>(roundedCapacity(set.count - leaving + arriving)), set.count - leaving};
  forEachItem(context, set.count, PickParticles<P>{particles, before, false, next.particles.as<P>()});
  if (arriving > 0) {
    const Buffer arrivals = readableOnDevice(device, arrived);
    forEachItem(context, arriving, CopyItems<P>{arrivals.as<P>(), next.particles.as<P>() + next.count});
    next.count += arriving;
  }
  return next;
}

}  // namespace kinema
