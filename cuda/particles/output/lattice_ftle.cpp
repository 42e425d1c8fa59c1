#include "particles/output/lattice_ftle.h"

#include <algorithm>

#include "core/algorithms/for_each.h"
#include "core/rank_lists.h"
#include "core/transfers.h"
#include "particles/grid/grid_domain.h"
#include "particles/output/lyapunov.h"

namespace kinema {
namespace {

constexpr ItemCost exponentCost{64};

LatticePart partOf(const IndexBox& box) {
  return {{box.begin[0], box.begin[1], box.begin[2]}, {box.size(0), box.size(1), box.size(2)}};
}

IndexBox boxAt(const Vec3<int>& at) {
  return {{at.x, at.y, at.z}, {at.x + 1, at.y + 1, at.z + 1}};
}

/// The ranks whose boxes may hold the seed of one of these particles.
template <class Real>
std::vector<int> ranksNear(const std::vector<IndexBox>& boxes, const SeedLattice& lattice,
                           const Particle<Real>* particles, std::int64_t count) {
  IndexBox bounds{{lattice.size[0], lattice.size[1], lattice.size[2]}, {}};
  for (std::int64_t n = 0; n < count; ++n) {
    const Vec3<int> place = lattice.placeOf(particles[n].id());
    for (int v = 0; v < 3; ++v) {
      bounds.begin[v] = std::min(bounds.begin[v], place[v]);
      bounds.end[v] = std::max(bounds.end[v], place[v] + 1);
    }
  }
  std::vector<int> near;
  for (int rank = 0; rank < int(boxes.size()); ++rank) {
    if (!boxes[rank].overlap(bounds).isEmpty()) near.push_back(rank);
  }
  return near;
}

/// Collective. The particles that began in a box of the lattice, in the box's order and on the device.
template <class Real>
Buffer fetchParticles(Context& context, const SeedLattice& lattice, const ParticleSet& set,
                      const IndexBox& wanted) {
  using P = Particle<Real>;
  const std::vector<IndexBox> boxes = context.ranks().gather(wanted);
  const Buffer held = readableOnHost(context.device(), set.particles);
  const std::vector<int> near = ranksNear(boxes, lattice, held.as<P>(), set.count);
  std::vector<P> copies;
  std::vector<int> takers;
  for (const P* p = held.as<P>(); p < held.as<P>() + set.count; ++p) {
    const IndexBox seed = boxAt(lattice.placeOf(p->id()));
    for (const int rank : near) {
      if (!boxes[rank].contains(seed)) continue;
      copies.push_back(*p);
      takers.push_back(rank);
    }
  }
  const Buffer ordered = cpuDevice().allocate<P>(wanted.count());
  for (const P& particle : AllToAll(context.ranks(), takers).carry(copies.data()))
    ordered.as<P>()[wanted.indexOf(boxAt(lattice.placeOf(particle.id())).begin)] = particle;
  return readableOnDevice(context.device(), ordered);
}

}  // namespace

template <class Real>
LyapunovField lyapunovField(const ParticleSnapshot& now, const IndexBox& part) {
  const auto& domain = dynamic_cast<const GridParticleDomain<Real>&>(now.domain);
  const GridView<Real> view = domain.view();
  Context& context = domain.context();
  Device& device = context.device();
  const SeedLattice& lattice = view.seeds.lattice;
  const IndexBox held =
      part.isEmpty() ? part
                     : part.grownBy(1).overlap({{}, {lattice.size[0], lattice.size[1], lattice.size[2]}});
  Buffer ordered;
  if (domain.isDistributed()) {
    ordered = fetchParticles<Real>(context, lattice, now.set, held);
  } else {
    ordered = device.allocate<Particle<Real>>(now.set.count);
    forEachItem(context, now.set.count,
                OrderById<Real>{now.set.particles.as<Particle<Real>>(), ordered.as<Particle<Real>>()});
  }
  const Buffer exponents = device.allocate<Real>(part.count());
  const Buffer flowMap = device.allocate<Vec3<Real>>(part.count());
  const Buffer statuses = device.allocate<ParticleStatus>(part.count());
  const Buffer valid = device.allocate<std::uint8_t>(part.count());
  forEachItem(context, part.count(),
              FindLyapunovExponents<Real>{{view, ordered.as<Particle<Real>>(), now.elapsed, false},
                                          partOf(held),
                                          partOf(part),
                                          exponents.as<Real>(),
                                          flowMap.as<Vec3<Real>>(),
                                          statuses.as<ParticleStatus>(),
                                          valid.as<std::uint8_t>()},
              exponentCost);
  return {readableOnHost(device, exponents), readableOnHost(device, flowMap),
          readableOnHost(device, statuses), readableOnHost(device, valid)};
}

template LyapunovField lyapunovField<float>(const ParticleSnapshot&, const IndexBox&);
template LyapunovField lyapunovField<double>(const ParticleSnapshot&, const IndexBox&);

}  // namespace kinema
