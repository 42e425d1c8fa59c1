// The passes that place seeds in a mesh, and make them there.
#pragma once

#include "core/algorithms/sums.h"
#include "core/counter_random.h"
#include "particles/mesh/mesh_flow.h"
#include "particles/seed_shape.h"
#include "spatial/morton.h"

namespace kinema {

/// Seeds are located in Morton order, so that neighbouring threads read the same nodes of the tree.
inline constexpr int seedKeyAxisBits = 10;

/// A seed in the mesh's coordinates, and within its bounds along a periodic axis.
struct SeedPlacer {
  MeshChart chart;
  Bounds bounds;
  Vec3d periods;

  KINEMA_HOST_DEVICE Vec3d placeOf(const Vec3d& point, Vec3<std::int16_t>& laps) const {
    constexpr double mostLaps = 30000;
    Vec3d place = chart.toMesh(point);
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      const double lap = periods[a] > 0 ? std::floor((place[a] - bounds.low[a]) / periods[a]) : 0;
      laps[a] = std::int16_t(std::fabs(lap) < mostLaps ? lap : 0);
      place[a] -= laps[a] * periods[a];
    }
    return place;
  }
};

template <class Real>
struct KeySeeds {
  SeedPlacer placer;
  const Vec3<Real>* points;
  std::uint64_t* keys;
  std::int32_t* order;

  KINEMA_HOST_DEVICE void operator()(std::int64_t seed) const {
    constexpr float cells = 1 << seedKeyAxisBits;
    Vec3<std::int16_t> laps{};
    const Vec3<float> place =
        (placer.placeOf(points[seed].template as<double>(), laps) - placer.bounds.low).template as<float>();
    const auto side = float(largestMagnitude(placer.bounds.extent()));
    std::uint64_t key = 0;
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      const float cell = place[a] / side * cells;
      key = key << 1U | spreadBits(cell > 0 ? std::uint32_t(smaller(cell, cells - 1)) : 0);
    }
    keys[seed] = key;
    order[seed] = std::int32_t(seed);
  }
};

/// Writes the first release's particles, in `order`.
template <class Real>
struct LocateSeeds {
  SimplexMesh<Real> mesh;
  SeedPlacer placer;
  const Vec3<Real>* points;
  const std::int32_t* order;
  Particle<Real, MeshCell>* particles;

  KINEMA_HOST_DEVICE void operator()(std::int64_t position) const {
    const std::int32_t seed = order[position];
    const Vec3d point = points[seed].template as<double>();
    Particle<Real, MeshCell> p{{0, {}, -1}, std::uint32_t(seed) << 2U, {}, 0};
    const Location<Real> found = locate(mesh, placer.placeOf(point, p.at.laps), reachOfSeeds(mesh), -1);
    if (found.simplex >= 0) {
      p.at.simplex = found.simplex;
      p.offset = found.offset;
      p.ageAtStop = found.distance;  // for ranks to compare
    } else {
      p.stop(ParticleStatus::SeededOutside, 0);
    }
    particles[position] = p;
  }
};

template <class P>
struct RepeatSeeds {
  const P* first;
  std::int64_t count;
  std::uint32_t firstRelease;
  std::uint32_t seedCount;
  P* to;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const auto release = std::uint32_t(index) / std::uint32_t(count);
    P p = first[index - release * count];
    p.idAndStatus += (firstRelease + release) * seedCount << 2U;
    p.ageAtStop = 0;
    to[index] = p;
  }
};

/// Stopped particles go last, where they hold up no warp. A key is a few simplices wide, which saves a pass.
template <class P>
struct KeyParticles {
  static constexpr unsigned shift = 2;

  const P* particles;
  std::int32_t simplexCount;
  std::uint64_t* keys;
  std::int32_t* order;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const P& p = particles[index];
    keys[index] = std::uint32_t(p.moves() ? p.at.simplex : simplexCount + (1 << shift)) >> shift;
    order[index] = std::int32_t(index);
  }
};

/// Each simplex draws seeds at random times, at a rate in proportion to its volume. The draws depend on its
/// corners alone, so the earliest in the whole mesh are the same however it is divided into blocks and ranks.
template <class Real>
struct SeedDraws {
  MeshFlow<Real> flow;
  std::uint64_t randomSeed;
  double until;

  /// 0 unless this rank owns the simplex, and some of it is fluid.
  KINEMA_HOST_DEVICE double rateOf(std::int32_t simplex) const {
    const SimplexLinks links = flow.mesh.simplices[simplex];
    if (!links.hasVolume() || !flow.owns({simplex, {}, 0})) return 0;
    bool hasFluid = !flow.mayBeSolid;
    for (int n = 0; n <= flow.mesh.dimension && !hasFluid; ++n)
      hasFluid = flow.solidShareAt(simplex, links, {Real(n == 0), Real(n == 1), Real(n == 2), Real(n == 3)}) <
                 Real(0.5);
    // In doubles, so that round-off does not change the order of the draws.
    const auto corner = [&](int n) { return flow.mesh.nodes[links.nodes[n]].xyz().template as<double>(); };
    const auto shape = Simplex<double>::of(corner(0), corner(1), corner(2), corner(3), flow.mesh.isSurface());
    return hasFluid ? shape.measure(flow.mesh.isSurface()) *
                          flow.chart.volumeFactor(flow.mesh.placeOf(simplex, {}))
                    : 0;
  }

