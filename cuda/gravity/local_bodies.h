#pragma once

#include <cstdint>
#include <vector>

#include "core/buffer.h"
#include "gravity/forces/gravity.h"

namespace kinema {

/// The bodies that one rank computes, sources first. The buffers are on the device.
struct LocalBodies {
  std::int64_t count = 0;
  std::int64_t sourceCount = 0;
  Buffer masses;
  Buffer ordinals;  ///< see BodyOwners; empty on one rank, where a body's index is its ordinal
  std::vector<std::int64_t> cellEnds{};  ///< see MortonSplit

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
