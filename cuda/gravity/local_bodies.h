#pragma once

#include <cstdint>
#include <vector>

#include "core/buffer.h"
#include "gravity/forces/gravity.h"

namespace kinema {

/// The bodies that one rank moves, sources first. The buffers are on the device.
struct LocalBodies {
  std::int64_t count = 0;
  std::int64_t sourceCount = 0;
  Buffer masses;
  Buffer ordinals;  ///< see BodyOwners; none on one rank, where each body is at its ordinal
  std::vector<std::int64_t> cellEnds{};  ///< see MortonSplit

  /// The pull of the share's sources on all of it.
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
