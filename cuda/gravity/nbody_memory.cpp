#include <algorithm>
#include <limits>

#include "core/error.h"
#include "gravity/forces/body_forces.h"
#include "gravity/nbody.h"

namespace kinema {
namespace {

void checkCount(std::int64_t count) {
  if (count <= std::numeric_limits<std::uint32_t>::max()) return;
  throw Error("There are ", count, " bodies, and a run holds fewer than 2^32. Use a smaller input.");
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
  constexpr double constants = sizeof(double) + sizeof(std::uint32_t);
  constexpr double state = sizeof(Motion) + sizeof(Field) + sizeof(float);
  constexpr double frame = 10 * sizeof(Real);
  // Which bodies have mass is not known yet, so Auto may choose either Direct or Tree.
  const double summing = bytes(state + sizeof(typename Field::Body) + sizeof(Field)) +
                         std::max(scratch(count), scratch(std::min(count, treeCrossover(device) - 1)));
  // A frame between steps needs a second state. Its force error is sampled first, and needs no more memory.
  const double showing =
      bytes(2 * state + frame) +
      DirectSum<Field>().scratchBytes(device, std::min(count, ForceError::mostSamples), count);
  // The first state, the caller's Bodies, their new order, and vertex cells.
  const double onHost = bytes(state + sizeof(Motion) + constants + 2 * sizeof(std::int64_t) + frame);
  return {bytes(constants) + std::max(summing, showing) + (device.isGpu() ? 0 : onHost), onHost};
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
  MemoryNeed need = withField(settings, [&](const auto& field) {
    return needOnRanks<std::decay_t<decltype(field)>>(device, ownCount, total, ranks, settings);
  });
  need.usesDouble = settings.usesDouble;
  return need;
}

}  // namespace kinema
