#include "particles/output/point_ftle.h"

#include <algorithm>

#include "core/thread_pool.h"
#include "mesh/chart.h"

namespace kinema {
namespace {

/// The vector between two particles, at the start and now.
struct Separation {
  Vec3d before;
  Vec3d after;
};

Vec3d inMetres(const Vec3d& degrees) {
  return (earthRadius + degrees.z) * MeshChart::onUnitSphere(degrees);
}

/// Gram and Schmidt's process makes the separations at the start orthonormal, and does the same sums with
/// those now, which become the columns of the flow map's gradient. Returns 0 if too few directions are left.
double squaredStretch(Separation* arms, int count, int dimension) {
  constexpr double leastLeft = 0.3;
  for (int n = 0; n < count; ++n) {
    const double length = lengthOf(arms[n].before);
    if (length > 0) arms[n] = {1 / length * arms[n].before, 1 / length * arms[n].after};
  }
  Vec3d columns[3] = {};
  for (int column = 0; column < dimension; ++column) {
    const Separation best =
        *std::max_element(arms, arms + count, [](const Separation& a, const Separation& b) {
          return dot(a.before, a.before) < dot(b.before, b.before);
        });
    const double length = lengthOf(best.before);
    if (!(length > leastLeft)) return 0;
    columns[column] = 1 / length * best.after;
    for (int n = 0; n < count; ++n) {
      const double along = dot(arms[n].before, best.before) / (length * length);
      arms[n] = {arms[n].before - along * best.before, arms[n].after - along * best.after};
    }
  }
  return largestStretchSquared(columns);
}

}  // namespace

// A difference is one-sided beside a particle that has stopped, or that began outside the fluid.
template <class Real>
LyapunovField lyapunovAtPoints(const ParticleSnapshot& now, const Buffer& starts, const SeedStar& star) {
  const Buffer ends = now.positions(PositionKind::Unwrapped).points;
  const Buffer fates = now.motion().statuses;
  const std::int64_t count = now.shownCount / star.size();
  Device& host = cpuDevice();
  LyapunovField field{host.allocate<Real>(count), host.allocate<Vec3<Real>>(count),
                      host.allocate<ParticleStatus>(count), host.allocate<std::uint8_t>(count)};
  const auto between = [&](const Buffer& points, std::int64_t from, std::int64_t to) {
    const Vec3d* at = points.as<Vec3d>();
    return star.isInDegrees ? inMetres(at[to]) - inMetres(at[from]) : at[to] - at[from];
  };
  const auto moves = [&](std::int64_t id) {
    return fates.as<ParticleStatus>()[id] == ParticleStatus::Moving;
  };
  parallelForRanges(count, 1 << 12, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t point = begin; point < end; ++point) {
      const std::int64_t centre = point * star.size();
      Separation arms[3] = {};
      double longest = 0;
      for (int arm = 0; arm < int(star.arms.size()); ++arm) {
        const std::int64_t low = moves(centre + 2 * arm + 1) ? centre + 2 * arm + 1 : centre;
        const std::int64_t high = moves(centre + 2 * arm + 2) ? centre + 2 * arm + 2 : centre;
        arms[arm] = {between(starts, low, high), between(ends, low, high)};
        longest = std::max(longest, lengthOf(arms[arm].before));
      }
      // An arm along a curved surface's normal has both its ends moved to nearly one place.
      for (Separation& arm : arms) {
        if (int(star.arms.size()) > star.dimension && lengthOf(arm.before) < 0.3 * longest) arm = {};
      }
      const double squared = moves(centre) ? squaredStretch(arms, 3, star.dimension) : 0;
      field.exponents.as<Real>()[point] = squared > 0 ? Real(std::log(squared) / (2 * now.elapsed)) : 0;
      field.flowMap.as<Vec3<Real>>()[point] = ends.as<Vec3d>()[centre].as<Real>();
      field.statuses.as<ParticleStatus>()[point] = fates.as<ParticleStatus>()[centre];
      field.valid.as<std::uint8_t>()[point] = squared > 0 ? 1 : 0;
    }
  });
  return field;
}

template LyapunovField lyapunovAtPoints<float>(const ParticleSnapshot&, const Buffer&, const SeedStar&);
template LyapunovField lyapunovAtPoints<double>(const ParticleSnapshot&, const Buffer&, const SeedStar&);

}  // namespace kinema
