#include "particles/mesh/mesh_seeds.h"

#include <algorithm>
#include <tuple>

#include "core/error.h"
#include "core/transfers.h"

namespace kinema {
namespace {

constexpr ItemCost searchCost{256};

/// Ids are indices into `points`.
template <class Real>
ParticleSet locateAll(Context& context, const SimplexMesh<Real>& mesh, const SeedPlacer& placer,
                      const Buffer& points) {
  Device& device = context.device();
  const auto count = std::int64_t(points.bytes() / sizeof(Vec3<Real>));
  Buffer keys = device.allocate<std::uint64_t>(count);
  Buffer order = device.allocate<std::int32_t>(count);
  forEachItem(
      context, count,
      KeySeeds<Real>{placer, points.as<Vec3<Real>>(), keys.as<std::uint64_t>(), order.as<std::int32_t>()});
  radixSort(context, keys, order, count, 3 * seedKeyAxisBits);
  keys = {};
  ParticleSet set{device.allocate<Particle<Real, MeshCell>>(count), count};
  forEachItem(context, count,
              LocateSeeds<Real>{mesh, placer, points.as<Vec3<Real>>(), order.as<std::int32_t>(),
                                set.particles.as<Particle<Real, MeshCell>>()},
              searchCost);
  return set;
}

}  // namespace

// A seed is sent to each rank that may have it. Each answers with where it is on the rank that owns that
// cell.
template <class Real>
ParticleSet locateSeeds(Context& context, const MeshFlow<Real>& flow, const CellSurvey& survey,
                        const MeshHalo* halo, const std::vector<SimplexHome>& homes, const Buffer& points,
                        const SeedRange& own) {
  using P = Particle<Real, MeshCell>;
  const SeedPlacer placer{survey.chart, survey.bounds, flow.periods};
  if (halo == nullptr) return locateAll(context, flow.mesh, placer, points);

  Device& device = context.device();
  Ranks& ranks = context.ranks();
  const auto seeds = listOnHost<Vec3<Real>>(device, points);
  std::vector<int> asked;
  std::vector<std::uint32_t> seedOf;
  std::vector<Vec3<Real>> questions;
  for (std::uint32_t seed = 0; seed < own.count; ++seed) {
    Vec3<std::int16_t> laps{};
    Vec3d place = placer.placeOf(seeds[seed].template as<double>(), laps);
    if (survey.flatAxis >= 0) place[survey.flatAxis] = survey.bounds.low[survey.flatAxis];
    for (const int rank : halo->ranksAt(place)) asked.push_back(rank);
    seedOf.resize(asked.size(), seed);
    questions.resize(asked.size(), seeds[seed]);
  }
  struct Answer {
    P p;
    int home;
  };
  const AllToAll asking(ranks, asked);
  questions = asking.carry(questions.data());
  std::vector<Answer> answers(questions.size());
  for (P p :
       listOnHost<P>(device, locateAll(context, flow.mesh, placer, device.upload(questions)).particles)) {
    const SimplexHome home = p.moves() ? homes[p.at.simplex] : SimplexHome{SimplexHome::rim, 0};
    p.at.simplex = home.simplex;
    answers[p.id()] = {p, home.rank};
  }
  answers = asking.carryBack(answers);

  std::vector<P> particles(own.count,
                           P{{0, {}, -1}, std::uint32_t(ParticleStatus::SeededOutside), {}, infinity<Real>});
  std::vector<int> holders(own.count, ranks.rank());
  for (std::size_t n = 0; n < answers.size(); ++n) {
    if (answers[n].home == SimplexHome::rim || answers[n].p.ageAtStop >= particles[seedOf[n]].ageAtStop)
      continue;
    particles[seedOf[n]] = answers[n].p;
    holders[seedOf[n]] = answers[n].home;
  }
  for (std::uint32_t seed = 0; seed < own.count; ++seed)
    particles[seed].idAndStatus = (own.first + seed) << 2U | std::uint32_t(particles[seed].status());
  particles = AllToAll(ranks, holders).carry(particles.data());
  std::stable_sort(particles.begin(), particles.end(),
                   [](const P& a, const P& b) { return a.at.simplex < b.at.simplex; });
  return {device.upload(particles), std::int64_t(particles.size())};
}

template <class Real>
Buffer seedsFillingMesh(Context& context, const MeshFlow<Real>& flow, std::uint64_t randomSeed,
                        const SeedRange& own) {
  Device& device = context.device();
  Ranks& ranks = context.ranks();
  const std::int64_t simplices = flow.mesh.count;
  SeedDraws<Real> draws{flow, randomSeed, 0};
  const double rate = ranks.sum(reduceItems(context, simplices, SumDrawRates<Real>{draws}).value);
  std::vector<TimedSeed<Real>> drawn;
  for (double wanted = own.all + 5 * std::sqrt(own.all) + 10; drawn.size() < own.all; wanted *= 2) {
    if (!(rate > 0) || wanted > 4e9 || wanted > 1e3 * (own.all + 100.0))
      throw Error(
          "The mesh has no fluid to seed: its cells are solid, or have no volume. Check Velocity and Mask.");
    draws.until = wanted / rate;
    Counts counts(context, simplices);
    forEachItem(context, simplices, DrawSeeds<Real>{draws, counts.data(), nullptr}, {64});
    const Buffer list = device.allocate<TimedSeed<Real>>(counts.scan());
    if (list.bytes() > 0)
      forEachItem(context, simplices, DrawSeeds<Real>{draws, counts.data(), list.as<TimedSeed<Real>>()},
                  {64});
    drawn = joinLists(ranks, listOnHost<TimedSeed<Real>>(device, list));
  }
  constexpr int timeBits = 48;
  const auto count = std::int64_t(drawn.size());
  Buffer keys = uploadEach<std::uint64_t>(device, count, [&](std::int64_t n) {
    return std::uint64_t(std::ldexp(drawn[n].time / draws.until, timeBits - 1));
  });
  Buffer order = uploadEach<std::int32_t>(device, count, [](std::int64_t n) { return std::int32_t(n); });
  radixSort(context, keys, order, count, timeBits);
  order = readableOnHost(device, order);
  return uploadEach<Vec3<Real>>(device, own.count, [&](std::int64_t n) {
    return drawn[order.as<std::int32_t>()[own.first + n]].point;
  });
}

template <class Real>
std::vector<InletFacet> inletFacetsOf(Context& context, const MeshFlow<Real>& flow, std::int64_t faceCount,
                                      const BoundaryPart& part) {
  Counts counts(context, faceCount);
  forEachItem(context, faceCount, ListInletFacets<Real>{flow, part, counts.data(), nullptr});
  const Buffer list = context.device().allocate<InletFacet>(counts.scan());
  if (list.bytes() > 0)
    forEachItem(context, faceCount, ListInletFacets<Real>{flow, part, counts.data(), list.as<InletFacet>()},
                {64});
  std::vector<InletFacet> facets = joinLists(context.ranks(), listOnHost<InletFacet>(context.device(), list));
  const auto keyOf = [](const InletFacet& facet) {
    const Vec3d sum = facet.corners[0] + facet.corners[1] + facet.corners[2];
    return std::tuple(sum.x, sum.y, sum.z);
  };
  std::sort(facets.begin(), facets.end(),
            [&](const InletFacet& a, const InletFacet& b) { return keyOf(a) < keyOf(b); });
  return facets;
}

#define KINEMA_INSTANTIATE_FOR(Real)                                                                    \
  template ParticleSet locateSeeds(Context&, const MeshFlow<Real>&, const CellSurvey&, const MeshHalo*, \
                                   const std::vector<SimplexHome>&, const Buffer&, const SeedRange&);   \
  template Buffer seedsFillingMesh(Context&, const MeshFlow<Real>&, std::uint64_t, const SeedRange&);   \
  template std::vector<InletFacet> inletFacetsOf(Context&, const MeshFlow<Real>&, std::int64_t,         \
                                                 const BoundaryPart&);
KINEMA_INSTANTIATE_FOR(float)
KINEMA_INSTANTIATE_FOR(double)

}  // namespace kinema
