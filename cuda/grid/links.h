// Solids, as every grid kernel sees them: each sample has one bit for each of the 27 samples around it, set
// if fluid connects the two through faces. So a wall one sample thick does not leak, diagonal or not.
#pragma once

#include "grid/lattice.h"

namespace kinema {

using Links = std::uint32_t;

/// The sample's own bit: it is fluid. A solid sample has no bits at all.
inline constexpr int ownLink = 13;
inline constexpr Links allLinksOpen = (1U << 27U) - 1;

/// How far the bit moves for a step of +1 along an axis.
KINEMA_HOST_DEVICE constexpr int linkStride(int axis) {
  return axis == 0 ? 1 : axis == 1 ? 3 : 9;
}

KINEMA_HOST_DEVICE bool hasLink(Links links, int bit) {
  return std::int32_t(links << (31 - bit)) < 0;  // vectorises, unlike a test of the lowest bit
}

KINEMA_HOST_DEVICE bool isOpen(Links links, int axis, int step) {
  return hasLink(links, ownLink + step * linkStride(axis));
}

/// Finds the links from one byte for each sample, which is not 0 where it is solid.
struct FindLinks {
  static constexpr int reach = 1;
  Lattice lattice;
  const std::uint8_t* solid;
  Links* links;

  template <int Inner>
  KINEMA_HOST_DEVICE Links compute(const Sample& s) const {
    Links fluid = 0;
    KINEMA_UNROLL
    for (int bit = 0; bit < 27; ++bit) {
      const std::int64_t index = lattice.neighbour<Inner>(s, 0, bit % 3 - 1) +
                                 lattice.neighbour<Inner>(s, 1, bit / 3 % 3 - 1) +
                                 lattice.neighbour<Inner>(s, 2, bit / 9 - 1) - 2 * s.index;
      fluid |= Links(solid[index] == 0) << bit;
    }
    // Flood outward from the middle plane of each axis: to faces, then edges, then corners.
    constexpr Links middle[3] = {0b010'010'010'010'010'010'010'010'010, 0b000111000'000111000'000111000,
                                 0b000000000'111111111'000000000};
    Links reached = fluid & 1U << ownLink;
    KINEMA_UNROLL
    for (int pass = 0; pass < 9; ++pass) {
      const Links from = reached & middle[pass % 3];
      reached |= fluid & (from << linkStride(pass % 3) | from >> linkStride(pass % 3));
    }
    return reached;
  }

  KINEMA_HOST_DEVICE void store(std::int64_t index, Links result) const { links[index] = result; }
};

/// Finds whether any sample is fluid.
struct FindAnyFluid {
  struct Largest {
    double isFluid;
  };

  static constexpr int reach = 0;
  Lattice lattice;
  const Links* links;

  template <int Inner>
  KINEMA_HOST_DEVICE Maxima<float> compute(const Sample& s) const {
    return {{choose(links[s.index] != 0, 1.F, 0.F)}};
  }
};

}  // namespace kinema
