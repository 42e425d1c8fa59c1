// The cells that particles are counted in, whatever their geometry.
#pragma once

#include <vector>

#include "core/context.h"
#include "core/vec3.h"

namespace kinema {

/// Particles, in the input's coordinates. Whoever takes one says where its buffers must be.
struct Cloud {
  std::int64_t count = 0;
  Buffer points{};   ///< Vec3d, all finite
  Buffer weights{};  ///< double, all finite; empty if each is 1
  /// The share of a coordinate that may have been lost when it was stored.
  double roundOff = 0;
};

/// How far outside a cell a point still counts as on its face, in widths of the cell.
inline constexpr double faceSlack = 1e-4;

/// The cell that a point counts in.
struct alignas(16) CellPlacement {
  /// Of several ranks' placements, the lowest wins. It depends on the point and the cell alone, so the winner
  /// does not depend on how the cells are distributed.
  double score = infinity<double>;
  std::int32_t cell = -1;  ///< -1 if there is none
  float gap = 0;           ///< from the point to a surface's cell, in widths of the cell
};

/// Each cell's volume, area or length, as a product of one factor for each index axis.
struct CellSizes {
  const double* factors[3];  ///< the last two may be null
  std::int32_t row;
  std::int32_t rows;

  KINEMA_HOST_DEVICE double operator[](std::int32_t cell) const {
    if (factors[1] == nullptr) return factors[0][cell];
    return factors[0][cell % row] * factors[1][cell / row % rows] * factors[2][cell / row / rows];
  }
};

/// This rank's cells, numbered from 0. Ghosts and blanked cells have numbers, but take no particle.
class CellBins {
public:
  virtual ~CellBins() = default;

  virtual std::int32_t cellCount() const = 0;
  /// Whether a point goes to the nearest cell at any distance.
  virtual bool takesNearest() const = 0;

  /// Replaces `ranks` with those that have cells at or near the point, in ascending order.
  virtual void findRanksNear(const Vec3d& point, double roundOff, std::vector<int>& ranks) const = 0;
  /// Whether no other rank can better the best placement of those ranks.
  virtual bool isFinal(const CellPlacement& best) const = 0;

  /// What `moveTo` and placing this many points take, the result apart.
  virtual double bytesOn(const Device& device, double points) const = 0;
  /// Must precede the two calls below. Does nothing if the cells are on the device already.
  virtual void moveTo(Context& context) = 0;
  /// A CellPlacement for each point. Both are on the device.
  virtual Buffer place(Context& context, const Cloud& cloud) const = 0;
  virtual CellSizes sizes() const = 0;
};

}  // namespace kinema
