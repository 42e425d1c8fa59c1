#include "gravity/mergers/mergers.h"

#include <algorithm>
#include <numeric>

#include "core/algorithms/for_each.h"
#include "core/transfers.h"
#include "spatial/bvh.h"

namespace kinema {
namespace {

/// Up to this many pairs, or this many for each body on the CPU, trying them all is quicker than building a
/// tree.
constexpr std::int64_t mostPairsWithoutTree = 1 << 16;
constexpr std::int64_t mostPairsPerBodyOnCpu = 64;

}  // namespace

template <class Field>
std::vector<Contact> findContacts(Context& context, const BodySystem& system, const BodyState& state,
                                  const BodyStep<Field>& step, const ActiveBodies& active) {
  Device& device = context.device();
  const LocalBodies& local = state.local;
  const Buffer boxes = device.allocate<BoundingBox>(local.count);
  forEachItem(context, local.count,
              BoundPaths<Field>{step, local.radii.as<double>(), system.forceCentreOf(state).position,
                                boxes.as<BoundingBox>()},
              {32});
  // Two tracers never merge. But one whose step is the longer must be found by the body that it meets.
  const std::int64_t tried = system.gravity > 0 && step.steps == nullptr ? local.sourceCount : local.count;
  const bool triesAll = active.count() * tried <= mostPairsWithoutTree ||
                        (!device.isGpu() && std::min(active.count(), tried) <= mostPairsPerBodyOnCpu);
  const Bvh tree = triesAll ? Bvh() : buildBvh(context, boxes.as<BoundingBox>(), tried);
  const Buffer found = device.allocate<Contact>(active.count());
  const FindContacts<Field> find{step,
                                 active,
                                 local.masses.as<double>(),
                                 local.radii.as<double>(),
                                 boxes.as<BoundingBox>(),
                                 std::int32_t(tried),
                                 tree.view(),
                                 found.as<Contact>()};
  if (reduceItems(context, active.count(), find, {128}).count == 0) return {};
  std::vector<Contact> contacts = listOnHost<Contact>(device, found);
  contacts.erase(std::remove_if(contacts.begin(), contacts.end(),
                                [](const Contact& contact) { return contact.partner < 0; }),
                 contacts.end());
  std::stable_sort(contacts.begin(), contacts.end(),
                   [](const Contact& a, const Contact& b) { return a.beforeEnd > b.beforeEnd; });
  return contacts;
}

void mergeBodies(Context& context, const std::vector<Contact>& contacts, BodyState& state) {
  Device& device = context.device();
  LocalBodies& local = state.local;
  std::vector<Motion> motions = listOnHost<Motion>(device, state.motions);
  std::vector<double> masses = listOnHost<double>(device, local.masses);
  std::vector<double> radii = listOnHost<double>(device, local.radii);
  std::vector<double> softenings =
      local.softenings ? listOnHost<double>(device, local.softenings) : std::vector<double>();
  MergerRecord record = *state.mergers;

  std::vector<std::int32_t> into(local.count);
  std::iota(into.begin(), into.end(), 0);
  const auto survivorOf = [&](std::int32_t body) {
    while (into[body] != body) body = into[body] = into[into[body]];
    return body;
  };
  for (const Contact& contact : contacts) {
    std::int32_t kept = survivorOf(contact.body);
    std::int32_t gone = survivorOf(contact.partner);
    if (kept == gone) continue;
    if (masses[gone] > masses[kept] || (masses[gone] == masses[kept] && gone < kept)) std::swap(kept, gone);
    masses[kept] += masses[gone];
    const double share = masses[gone] / masses[kept];
    motions[kept].position += share * (motions[gone].position - motions[kept].position);
    motions[kept].velocity += share * (motions[gone].velocity - motions[kept].velocity);
    const auto [small, large] = std::minmax({radii[kept], radii[gone]});
    radii[kept] = large * std::cbrt(1 + std::pow(small / large, 3));
    if (!softenings.empty()) softenings[kept] = std::max(softenings[kept], softenings[gone]);
    into[gone] = kept;
    record.mergers.push_back({record.userIndices[gone], record.userIndices[kept]});
  }

  std::vector<std::int32_t> left;
  for (std::int32_t body = 0; body < local.count; ++body) {
    if (into[body] == body) left.push_back(body);
  }
  local.count = std::int64_t(left.size());
  local.sourceCount = std::lower_bound(left.begin(), left.end(), local.sourceCount) - left.begin();
  const auto keepLeft = [&](auto& values) {
    for (std::size_t n = 0; n < left.size(); ++n) values[n] = values[left[n]];
    values.resize(left.size());
    return device.upload(values);
  };
  state.motions = keepLeft(motions);
  local.masses = keepLeft(masses);
  local.radii = keepLeft(radii);
  if (!softenings.empty()) local.softenings = keepLeft(softenings);
  record.userIndicesOnDevice = keepLeft(record.userIndices);
  state.mergers = std::make_shared<const MergerRecord>(std::move(record));
  state.fields = state.drifts = state.energies = state.steps = {};
}

template <class Real>
void showMergers(const BodySystem& system, const BodyState& state, BodyOutput& output) {
  const MergerRecord& record = *state.mergers;
  Device& device = *std::exchange(output.device, &cpuDevice());
  const std::vector<double> masses = listOnHost<double>(device, state.local.masses);
  const std::vector<double> radii = listOnHost<double>(device, state.local.radii);
  output.masses.assign(system.owners.total(), 0);
  output.radii.assign(system.owners.total(), 0);
  output.mergedInto.assign(system.owners.total(), -1);
  for (std::size_t body = 0; body < masses.size(); ++body) {
    output.masses[record.userIndices[body]] = system.units.mass * masses[body];
    output.radii[record.userIndices[body]] = system.units.length * radii[body];
  }
  for (const auto [gone, kept] : record.mergers) output.mergedInto[gone] = kept;
  const auto followSurvivors = [&](Buffer& buffer, auto value) {
    buffer = readableOnHost(device, buffer);
    auto* values = buffer.as<decltype(value)>();
    for (auto merger = record.mergers.rbegin(); merger != record.mergers.rend(); ++merger)
      values[(*merger)[0]] = values[(*merger)[1]];
  };
  for (Buffer* vectors : {&output.positions, &output.velocities, &output.accelerations})
    followSurvivors(*vectors, Vec3<Real>{});
  followSurvivors(output.potentials, Real{});
  output.energyLostInMergers = state.energyLost;
}

#define KINEMA_INSTANTIATE(Field)                                                           \
  template std::vector<Contact> findContacts(Context&, const BodySystem&, const BodyState&, \
                                             const BodyStep<Field>&, const ActiveBodies&);
KINEMA_FOR_EACH_GRAVITY_FIELD(KINEMA_INSTANTIATE)
template void showMergers<float>(const BodySystem&, const BodyState&, BodyOutput&);
template void showMergers<double>(const BodySystem&, const BodyState&, BodyOutput&);

}  // namespace kinema
