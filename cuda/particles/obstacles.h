// What a straight move through a flow can meet.
#pragma once

#include "particles/particle.h"

namespace kinema {

/// What the user has said of a patch or a side.
enum class FaceChoice : std::uint8_t { ByFlow, Wall, Opening };

/// The thin layer beside a no-slip wall, as a share of the first cell's height. On a mesh, linear
/// interpolation lets a path run into such a wall and stall there for ever, which no real flow does. So there
/// a particle's approach fades out between this height and half of it.
inline constexpr double wallClearance = 0.02;

/// Where a move ended, walls and all.
template <class Real>
struct Arrival {
  ParticleStatus status;
  Real fraction;         ///< of the move
  bool isRough = false;  ///< whether shorter moves would end somewhere better
  Real betterShare = 0;  ///< of a rough move, to try next; 0 if it is not known
};

enum class Obstacle : std::uint8_t {
  None,
  Wall,
  Solid,
  Opening,
  Inlet,       ///< an opening that is not named as one, where flow enters
  ClosedSide,  ///< a side of a grid that is not named as a wall, where no flow crosses it
  Layer        ///< a cell with another diffusivity
};

/// The first thing in the way of a straight move.
template <class Real>
struct Hit {
  Obstacle obstacle;
  Real fraction;
  Vec3<Real> normal;  ///< a unit vector into the obstacle
  Vec3<Real> rest;    ///< of the move
  Real beyond;        ///< a layer's factor
  bool isNamed;       ///< whether the user has said what a wall or an opening is
};

/// One over a factor on the diffusivity that stands for 0.
inline constexpr double insulating = 1e30;

/// A factor on the diffusivity, which is constant in each of a flow's cells.
template <class Real>
struct Layers {
  const Real* factors[2];  ///< at the two ends of an interval; null if a move is to ignore them
  Real weight;
  Real here;  ///< a move stops before a cell that has any other factor

  KINEMA_HOST_DEVICE Real at(std::int64_t cell) const {
    return mix(factors[0][cell], factors[1][cell], weight);
  }
};

/// The limits on one part of a step, as their inverses.
template <class Real>
struct PartRule {
  Real perWidth;   ///< of the cell along the flow
  Real perStrain;  ///< the change in velocity, as a fraction of it
};

}  // namespace kinema
