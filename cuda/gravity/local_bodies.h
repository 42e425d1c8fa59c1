#pragma once

#include <cstdint>
#include <vector>

#include "core/buffer.h"
#include "gravity/forces/gravity.h"

namespace kinema {

/// Bodies as the force sums read them.
struct PackedBodies {
  Buffer bodies;
  Buffer softenings{};  ///< squared; empty if all share one
};

/// The bodies that one rank computes, sources first. The buffers are on the device.
struct LocalBodies {
  std::int64_t count = 0;
  std::int64_t sourceCount = 0;
  Buffer masses;
  Buffer ordinals;  ///< see BodyOwners; empty on one rank, where a body's index is its ordinal
  std::vector<std::int64_t> cellEnds{};  ///< see MortonSplit
  /// Doubles, or empty. Runs that have either are on one rank.
  Buffer softenings{};  ///< squared
  Buffer radii{};

  /// The problem of the local sources' pull on all the local bodies.
  template <class Field>
  GravityProblem<Field> problem(const Buffer& bodies, double softening, const Buffer& fields) const {
    const auto* all = bodies.as<typename Field::Body>();
    return {{all, count, true},
            all,
            sourceCount,
            typename Field::Real(softening * softening),
            fields.as<Field>()};
  }
};

}  // namespace kinema
