// Where particles start, and how the grid lies in the world.
#pragma once

#include "particles/grid/grid_stepper.h"

namespace kinema {

/// Maps the grid to the world. The arrays are indexed by Grid's axes, not VTK's. An axis that the grid lacks
/// has zeros.
struct Placement {
  Vec3d origin;          ///< the first point
  Vec3d basis[3];        ///< one mean spacing, in the world's coordinates
  Vec3d dual[3];         ///< dotted with a move in those coordinates, gives mean spacings
  Vec3d trueLength[3];   ///< `basis` in the velocity's unit of length; for longitude, at the equator
  double speedUnit = 1;  ///< converts `trueLength` units per unit of time to the input's unit of speed

  KINEMA_HOST_DEVICE double positionOf(const Vec3d& point, int axis) const {
    return dot(dual[axis], point - origin);
  }
};

/// The points of an image.
struct SeedLattice {
  int size[3];
  Vec3d origin;
  Vec3d step[3];
  Vec3d gradient[3];  ///< of each index, in a true unit of length; for longitude, at the equator

  KINEMA_HOST_DEVICE Vec3<int> placeOf(std::uint32_t seed) const {
    return {int(seed % size[0]), int(seed / size[0] % size[1]), int(seed / size[0] / size[1])};
  }
};

template <class Real>
struct Seeds {
  Placement placement;
  const Vec3<Real>* points;  ///< null if the seeds are the lattice's points
  SeedLattice lattice;
  SeedRange own;  ///< the seeds that `points` holds

  KINEMA_HOST_DEVICE Vec3d point(std::uint32_t seed) const {
    if (points != nullptr) return points[seed - own.first].template as<double>();
    const Vec3d at = lattice.placeOf(seed).template as<double>();
    return lattice.origin + at.x * lattice.step[0] + at.y * lattice.step[1] + at.z * lattice.step[2];
  }

  /// Reads only the grid's geometry, so a rank can create a particle outside its own window.
  KINEMA_HOST_DEVICE Particle<Real> createParticle(const ParticleGrid<Real>& grid, std::uint32_t id) const {
    const Vec3d start = point(id % own.all);
    Particle<Real> p{{}, id << 2U, {}, 0};
    bool isInside = true;
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      // A seed on a face may have been rounded to Single.
      const Vec3d& dual = placement.dual[a];
      const double size =
          std::fabs(dual.x * start.x) + std::fabs(dual.y * start.y) + std::fabs(dual.z * start.z);
      const double slack = smaller(1e-6 + 1.2e-7 * size, 0.01);
      isInside =
          isInside && locate(grid.axes[a], placement.positionOf(start, a), slack, p.at[a], p.offset[a]);
    }
    if (!isInside) {
      p = {{}, id << 2U, {}, 0};
      p.stop(ParticleStatus::SeededOutside, 0);
    }
    return p;
  }

  KINEMA_HOST_DEVICE static bool locate(const ParticleAxis<Real>& axis, double position, double slack,
                                        int& at, Real& offset) {
    constexpr double farthest = 1 << 30;
    // So that round-off does not choose the cell of a seed on the face between two.
    constexpr double bias = 1e-6;
    if (!(std::fabs(position) <= farthest)) return false;
    const double laps = axis.periodic ? std::floor((position + bias) / axis.length) : 0;
    position -= laps * axis.length;
    if (!axis.periodic) {
      const int last = axis.size - 1;
      const double begin = axis.isPole[0] ? axis.centre[0] - axis.below[0] : 0;
      const double end = axis.isPole[1] ? axis.centre[last] + axis.above[last] : axis.length;
      if (position < begin - slack || position > end + slack) return false;
      position = clampTo(position, begin, end);
    }
    // On an even axis the cell is this one or the next.
    const int guess = clampTo(int(position), 0, axis.size - 1);
    const auto isPast = [&](int sample) {
      return position + bias >= axis.centre[sample] + axis.above[sample];
    };
    const int next = smaller(guess + 1, axis.size - 1);
    int low = guess > 0 && isPast(guess - 1) ? guess : 0;
    for (int high = isPast(next) ? axis.size - 1 : next; low < high;) {
      const int middle = low + (high - low) / 2;
      if (isPast(middle)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    const bool isPastSeam =
        axis.periodic && isPast(low) && axis.centre[low] + axis.above[low] < axis.length - bias;
    at = int(laps) * axis.size + (isPastSeam ? axis.size : low);
    offset = Real(position - (isPastSeam ? axis.length + axis.centre[0] : axis.centre[low]));
    return true;
  }
};

/// Creates the particles of this rank's seeds, from index `firstPlace` in the order of their ids.
template <class Real>
struct CreateParticles {
  ParticleGrid<Real> grid;
  Seeds<Real> seeds;
  std::uint32_t firstPlace;
  Particle<Real>* created;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    created[index] = seeds.createParticle(grid, seeds.own.idAt(std::uint32_t(firstPlace + index)));
  }
};

}  // namespace kinema
