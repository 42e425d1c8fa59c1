#include "sources/galaxy.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/algorithms/for_each_cpu.h"
#include "core/rank_lists.h"
#include "sources/disc_galaxy.h"
#include "sources/plummer_sphere.h"

namespace kinema {
namespace {

/// Hénon's units: the energy is −1/4.
constexpr PlummerSphere cluster{1, 3 * M_PI / 16, 0.999};

/// Most bodies go to the disc, where they are seen; the halo's are fewer and heavier.
constexpr double bulgeFraction = 0.1;
constexpr double haloFraction = 0.3;

/// Moments are summed block by block, so that their bits do not depend on which thread or rank sums which
/// block.
constexpr std::int64_t bodiesPerBlock = 8192;

constexpr double startingSeparation = 20;
constexpr double closestApproach = 4;
constexpr std::array<double, 2> discTilts{0.25, -1.0};

/// A run of bodies that make one galaxy, and where it is put.
struct Placement {
  std::int64_t first;
  std::int64_t count;
  double mass;
  double tilt;  ///< about the x axis
  Motion centre;
};

struct Drawn {
  Motion motion;
  double mass;
  DiscGalaxy::Part part;
};

struct Moments {
  double mass;
  Motion weighted;

  void merge(const Moments& other) {
    mass += other.mass;
    weighted.position += other.weighted.position;
    weighted.velocity += other.weighted.velocity;
  }
};

Drawn drawFromDiscGalaxy(const DiscGalaxy& galaxy, std::int64_t body, std::int64_t count,
                         CounterRandom& random) {
  const auto inBulge = std::int64_t(bulgeFraction * double(count));
  const auto inHalo = std::int64_t(haloFraction * double(count));
  const std::array<std::int64_t, DiscGalaxy::PART_COUNT> counts{count - inBulge - inHalo, inBulge, inHalo};
  DiscGalaxy::Part part = DiscGalaxy::DISC;
  if (body >= counts[DiscGalaxy::DISC]) part = body < count - inHalo ? DiscGalaxy::BULGE : DiscGalaxy::HALO;
  return {galaxy.draw(part, random), DiscGalaxy::massOf(part) / double(counts[part]), part};
}

/// Half of the relative motion on a parabolic orbit of total mass 1, turning the way the discs do.
Motion halfOfTheApproach() {
  const double around = std::sqrt(2 * closestApproach) / startingSeparation;
  const double inward = std::sqrt(2 / startingSeparation - around * around);
  return {{startingSeparation / 2, 0, 0}, {-inward / 2, around / 2, 0}};
}

Vec3d tilted(const Vec3d& vector, double cosine, double sine) {
  return {vector.x, cosine * vector.y - sine * vector.z, sine * vector.y + cosine * vector.z};
}

/// `draw(body, random)` gives a body of a galaxy of mass near 1, near the origin.
template <class Draw>
void addGalaxy(Context& context, const Galaxy& galaxy, GalaxyPiece piece, const Placement& place, int seed,
               const Draw& draw) {
  auto* positions = galaxy.positions.as<Vec3<float>>();
  auto* velocities = galaxy.velocities.as<Vec3<float>>();
  auto* masses = galaxy.masses.as<float>();
  // These count from the placement's first body.
  const std::int64_t begin = std::clamp<std::int64_t>(piece.begin - place.first, 0, place.count);
  const std::int64_t end = std::clamp<std::int64_t>(piece.end - place.first, 0, place.count);
  const std::int64_t slotOfFirst = place.first - piece.begin;

  // Each rank sums the blocks that start in its piece.
  const bool sumsAll = context.ranks().isAlone();
  const std::int64_t firstSummed = sumsAll ? 0 : divideRoundingUp(begin, bodiesPerBlock);
  const std::int64_t endBlock = divideRoundingUp(sumsAll ? place.count : end, bodiesPerBlock);
  const std::int64_t firstBlock = std::min(firstSummed, begin / bodiesPerBlock);
  std::vector<Moments> sums(endBlock - firstSummed);
  parallelFor(endBlock - firstBlock, [&](std::int64_t task) {
    context.poll();
    const std::int64_t block = firstBlock + task;
    const std::int64_t blockEnd = std::min((block + 1) * bodiesPerBlock, place.count);
    Moments sum{};
    for (std::int64_t body = block * bodiesPerBlock; body < blockEnd; ++body) {
      CounterRandom random(seed, place.first + body);
      const Drawn drawn = draw(body, random);
      const Vec3<float> position = drawn.motion.position.as<float>();
      const Vec3<float> velocity = drawn.motion.velocity.as<float>();
      sum.merge({drawn.mass, {drawn.mass * position.as<double>(), drawn.mass * velocity.as<double>()}});
      if (body < begin || body >= end) continue;
      positions[slotOfFirst + body] = position;
      velocities[slotOfFirst + body] = velocity;
      masses[slotOfFirst + body] = float(drawn.mass);
      galaxy.components.as<float>()[slotOfFirst + body] = float(drawn.part);
    }
    if (block >= firstSummed) sums[block - firstSummed] = sum;
  });
  Moments total{};
  for (const Moments& sum : joinLists(context.ranks(), sums)) total.merge(sum);

  const double cosine = std::cos(place.tilt);
  const double sine = std::sin(place.tilt);
  host::forEachItem(context, end - begin, [&](std::int64_t index) {
    const std::int64_t body = slotOfFirst + begin + index;
    const Vec3d position = positions[body].as<double>() - (1 / total.mass) * total.weighted.position;
    const Vec3d velocity = velocities[body].as<double>() - (1 / total.mass) * total.weighted.velocity;
    positions[body] = (place.centre.position + tilted(position, cosine, sine)).as<float>();
    velocities[body] =
        (place.centre.velocity + std::sqrt(place.mass) * tilted(velocity, cosine, sine)).as<float>();
    masses[body] = float(masses[body] * place.mass / total.mass);
  });
}

}  // namespace

Galaxy makeGalaxy(Context& context, GalaxyModel model, std::int64_t count, int seed, GalaxyPiece piece) {
  Device& memory = cpuDevice();
  const std::int64_t own = piece.end - piece.begin;
  Galaxy galaxy{memory.allocate<Vec3<float>>(own), memory.allocate<Vec3<float>>(own),
                memory.allocate<float>(own), memory.allocate<float>(own)};
  const Placement alone{0, count, 1, 0, {}};
  if (model == GalaxyModel::Plummer) {
    addGalaxy(context, galaxy, piece, alone, seed, [&](std::int64_t, CounterRandom& random) {
      const double radius = cluster.drawRadius(random);
      return Drawn{PlummerSphere::draw(random, radius, cluster.ownDispersionSquared(radius)),
                   1 / double(count), DiscGalaxy::BULGE};
    });
    return galaxy;
  }

  const DiscGalaxy disc;
  const auto addDisc = [&](const Placement& place) {
    addGalaxy(context, galaxy, piece, place, seed, [&](std::int64_t body, CounterRandom& random) {
      return drawFromDiscGalaxy(disc, body, place.count, random);
    });
  };
  if (model == GalaxyModel::Disc) {
    addDisc(alone);
  } else {
    const Motion half = halfOfTheApproach();
    addDisc({0, count / 2, 0.5, discTilts[0], {-1.0 * half.position, -1.0 * half.velocity}});
    addDisc({count / 2, count - count / 2, 0.5, discTilts[1], half});
  }
  return galaxy;
}

}  // namespace kinema
