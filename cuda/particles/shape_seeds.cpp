#include "particles/shape_seeds.h"

#include <algorithm>
#include <cfloat>
#include <functional>

#include "core/counter_random.h"
#include "core/error.h"
#include "core/rank_lists.h"
#include "core/thread_pool.h"
#include "core/transfers.h"

namespace kinema {
namespace {

/// A place where a seed may go. With `inward`, its chance is in proportion to the flow that way.
struct Candidate {
  Vec3d point;
  Vec3d inward{};
};

using Draw = std::function<Candidate(CounterRandom&)>;

template <class PointAt>
Buffer uploadPoints(Context& context, const ParticleDomain& domain, std::int64_t count,
                    const PointAt& pointAt) {
  if (domain.valueBytes() == sizeof(double)) return uploadEach<Vec3d>(context.device(), count, pointAt);
  return uploadEach<Vec3<float>>(context.device(), count,
                                 [&](std::int64_t n) { return pointAt(n).template as<float>(); });
}

Vec3d vectorAt(const ParticleDomain& domain, const Buffer& vectors, std::int64_t n) {
  return domain.valueBytes() == sizeof(double) ? vectors.as<Vec3d>()[n]
                                               : vectors.as<Vec3<float>>()[n].as<double>();
}

// Draws in the part of the sphere's box that is within the bounds, which is flat if they are.
Draw inSphere(const SeedShape& shape) {
  Vec3d low{};
  Vec3d high{};
  for (int a = 0; a < 3; ++a) {
    low[a] = shape.point[a] - shape.radius;
    high[a] = shape.point[a] + shape.radius;
    if (low[a] > shape.high[a] || high[a] < shape.low[a]) continue;  // it may be a period away
    low[a] = std::max(low[a], shape.low[a]);
    high[a] = std::min(high[a], shape.high[a]);
  }
  return [&shape, low, high](CounterRandom& random) {
    Vec3d point{};
    for (int a = 0; a < 3; ++a) point[a] = low[a] + random.uniform() * (high[a] - low[a]);
    if (lengthOf(point - shape.point) > shape.radius) point.x = notANumber<double>;
    return Candidate{point};
  };
}

// Draws across the bounds, and then moves along the axis that the plane is least likely to leave them by.
Draw onPlane(const SeedShape& shape) {
  int solved = -1;
  const auto spreadOf = [&](int a) { return std::abs(shape.vector[a]) * (shape.high[a] - shape.low[a]); };
  for (int a = 0; a < 3; ++a) {
    if (spreadOf(a) > (solved < 0 ? 0 : spreadOf(solved))) solved = a;
  }
  return [&shape, solved](CounterRandom& random) {
    Vec3d point{};
    for (int a = 0; a < 3; ++a) point[a] = mix(shape.low[a], shape.high[a], random.uniform());
    if (solved >= 0) point[solved] -= dot(point - shape.point, shape.vector) / shape.vector[solved];
    return Candidate{point};
  };
}

Draw onFacets(const std::vector<InletFacet>& facets) {
  std::vector<double> areaUpTo;
  areaUpTo.reserve(facets.size());
  for (const InletFacet& facet : facets)
    areaUpTo.push_back(facet.area + (areaUpTo.empty() ? 0 : areaUpTo.back()));
  return [facets, areaUpTo](CounterRandom& random) {
    const double area = random.uniform() * areaUpTo.back();
    const InletFacet& facet =
        facets[std::lower_bound(areaUpTo.begin(), areaUpTo.end(), area) - areaUpTo.begin()];
    const double along = facet.isLine ? random.uniform() : std::sqrt(random.uniform());
    const Vec3d* corners = facet.corners;
    return Candidate{
        corners[0] + along * (corners[1] - corners[0] + random.uniform() * (corners[2] - corners[1])),
        facet.inward};
  };
}

/// Collective. Replaces the domain's seeds.
ParticleSet releasedAt(Context& context, ParticleDomain& domain, const Buffer& points, const SeedRange& own) {
  domain.setSeeds(points, own);
  const Buffer room = context.device().pool().allocate(domain.seedsHeld() * domain.particleBytes());
  ParticleSet set = domain.release({room, 0}, 0, 1);
  domain.catchUp(set, 0, 0, 0, 0);
  return set;
}

/// Collective. Each candidate's chance, up to a factor: 0 outside the fluid.
std::vector<double> chancesOf(Context& context, ParticleDomain& domain,
                              const std::vector<Candidate>& candidates, double direction) {
  const SeedOwners owners(context.ranks(), evenPart(std::int64_t(candidates.size()), context.ranks()).count);
  const SeedRange own = owners.own();
  const Buffer points = uploadPoints(context, domain, own.count,
                                     [&](std::int64_t n) { return candidates[own.first + n].point; });
  ParticleMotion motion = domain.motionOf(releasedAt(context, domain, points, own), owners, 0);
  for (Buffer* array : {&motion.statuses, &motion.velocities})
    *array = readableOnHost(context.device(), *array);
  std::vector<double> chances(own.count);
  for (std::uint32_t n = 0; n < own.count; ++n) {
    if (motion.statuses.as<ParticleStatus>()[n] != ParticleStatus::Moving) continue;
    const Vec3d velocity = vectorAt(domain, motion.velocities, n);
    const Vec3d& inward = candidates[own.first + n].inward;
    const double inflow = direction * dot(velocity, inward);
    constexpr double roundOff = 1e-5;
    chances[n] = largestMagnitude(inward) == 0 ? 1 : inflow > roundOff * lengthOf(velocity) ? inflow : 0;
  }
  return joinLists(context.ranks(), chances);
}

[[noreturn]] void refuseShape(const SeedShape& shape) {
  if (shape.kind == SeedShape::Kind::Patch) {
    throw Error("SeedType is Patch, but at the start no flow ", shape.isOnOutflow ? "leaves" : "enters",
                " through ",
                shape.patchName.empty() ? "the boundary, Walls apart" : "'" + shape.patchName + "'",
                ". Name another SeedPatch, or choose another SeedType or a later time.");
  }
  throw Error("The seed ", shape.kind == SeedShape::Kind::Sphere ? "sphere" : "plane",
              " holds almost none of the fluid. Move it into the fluid.");
}

/// Collective. Draws candidates in batches, and keeps each by its chance.
std::vector<Vec3d> accepted(Context& context, ParticleDomain& domain, const ParticleProblem& problem,
                            const Draw& draw) {
  constexpr std::int64_t firstBatch = 1 << 16;
  constexpr std::int64_t largestBatch = 1 << 22;
  constexpr double mostDraws = 1e8;
  constexpr double headroom = 1.25;  // over the first batch's largest chance, which is not quite the largest
  const double direction = problem.seedShape.isOnOutflow ? -1 : 1;
  std::vector<Vec3d> seeds;
  double certain = 0;
  for (std::int64_t drawn = 0, batch = firstBatch; std::int64_t(seeds.size()) < problem.seedCount;) {
    std::vector<Candidate> candidates(batch);
    std::vector<double> luck(batch);
    parallelForRanges(batch, 1 << 12, [&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t n = begin; n < end; ++n) {
        CounterRandom random(problem.method.randomSeed, drawn + n);
        candidates[n] = draw(random);
        luck[n] = random.uniform();
      }
    });
    const std::vector<double> chances = chancesOf(context, domain, candidates, direction);
    if (drawn == 0) certain = headroom * *std::max_element(chances.begin(), chances.end());
    for (std::int64_t n = 0; n < batch; ++n) {
      if (chances[n] > luck[n] * certain) seeds.push_back(candidates[n].point);
    }
    drawn += batch;
    const double needed = double(drawn) * double(problem.seedCount) / double(seeds.size());
    if (!(needed <= std::max(mostDraws, 20.0 * double(problem.seedCount)))) refuseShape(problem.seedShape);
    batch = std::clamp(std::int64_t(1.1 * needed) - drawn, firstBatch, largestBatch);
  }
  return seeds;
}

}  // namespace

