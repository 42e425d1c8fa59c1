// Moves the tuples of a column as its particles are sorted or migrate, whatever they hold.
#pragma once

#include "core/context.h"
#include "core/portable.h"
#include "core/rank_lists.h"
#include "particles/particle_set.h"

namespace kinema {

/// Which of a rank's particles leave it.
struct Departures {
  const std::uint32_t* before;  ///< on the device: how many leave before each particle, and after the last
  std::int64_t particles;
  std::int64_t leaving;
};

/// The tuples that leave, on the host.
Buffer outgoingOf(Context& context, const ParticleColumn& column, const Departures& departures);

/// Collective. The tuples that stay, and then those that arrive.
Buffer exchanged(Context& context, const ParticleColumn& column, const Departures& departures,
                 const Buffer& outgoing, const AllToAll& delivery);

/// `order` has the index in `from` of each tuple of `to`.
void gatherTuples(Context& context, const ParticleColumn& from, const Buffer& order, std::int64_t count,
                  const Buffer& to);

void zeroTuples(Context& context, const ParticleColumn& column, std::int64_t first, std::int64_t count);

/// Copies either the outgoing tuples or those that stay, in order.
struct PickTuples {
  const std::uint32_t* from;
  std::int64_t words;
  const std::uint32_t* outgoingBefore;
  bool picksOutgoing;
  std::uint32_t* to;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t before = outgoingBefore[index];
    const bool leaves = outgoingBefore[index + 1] > before;
    if (leaves != picksOutgoing) return;
    const std::int64_t place = leaves ? before : index - before;
    for (std::int64_t n = 0; n < words; ++n) to[place * words + n] = from[index * words + n];
  }
};

struct GatherTuples {
  const std::uint32_t* from;
  std::int64_t words;
  const std::int32_t* order;
  std::uint32_t* to;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const std::int64_t source = order[index];
    for (std::int64_t n = 0; n < words; ++n) to[index * words + n] = from[source * words + n];
  }
};

}  // namespace kinema
