// In probeBetween a block marches a tile along axis 2, and blends each plane of the two time steps into a
// ring buffer in shared memory. So each time step is read once, and their blend never goes to memory.
#include "advection/tracing/estimates_gpu.h"

#include "core/devices/occupancy.cuh"
#include "core/transfers.h"
#include "grid/kernels/columns_gpu.cuh"

namespace kinema::device {
namespace {

template <Sampling Mode>
using Paths = ProbePaths<float, Mode, false>;

constexpr int margin = 2;
/// One plane more than a probe reads, so that each iteration needs only one barrier.
constexpr int planesInRing = 2 * margin + 2;
constexpr int width = 32;
constexpr int height = 14;  // the most for which the ring fits 48 KiB
constexpr int threads = width * height;
constexpr int ringWidth = width + 2 * margin;
constexpr int ringArea = ringWidth * (height + 2 * margin);

using Ring = float[planesInRing][3][ringArea];

struct LaterFlow {
  const float* velocity[3];
  float weight;
};

/// The one or two places of each plane that a thread brings into the ring.
class Loader {
public:
  __device__ __forceinline__ Loader(const Lattice& lattice, int2 corner)
      : first_(int(threadIdx.y * width + threadIdx.x)) {
#pragma unroll
    for (int n = 0; n < 2; ++n) {
      const int place = first_ + n * threads;
      sources_[n] = lattice.inside(0, corner.x + place % ringWidth - margin) +
                    lattice.inside(1, corner.y + place / ringWidth - margin) * int(lattice.stride[1]);
    }
  }

  template <Sampling Mode>
  __device__ __forceinline__ void fetch(const Paths<Mode>& paths, const LaterFlow& later, int k) {
    const int plane = paths.lattice.inside(2, k) * int(paths.lattice.stride[2]);
    forEachValue([&](int n, int a) {
      ends_[n][a] = {__ldg(paths.velocity[a] + plane + sources_[n]),
                     __ldg(later.velocity[a] + plane + sources_[n])};
    });
  }

  __device__ __forceinline__ void blendInto(float (&plane)[3][ringArea], float weight) const {
    forEachValue(
        [&](int n, int a) { plane[a][first_ + n * threads] = mix(ends_[n][a].x, ends_[n][a].y, weight); });
  }

private:
  template <class Visit>
  __device__ __forceinline__ void forEachValue(const Visit& visit) const {
#pragma unroll
    for (int n = 0; n < 2; ++n) {
      if (n > 0 && first_ + threads >= ringArea) break;
#pragma unroll
      for (int a = 0; a < 3; ++a) visit(n, a);
    }
  }

