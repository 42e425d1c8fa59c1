#include "particles/output/particle_export.h"

#include "core/algorithms/for_each.h"
#include "core/transfers.h"

namespace kinema {
namespace {

/// Takes columns that are on the device, in the order of outputPlace, to host memory on the ranks that own
/// the particles' seeds.
template <class Real>
std::vector<Buffer> sendToOwners(const ParticleSnapshot<Real>& now, std::vector<SeedOwners::Column> columns) {
  Device& device = now.context.device();
  std::vector<Buffer> tuples;
  tuples.reserve(columns.size());
  for (SeedOwners::Column& column : columns)
    tuples.push_back(column.tuples = readableOnHost(device, column.tuples));
  if (!now.isDistributed) return tuples;
  const Buffer particles = readableOnHost(device, now.set.particles);
  std::vector<std::uint32_t> ids(now.set.count);
  for (std::int64_t n = 0; n < now.set.count; ++n) ids[n] = particles.as<Particle<Real>>()[n].id();
  return now.owners.send(ids, columns);
}

}  // namespace

// A position is computed from the seed's point, which only the seed's owner has, so whole particles are sent
// there.
template <class Real>
ParticlePositions positionsOf(const ParticleSnapshot<Real>& now, bool withLaps) {
  Device& device = now.context.device();
  Buffer particles = now.set.particles;
  if (now.isDistributed)
    particles = readableOnDevice(device, sendToOwners(now, {{particles, sizeof(Particle<Real>)}}).front());
  const Buffer points = device.allocate<Vec3<Real>>(now.shownCount);
  const Buffer laps = withLaps ? device.allocate<std::uint32_t>(now.shownCount) : Buffer();
  forEachItem(
      now.context, now.shownCount,
      ExportPositions<Real>{now.viewOf(particles), points.as<Vec3<Real>>(), laps.as<std::uint32_t>()});
  return {readableOnHost(device, points), withLaps ? readableOnHost(device, laps) : Buffer()};
}

template <class Real>
ParticleMotion motionOf(const ParticleSnapshot<Real>& now) {
  Device& device = now.context.device();
  const Buffer velocities = device.allocate<Vec3<Real>>(now.set.count);
  const Buffer ages = device.allocate<Real>(now.set.count);
  const Buffer statuses = device.allocate<ParticleStatus>(now.set.count);
  forEachItem(now.context, now.set.count,
              ExportMotion<Real>{now.view, velocities.as<Vec3<Real>>(), ages.as<Real>(),
                                 statuses.as<ParticleStatus>()});
  const std::vector<Buffer> shown = sendToOwners(
      now, {{velocities, sizeof(Vec3<Real>)}, {ages, sizeof(Real)}, {statuses, sizeof(ParticleStatus)}});
  return {shown[0], shown[1], shown[2]};
}

template <class Real>
Buffer sampleAt(const ParticleSnapshot<Real>& now, const std::vector<Buffer>& planes) {
  const auto components = int(planes.size());
  const Buffer tuples = now.context.device().template allocate<Real>(now.set.count * components);
  for (int c = 0; c < components; ++c) {
    forEachItem(now.context, now.set.count,
                SampleAtParticles<Real>{now.view.stepper.flow, now.view.particles, planes[c].as<Real>(),
                                        tuples.as<Real>() + c, components});
  }
  return sendToOwners(now, {{tuples, components * sizeof(Real)}}).front();
}

template ParticlePositions positionsOf(const ParticleSnapshot<float>&, bool);
template ParticleMotion motionOf(const ParticleSnapshot<float>&);
template Buffer sampleAt(const ParticleSnapshot<float>&, const std::vector<Buffer>&);
template ParticlePositions positionsOf(const ParticleSnapshot<double>&, bool);
template ParticleMotion motionOf(const ParticleSnapshot<double>&);
template Buffer sampleAt(const ParticleSnapshot<double>&, const std::vector<Buffer>&);

}  // namespace kinema
