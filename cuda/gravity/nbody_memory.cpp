#include <algorithm>

#include "core/error.h"
#include "gravity/external/tracer_orbits.h"
#include "gravity/forces/body_forces.h"
#include "gravity/mergers/mergers.h"
#include "gravity/nbody.h"
#include "gravity/planets/wisdom_holman.h"
#include "spatial/bvh.h"

namespace kinema {
namespace {

void checkCount(std::int64_t count, int bits = 32) {
  if (count >> bits == 0) return;
  throw Error("There are ", count, " bodies, and a run holds fewer than 2^", bits, ". Use a smaller input.");
}

template <class Field>
MemoryNeed needAlone(const Device& device, std::int64_t count, const NBodySettings& settings) {
  using Real = typename Field::Real;
  checkCount(count);
  const auto bytes = [&](double perBody) { return perBody * double(count); };
  const auto scratch = [&](std::int64_t sources) {
    return makeForceSum<Field>(choosesTree(device, sources, settings), settings)
        ->scratchBytes(device, count, sources);
  };
  const bool hasOwnSteps = settings.stepping == BodyStepping::Individual;
  if (hasOwnSteps || settings.merges) checkCount(count, 31);
  const double constants = sizeof(double) + sizeof(std::uint32_t) +
                           (settings.hasSoftenings ? sizeof(double) + 2 * sizeof(Real) : 0) +
                           (settings.merges ? 4 * sizeof(double) : 0);
  const double state = sizeof(Motion) + sizeof(Field) + sizeof(float) * (hasOwnSteps ? 2 : 1) +
                       (settings.potential ? sizeof(OrbitEnergy) : 0);
  const double pulls = settings.potential ? sizeof(ExternalPull<Real>) : 0;
  // The ends of the active bodies' steps, and their order, before they are written into a copy of the state.
  const double keeping = hasOwnSteps ? 3 * state + sizeof(std::int32_t) : 0;
  const double finding = settings.merges ? state + sizeof(BoundingBox) + Bvh::peakBytes + sizeof(Contact) : 0;
  constexpr double frame = 10 * sizeof(Real);
  // Which bodies have mass is not known yet, so Auto may choose either Direct or Tree.
  const double summing = bytes(state + sizeof(typename Field::Body) + sizeof(Field) +
                               (hasOwnSteps ? 2 * sizeof(std::int32_t) : 0)) +
                         std::max(scratch(count), scratch(std::min(count, treeCrossover(device) - 1)));
  // A frame between steps needs a second state. Its force error is sampled first, and needs no more memory.
  const double showing =
      bytes(2 * state + frame + pulls) +
      DirectSum<Field>().scratchBytes(device, std::min(count, ForceError::mostSamples), count);
  // The first state, the caller's Bodies, their new order, and vertex cells.
  const double onHost = bytes(state + sizeof(Motion) + constants + 2 * sizeof(std::int64_t) + frame);
  return {bytes(constants) + std::max({summing, showing, bytes(keeping), bytes(finding)}) +
              (device.isGpu() ? 0 : onHost),
          onHost};
}

template <class Field>
MemoryNeed needOnRanks(const Device& device, std::int64_t ownCount, std::int64_t total, int ranks,
                       const NBodySettings& settings) {
  using Real = typename Field::Real;
  if (ranks == 1) return needAlone<Field>(device, total, settings);
  checkCount(total);
  const std::int64_t localCount = total / ranks + total / ranks / 50 + 2;
  const MemoryNeed alone = needAlone<Field>(device, localCount, settings);
  // What the other ranks will send is not known yet. The size of one state covers the sources that pass round
  // the ring, or a typical essential tree.
  const double visiting = double(localCount) * (sizeof(Motion) + sizeof(Field));
  // Three copies of the local bodies: packed, received and sorted. The rank's own bodies are also sent out,
  // and come back as a frame.
  const double travelling =
      3 * visiting + double(ownCount) * (3 * sizeof(Motion) + 14 * sizeof(Real) + 2 * sizeof(std::int64_t));
  return {alone.working + visiting + (device.isGpu() ? 0 : travelling), alone.frame + travelling};
}

}  // namespace

MemoryNeed NBody::memoryNeed(const Device& device, std::int64_t count, const NBodySettings& settings) {
  return memoryNeed(device, count, count, 1, settings);
}

MemoryNeed NBody::memoryNeed(const Device& device, std::int64_t ownCount, std::int64_t total, int ranks,
                             const NBodySettings& settings) {
  if (ranks > 1 && !whyOneRank(settings).empty()) return memoryNeed(device, total, settings);
  if (settings.integrator == BodyIntegrator::WisdomHolman)
    return wisdomHolmanMemoryNeed(device, total, settings);
  MemoryNeed need = withField(settings, [&](const auto& field) {
    return needOnRanks<std::decay_t<decltype(field)>>(device, ownCount, total, ranks, settings);
  });
  need.usesDouble = settings.usesDouble;
  if (settings.potential) {
    // Whether any body has mass is not known yet.
    const MemoryNeed ofTracers = tracerOrbitsMemoryNeed(device, ownCount, settings);
    need.working = std::max(need.working, ofTracers.working);
    need.frame = std::max(need.frame, ofTracers.frame);
    need.obstacle = ofTracers.obstacle;
  }
  return need;
}

}  // namespace kinema
