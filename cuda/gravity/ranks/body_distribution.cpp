#include "gravity/ranks/body_distribution.h"

#include <algorithm>
#include <numeric>

#include "core/rank_lists.h"
#include "core/transfers.h"
#include "gravity/mergers/mergers.h"
#include "gravity/ranks/morton_split.h"

namespace kinema {
namespace {

/// The centre of mass, which never jumps, unless outliers have dragged it away from most of the bodies.
Vec3d splitCentreOf(const BodySystem& system, const BodyState& state) {
  const double time = system.solverTime(state.elapsed);
  const Vec3d ofMass = system.massCentre.position + time * system.massCentre.velocity;
  const Vec3d median = state.centre.positionAt(time);
  return largestMagnitude(ofMass - median) < 1 ? ofMass : median;
}

}  // namespace

BodyState distributeEvenly(Context& context, const BodySystem& system, const Bodies& own) {
  const BodyOwners& owners = system.owners;
  const std::vector<std::uint32_t>& byOrdinal = owners.ownOrder();
  Device& where = context.ranks().isAlone() ? context.device() : cpuDevice();
  BodyState state;
  LocalBodies& local = state.local;
  local.count = own.count();
  local.sourceCount = owners.sourceTotal();
  local.masses = uploadEach<double>(
      where, own.count(), [&](std::int64_t body) { return own.masses[byOrdinal[body]] / system.units.mass; });
  state.motions = uploadEach<Motion>(where, own.count(), [&](std::int64_t body) {
    return system.toSolverUnits(own.motions[byOrdinal[body]]);
  });
  const auto uploadLengths = [&](const std::vector<double>& lengths, int power) {
    return uploadEach<double>(where, own.count(), [&](std::int64_t body) {
      return std::pow(lengths[byOrdinal[body]] / system.units.length, power);
    });
  };
  if (system.settings.hasSoftenings) local.softenings = uploadLengths(own.softenings, 2);
  if (system.settings.merges) {
    local.radii = uploadLengths(own.radii, 1);
    state.mergers = std::make_shared<const MergerRecord>(MergerRecord{byOrdinal, where.upload(byOrdinal)});
  }
  if (context.ranks().isAlone()) return state;

  const std::vector<std::uint32_t> ownOrdinals = owners.ownOrdinals();
  std::vector<int> destinations(ownOrdinals.size());
  for (std::size_t body = 0; body < ownOrdinals.size(); ++body)
    destinations[body] = owners.evenRankOf(ownOrdinals[body]);
  const AllToAll delivery(context.ranks(), destinations);
  const std::vector<std::uint32_t> ordinals = delivery.carry(ownOrdinals.data());
  std::vector<std::uint32_t> order(ordinals.size());
  std::iota(order.begin(), order.end(), 0);
  const auto pulls = [&](std::uint32_t body) { return ordinals[body] < owners.sourceTotal(); };
  local.count = std::int64_t(order.size());
  local.sourceCount = std::stable_partition(order.begin(), order.end(), pulls) - order.begin();
  const auto uploadInOrder = [&](const auto& values) {
    return uploadEach<typename std::decay_t<decltype(values)>::value_type>(
        context.device(), local.count, [&](std::int64_t body) { return values[order[body]]; });
  };
  state.motions = uploadInOrder(delivery.carry(state.motions.as<Motion>()));
  local.masses = uploadInOrder(delivery.carry(local.masses.as<double>()));
  local.ordinals = uploadInOrder(ordinals);
  return state;
}

template <class Field>
BodyState distributeBySpace(Context& context, const BodySystem& system, BodyState state) {
  Device& device = context.device();
  LocalBodies& local = state.local;
  const Buffer motions = readableOnHost(device, state.motions);
  const Buffer ordinals = readableOnHost(device, local.ordinals);
  const MortonSplit split(context, motions.as<Motion>(), ordinals.as<std::uint32_t>(), local.count,
                          system.owners.sourceTotal(), splitCentreOf(system, state));
  state.motions = split.move(motions.as<Motion>());
  local.ordinals = split.move(ordinals.as<std::uint32_t>());
  local.masses = split.move(readableOnHost(device, local.masses).as<double>());
  if (state.fields) state.fields = split.move(readableOnHost(device, state.fields).as<Field>());
  if (state.drifts) state.drifts = split.move(readableOnHost(device, state.drifts).as<float>());
  if (state.energies) state.energies = split.move(readableOnHost(device, state.energies).as<OrbitEnergy>());
  local.count = std::int64_t(state.motions.bytes() / sizeof(Motion));
  local.sourceCount = split.sourceCount();
  local.cellEnds = split.cellEnds();
  return state;
}

template <class Real>
void sendToOwners(Context& context, const BodyOwners& owners, const LocalBodies& local, BodyOutput& output) {
  Device& device = context.device();
  const Buffer held = readableOnHost(device, local.ordinals);
  const auto* ordinals = held.as<std::uint32_t>();
  std::vector<int> destinations(local.count);
  for (std::int64_t body = 0; body < local.count; ++body) destinations[body] = owners.ownerOf(ordinals[body]);
  const AllToAll delivery(context.ranks(), destinations);
  std::vector<std::uint32_t> indices = delivery.carry(ordinals);
  for (std::uint32_t& index : indices) index = owners.ownIndexOf(index);
  const auto send = [&](Buffer& buffer, auto value) {
    using Value = decltype(value);
    const std::vector<Value> arrived = delivery.carry(readableOnHost(device, buffer).template as<Value>());
    buffer = cpuDevice().allocate<Value>(std::int64_t(arrived.size()));
    for (std::size_t body = 0; body < arrived.size(); ++body)
      buffer.as<Value>()[indices[body]] = arrived[body];
  };
  for (Buffer* vectors : {&output.positions, &output.velocities, &output.accelerations})
    send(*vectors, Vec3<Real>{});
  send(output.potentials, Real{});
  output.device = &cpuDevice();
}

#define KINEMA_INSTANTIATE(Field) \
  template BodyState distributeBySpace<Field>(Context&, const BodySystem&, BodyState);
KINEMA_FOR_EACH_GRAVITY_FIELD(KINEMA_INSTANTIATE)
template void sendToOwners<float>(Context&, const BodyOwners&, const LocalBodies&, BodyOutput&);
template void sendToOwners<double>(Context&, const BodyOwners&, const LocalBodies&, BodyOutput&);

}  // namespace kinema