Buffer seedsInShape(Context& context, ParticleDomain& domain, const ParticleProblem& problem,
                    const SeedRange& own) {
  using Kind = SeedShape::Kind;
  const SeedShape& shape = problem.seedShape;
  if (shape.kind == Kind::Fluid) return domain.seedsFillingFluid(own);
  if (shape.kind == Kind::Line) {
    return uploadPoints(context, domain, own.count, [&](std::int64_t n) {
      return shape.point + (own.all > 1 ? double(own.first + n) / (own.all - 1) : 0.5) * shape.vector;
    });
  }
  Draw draw = shape.kind == Kind::Sphere ? inSphere(shape) : onPlane(shape);
  if (shape.kind == Kind::Patch) {
    const std::vector<InletFacet> facets = domain.facetsOf(shape.patch);
    if (facets.empty()) refuseShape(shape);
    draw = onFacets(facets);
  }
  const std::vector<Vec3d> seeds = accepted(context, domain, problem, draw);
  return uploadPoints(context, domain, own.count, [&](std::int64_t n) { return seeds[own.first + n]; });
}

Buffer starsFittedToCells(Context& context, ParticleDomain& domain, const ParticleProblem& problem,
                          const SeedOwners& owners) {
  constexpr double leastShare = 1e-4;
  constexpr double leastUlps = 16;
  const SeedStar& star = problem.star;
  const Buffer points = readableOnHost(context.device(), problem.seedPoints);
  const bool isDouble = domain.valueBytes() == sizeof(double);
  const auto centreOf = [&](std::int64_t seed) {
    return vectorAt(domain, points, seed - seed % star.size());
  };
  // A centre is often a vertex, and which of its cells is found depends on the ranks. So the cells are
  // measured just beside it, in directions that follow no edge.
  const Buffer beside = uploadPoints(context, domain, owners.own().count, [&](std::int64_t seed) {
    constexpr double shares[] = {0.04, 0.031, 0.023};
    Vec3d point = centreOf(seed);
    for (std::size_t a = 0; a < star.arms.size(); ++a)
      point += ((seed % star.size() >> a & 1) != 0 ? shares[a] : -shares[a]) * star.arms[a];
    return point;
  });
  const Buffer widths = readableOnHost(
      context.device(), domain.cellWidthsAt(releasedAt(context, domain, beside, owners.own()), owners));
  return uploadPoints(context, domain, owners.own().count, [&](std::int64_t seed) {
    const int n = int(seed % star.size());
    const Vec3d centre = centreOf(seed);
    const float* first = widths.as<float>() + seed - n;
    const double width = *std::min_element(first, first + star.size());
    if (n == 0) return centre;
    const Vec3d& arm = star.arms[(n - 1) / 2];
    const double ulp = (isDouble ? DBL_EPSILON : FLT_EPSILON) *
                       largestMagnitude(Vec3d{centre.x * arm.x, centre.y * arm.y, centre.z * arm.z}) /
                       dot(arm, arm);
    return star.seed(centre, n, std::min(1.0, std::max({width, leastShare, leastUlps * ulp})));
  });
}

}  // namespace kinema