  int first_;
  int sources_[2];
  float2 ends_[2][3];
};

/// The sample's plane is at `slot` in the ring, whose margin has done the wrapping and clamping. `Inner` is
/// as in grid/lattice.h, for all that a path can reach.
template <int Inner, int Ways, Sampling Mode>
__device__ __forceinline__ PathEstimate<float> estimateAt(const Paths<Mode>& paths, const Sample& s,
                                                          const Ring& ring, int slot) {
  const int own = (int(threadIdx.y) + margin) * ringWidth + int(threadIdx.x) + margin;
  const auto inPlane = [&](int plane) {
    const unsigned at = slot + plane;
    return &ring[min(at, min(at + planesInRing, at - planesInRing))][0][own];
  };
  const auto speedAt = [](const float* place) {
    return Vector3<float>{{place[0], place[ringArea], place[2 * ringArea]}};
  };
  auto start = paths.template startFrom<Inner>(s, speedAt(inPlane(0)), [&](int axis, int side) {
    return speedAt(axis == 2 ? inPlane(side) : inPlane(0) + (axis == 0 ? side : side * ringWidth));
  });
  start = {paths.ifClear(s, start.speed), paths.ifClear(s, start.turn)};
  const auto gaps = [&](int axis) { return paths.gapsAround(s, axis, 0); };
  PathEstimate<float> estimate{{}, paths.misfitBesideSolids(s)};
#pragma unroll
  for (int way = 0; way < Ways; ++way) {
    const float time = paths.stepOf(way);
    Vector3<float> probe = paths.probeOf(start, time, gaps);
#pragma unroll
    for (float& part : probe.along) part = clampTo(part, 0.01F - margin, margin - 0.01F);
    const Cell<float, Sampling::Plain, false> cell(paths.lattice, nullptr, s, probe, true);
    const int near = cell.toNear[0] + cell.toNear[1] * ringWidth;
    const float* const sides[2] = {inPlane(cell.toNear[2]) + near,
                                   inPlane(cell.toNear[2] + cell.toFar[2]) + near};
    Vector3<float> probed;
#pragma unroll
    for (int a = 0; a < 3; ++a) {
      Corners<float> corners;
#pragma unroll
      for (int corner = 0; corner < 8; ++corner) {
        corners.value[corner] = sides[corner >> 2][a * ringArea + (corner & 1) * cell.toFar[0] +
                                                   (corner >> 1 & 1) * cell.toFar[1] * ringWidth];
      }
      probed.along[a] = cell.interpolate(corners);
    }
    if (isGuarded(Mode) && Inner == 0) probe = paths.placed(s, probe);
    estimate.misfit =
        larger(estimate.misfit, paths.misfitAt(s, probe, paths.misfitOf(s, start, probed, time)));
    estimate.ways[way] = paths.ifClear(s, paths.headingOf(start, probed, time, gaps));
    if (Inner == 0) estimate.ways[way] = paths.restOf(s, estimate.ways[way], way);
  }
  return estimate;
}

template <int Ways, Sampling Mode>
__global__ void __launch_bounds__(threads, isGuarded(Mode) ? 1 : 2)
    probeKernel(const KINEMA_GRID_CONSTANT Paths<Mode> paths, const LaterFlow later, int tilesAlongX,
                int planes, std::uint32_t* hasDoubt) {
  __shared__ Ring ring;
  const Lattice& lattice = paths.lattice;
  const int2 corner = make_int2(blockIdx.x % tilesAlongX * width, blockIdx.x / tilesAlongX * height);
  const int i = corner.x + int(threadIdx.x);
  const int j = corner.y + int(threadIdx.y);
  const auto meetsNoFace = [&](int axis, int position) {
    return lattice.periodic[axis] || (position > margin && position < lattice.size[axis] - 1 - margin);
  };
  const bool isOwned = i < lattice.size[0] && j < lattice.size[1];
  const bool meetsNoSide = meetsNoFace(0, i) && meetsNoFace(1, j);
  const int begin = int(blockIdx.y) * planes;
  const int end = min(begin + planes, lattice.size[2]);
  Loader loader(lattice, corner);
  loader.fetch(paths, later, begin - margin);
  float worst = 0;
  int slot = 0;
  for (int k = begin - 2 * margin; k < end; ++k) {
    loader.blendInto(ring[slot], later.weight);
    loader.fetch(paths, later, k + margin + 1);
    __syncthreads();
    if (k >= begin && isOwned) {
      const Sample s{{i, j, k}, i + j * int(lattice.stride[1]) + k * int(lattice.stride[2])};
      const int own = slot - margin + (slot < margin ? planesInRing : 0);
      const bool isInner =
          meetsNoSide && meetsNoFace(2, k) && !(isGuarded(Mode) && paths.links[s.index] == 0);
      const PathEstimate<float> estimate = __all_sync(__activemask(), isInner)
                                               ? estimateAt<0b111, Ways>(paths, s, ring, own)
                                               : estimateAt<0, Ways>(paths, s, ring, own);
      paths.store(s.index, estimate);
      worst = larger(worst, estimate.misfit);
    }
    slot = slot + 1 < planesInRing ? slot + 1 : 0;
  }
  if (paths.doubtOf(worst) > 0) atomicOr(hasDoubt, 1U);
}

}  // namespace

template <Sampling Mode>
bool probeBetween(Context& context, const Paths<Mode>& paths, const std::array<const float*, 3>& later,
                  float weight) {
  const int* size = paths.lattice.size;
  const int tilesAlongX = divideRoundingUp(size[0], width);
  const int tiles = tilesAlongX * divideRoundingUp(size[1], height);
  const auto kernel = paths.ways() == 2 ? probeKernel<2, Mode> : probeKernel<1, Mode>;
  const int planes = planesPerMarch(blocksAtOnce(kernel, threads), tiles, size[2], margin);
  const Buffer hasDoubt = context.device().upload(std::vector<std::uint32_t>{0});
  kernel<<<dim3(tiles, divideRoundingUp(size[2], planes)), dim3(width, height), 0, cudaStream()>>>(
      paths, {{later[0], later[1], later[2]}, weight}, tilesAlongX, planes, hasDoubt.as<std::uint32_t>());
  checkLaunch();
  context.poll();
  return listOnHost<std::uint32_t>(context.device(), hasDoubt).front() != 0;
}

template bool probeBetween(Context&, const Paths<Sampling::Plain>&, const std::array<const float*, 3>&,
                           float);
template bool probeBetween(Context&, const Paths<Sampling::Guarded>&, const std::array<const float*, 3>&,
                           float);

template <class Real, Sampling Mode, bool Flat>
struct Tuning<ProbePaths<Real, Mode, Flat>> : Tuned<1, sizeof(Real) == 8 || isGuarded(Mode) ? 2 : 3> {};

template <class Real, Sampling Mode, bool Flat>
struct Tuning<ShortenPaths<Real, Mode, Flat>> : Tuned<1, sizeof(Real) == 8 ? 2 : 4> {};

KINEMA_ESTIMATING_OPERATIONS(KINEMA_RUN_ON_DEVICE, float, false)
KINEMA_ESTIMATING_OPERATIONS(KINEMA_RUN_ON_DEVICE, float, true)
KINEMA_ESTIMATING_OPERATIONS(KINEMA_RUN_ON_DEVICE, double, false)
KINEMA_ESTIMATING_OPERATIONS(KINEMA_RUN_ON_DEVICE, double, true)

}  // namespace kinema::device
