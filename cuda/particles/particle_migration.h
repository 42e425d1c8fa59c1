// Keeps each particle on the rank that owns its cell.
#pragma once

#include "core/algorithms/counts.h"
#include "core/rank_lists.h"
#include "core/transfers.h"
#include "particles/column_moves.h"
#include "particles/particle.h"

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

  const ParticleColumn whole{set.particles, sizeof(P)};
  const Departures departures{before, set.count, leaving};
  const Buffer outgoing = outgoingOf(context, whole, departures);
  std::vector<int> owners;
  owners.reserve(leaving);
  for (std::int64_t n = 0; n < leaving; ++n) owners.push_back(sendHome(outgoing.as<P>()[n]));
  const AllToAll delivery(context.ranks(), owners);
  const std::int64_t arriving = delivery.arrivalStarts().back();
  ParticleSet next{exchanged(context, whole, departures, outgoing, delivery), set.count - leaving + arriving};
  for (const ParticleColumn& column : set.carried) {
    next.carried.push_back(
        {exchanged(context, column, departures, outgoingOf(context, column, departures), delivery),
         column.tupleBytes});
  }
  return next;
}

}  // namespace kinema
