// Streamlines are traced in rounds of a few steps, each of which leaves a block of points.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "particles/particle.h"
#include "particles/seed_owners.h"

namespace kinema {

struct LineSettings {
  double maximumLength = 1;  ///< each way, in the input's coordinates
  int maximumSteps = 1;
  double stepLength = 0.5;  ///< in cells
  double strain = 0.2;      ///< the most that the velocity may change in a step, as a fraction
  bool isInDegrees = false;
  double budgetBytes = infinity<double>;  ///< of host memory, for the blocks of one direction
};

/// The numbers are vtkStreamTracer's.
enum class LineEnd : std::uint8_t { None = 0, Stopped = 1, Length = 4, Steps = 5, Stagnation = 6 };

/// The consecutive points that one round gave one line.
struct LineSegment {
  std::int64_t first;  ///< in its block's columns
  std::uint32_t seed;
  std::int32_t count;
  std::int16_t exitPatch;
  ParticleStatus status;
  LineEnd end;
};

/// In host memory. A line has one segment at most.
struct LineBlock {
  std::vector<LineSegment> segments;
  /// The points, their velocities and their times, and then the sampled arrays.
  std::vector<ParticleColumn> columns;

  double bytes() const;
};

/// A line that ends early wastes the rest of its places, so many lines get fewer each.
inline int pointsPerRound(std::int64_t lines, int maximumSteps) {
  return int(
      std::min<std::int64_t>(std::clamp<std::int64_t>((1 << 22) / (lines + 1), 16, 256), maximumSteps + 1L));
}

/// Collective. Returns the segments of this rank's seeds.
LineBlock sendToOwners(Ranks& ranks, const SeedOwners& owners, const LineBlock& block);

/// Throws Error, with both figures, if the blocks have outgrown their budget.
void checkLinesFit(double bytes, const LineSettings& settings);

}  // namespace kinema
