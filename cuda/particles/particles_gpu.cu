#include "particles/particles_gpu.h"

#include <algorithm>

#include "core/algorithms/launch_limits.h"
#include "core/devices/architecture.cuh"
#include "core/devices/cuda_calls.cuh"
#include "particles/output/lyapunov.h"
#include "particles/particle_bins.h"
#include "particles/particle_outgoing.h"
#include "particles/particle_sweep.h"

namespace kinema::device {
namespace {

constexpr int blockThreads = particleBlockThreads;

/// Caps the registers, which the rare out-of-line path would otherwise decide.
template <class Operation>
constexpr int blocksPerMultiprocessor = 1;
template <bool Flat, bool Unsteady, bool Hardware>
constexpr int blocksPerMultiprocessor<SweepParticles<float, Flat, Unsteady, Hardware>> =
    residentBlocks(Unsteady && !Flat ? 4 : 6, blockThreads);

template <class Operation>
__global__ void __launch_bounds__(blockThreads, blocksPerMultiprocessor<Operation>)
    particleKernel(std::int64_t begin, std::int64_t end, const KINEMA_GRID_CONSTANT Operation operation) {
  const std::int64_t index = begin + std::int64_t(blockIdx.x) * blockThreads + threadIdx.x;
  if (index < end) operation(index);
}

}  // namespace

template <class Operation>
void forEachParticle(Context& context, std::int64_t count, const Operation& operation, double work,
                     double handicap) {
  const CardTraits card = context.device().traits();
  const std::int64_t piece = mostItemsPerLaunch(card, work * handicap);
  for (std::int64_t begin = 0; begin < count; begin += piece) {
    const std::int64_t length = std::min(piece, count - begin);
    const auto blocks = unsigned(divideRoundingUp<std::int64_t>(length, blockThreads));
    particleKernel<<<blocks, blockThreads, 0, cudaStream()>>>(begin, begin + length, operation);
    checkLaunch();
    context.paceGpu(work * double(std::max(length, fewestItemsPerLaunch(card))));
  }
}

#define KINEMA_INSTANTIATE(...) \
  template void forEachParticle(Context&, std::int64_t, const __VA_ARGS__&, double, double);
#define KINEMA_INSTANTIATE_FOR(Real)                            \
  KINEMA_INSTANTIATE(SweepParticles<Real, false, false, false>) \
  KINEMA_INSTANTIATE(SweepParticles<Real, false, true, false>)  \
  KINEMA_INSTANTIATE(SweepParticles<Real, true, false, false>)  \
  KINEMA_INSTANTIATE(SweepParticles<Real, true, true, false>)   \
  KINEMA_INSTANTIATE(PackVelocity<Real>)                        \
  KINEMA_INSTANTIATE(UnstretchParallels<Real>)                  \
  KINEMA_INSTANTIATE(CreateParticles<Real>)                     \
  KINEMA_INSTANTIATE(MarkOutgoing<Real>)                        \
  KINEMA_INSTANTIATE(PickParticles<Real>)                       \
  KINEMA_INSTANTIATE(CopyValues<Particle<Real>>)                \
  KINEMA_INSTANTIATE(ReleaseParticles<Real>)                    \
  KINEMA_INSTANTIATE(BinParticles<Real>)                        \
  KINEMA_INSTANTIATE(ExportPositions<Real>)                     \
  KINEMA_INSTANTIATE(ExportMotion<Real>)                        \
  KINEMA_INSTANTIATE(SampleAtParticles<Real>)                   \
  KINEMA_INSTANTIATE(OrderById<Real>)                           \
  KINEMA_INSTANTIATE(FindLyapunovExponents<Real>)
KINEMA_INSTANTIATE_FOR(float)
KINEMA_INSTANTIATE_FOR(double)
KINEMA_INSTANTIATE(SweepParticles<float, false, false, true>)
KINEMA_INSTANTIATE(SweepParticles<float, false, true, true>)
KINEMA_INSTANTIATE(CopyValues<std::uint32_t>)
KINEMA_INSTANTIATE(ClearCounts)
KINEMA_INSTANTIATE(SumGroups)
KINEMA_INSTANTIATE(AddGroupStarts)

}  // namespace kinema::device