  /// Calls `take(time, point)`.
  template <class Take>
  KINEMA_HOST_DEVICE void draw(std::int32_t simplex, const Take& take) const {
    constexpr Real surelyFluid = Real(0.49);
    const double rate = rateOf(simplex);
    if (!(rate > 0)) return;
    const SimplexLinks links = flow.mesh.simplices[simplex];
    std::uint64_t key = 0;
    for (int n = 0; n < 12; ++n) {
      const auto coordinate = float(flow.mesh.nodes[links.nodes[n / 3]][n % 3]) + 0.F;
      std::uint32_t bits = 0;
      std::memcpy(&bits, &coordinate, sizeof bits);
      key = CounterRandom::scramble(key + bits + 1);
    }
    CounterRandom random(randomSeed, key);
    const auto wait = [&random] { return -std::log(random.uniform()); };
    for (double time = wait() / rate; time < until;) {
      const Vec4<Real> weights{Real(wait()), Real(wait()), Real(wait()),
                               flow.mesh.isSurface() ? 0 : Real(wait())};
      const Vec4<Real> coordinates = clampedInside(weights);
      if (!flow.mayBeSolid || flow.solidShareAt(simplex, links, coordinates) < surelyFluid)
        take(time, flow.mesh.placeOf(simplex, flow.mesh.shapeOf(links).offsetAt(coordinates)));
      time += wait() / rate;
    }
  }
};

template <class Real>
struct SumDrawRates {
  using Result = Total;
  SeedDraws<Real> draws;

  KINEMA_HOST_DEVICE Total operator()(std::int64_t simplex) const {
    return {draws.rateOf(std::int32_t(simplex))};
  }
};

template <class Real>
struct TimedSeed {
  double time;
  Vec3<Real> point;
};

/// Counts each simplex's draws, or if there is a list writes them there.
template <class Real>
struct DrawSeeds {
  SeedDraws<Real> draws;
  std::uint32_t* counts;
  TimedSeed<Real>* list;

  KINEMA_HOST_DEVICE void operator()(std::int64_t simplex) const {
    if (list != nullptr && counts[simplex] == counts[simplex + 1]) return;
    std::uint32_t next = list != nullptr ? counts[simplex] : 0;
    draws.draw(std::int32_t(simplex), [&](double time, const Vec3d& place) {
      if (list != nullptr) list[next] = {time, draws.flow.chart.toInput(place).template as<Real>()};
      ++next;
    });
    if (list == nullptr) counts[simplex] = next;
  }
};

/// Counts this rank's faces that are in a part of the boundary, or if there is a list writes them there.
template <class Real>
struct ListInletFacets {
  MeshFlow<Real> flow;
  BoundaryPart part;
  std::uint32_t* counts;
  InletFacet* list;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const BoundaryFace& face = flow.mesh.faces[index];
    const bool isInPart = part.patch >= 0  ? face.patch == part.patch
                          : part.side >= 0 ? face.side == part.side
                                           : flow.roles[index] == FaceRole::Opening && !face.isSeam;
    const bool isListed = isInPart && flow.owns({face.simplex, {}, 0});
    if (list == nullptr) counts[index] = isListed ? 1 : 0;
    if (list == nullptr || !isListed) return;

    const Simplex<Real> shape = flow.mesh.shapeOf(flow.mesh.simplices[face.simplex]);
    const int dimension = flow.mesh.dimension;
    const Vec3d place = flow.mesh.placeOf(face.simplex, flow.mesh.centreOfFace(shape, face.corner));
    InletFacet& facet = list[counts[index]];
    Vec3d offsets[3];
    for (int n = 0; n < 3; ++n) {
      const Vec3<Real> corner = shape.corner((face.corner + 1 + smaller(n, dimension - 1)) % (dimension + 1));
      offsets[n] = corner.template as<double>();
      facet.corners[n] = flow.chart.toInput(flow.mesh.placeOf(face.simplex, corner));
      if (flow.chart.isSpherical)
        facet.corners[n].x -= 360 * std::rint((facet.corners[n].x - facet.corners[0].x) / 360);
    }
    const Vec3d along = flow.chart.vectorToInput(place, offsets[1] - offsets[0]);
    const Vec3d across = cross(along, flow.chart.vectorToInput(place, offsets[2] - offsets[0]));
    const Vec3d inward = flow.chart.vectorToInput(place, shape.gradient(face.corner).template as<double>());
    facet.isLine = dimension == 2;
    facet.area = lengthOf(facet.isLine ? along : across);
    facet.inward = unitVector(facet.isLine ? inward : dot(across, inward) * unitVector(across));
  }
};

}  // namespace kinema
