// A block marches a tile along axis 2. It carries each plane into a ring buffer in shared memory, with a
// margin as wide as the paths reach, and corrects the plane that lies that far behind. So the carried field
// never goes to memory, and each departure cell is gathered once for both its value and its bounds.
#include "advection/tracing/fused_maccormack_gpu.h"

#include <algorithm>

#include "core/devices/occupancy.cuh"

namespace kinema::device {
namespace {

constexpr int margin = longestFusedPath;
/// One plane more than a correction reads, so that each iteration needs only one barrier.
constexpr int planesInRing = 2 * margin + 2;

/// A tile, margin included. A thread takes two rows where its registers hold them.
template <class Real, Sampling Mode>
struct Shape {
  static constexpr int rows = sizeof(Real) == 4 && Mode == Sampling::Plain ? 2 : 1;
  static constexpr int width = 32 * rows;
  static constexpr int height = 32;
  static constexpr int threads = width * height / rows;
};

/// One position of a tile, through all its planes.
template <class Real, Sampling Mode>
class Column {
public:
  using S = Shape<Real, Mode>;
  using Step = CorrectCarry<Real, Mode, false>;
  using Ring = Real[planesInRing][S::height][S::width];

  __device__ __forceinline__ void place(const Lattice& lattice, int2 tile, int row) {
    const int x = int(threadIdx.x) - margin;
    const int y = row - margin;
    const int i = tile.x * (S::width - 2 * margin) + x;
    const int j = tile.y * (S::height - 2 * margin) + y;
    isOwned_ = unsigned(x) < S::width - 2 * margin && unsigned(y) < S::height - 2 * margin &&
               i < lattice.size[0] && j < lattice.size[1];
    i_ = sourceIndex(lattice, 0, i);
    j_ = sourceIndex(lattice, 1, j);
  }

  __device__ __forceinline__ static bool meetsNoFace(const Lattice& lattice, int axis, int position) {
    constexpr int reach = margin + 1;
    return position >= reach && position < lattice.size[axis] - reach;
  }

  __device__ __forceinline__ bool meetsNoSide(const Lattice& lattice) const {
    return meetsNoFace(lattice, 0, i_) && meetsNoFace(lattice, 1, j_);
  }

  /// The sample that a Cell would read for this position.
  __device__ __forceinline__ static int sourceIndex(const Lattice& lattice, int axis, int position) {
    return isGuarded(Mode) ? lattice.inside(axis, position)
                           : lattice.wrapped(axis, min(position, lattice.size[axis] + margin - 1));
  }

  __device__ __forceinline__ void fetchDeparture(const Step& step, int k) {
    departure_ = offsetOf<Real, false>(step.departures, sample(step, k).index);
  }

  __device__ __forceinline__ void fetchArrival(const Step& step, int k) {
    const std::int64_t index = sample(step, k).index;
    arrival_ = offsetOf<Real, false>(step.arrivals, index);
    before_ = step.before.values[index];
  }

  __device__ __forceinline__ Real carry(const Step& step, int k, bool isInside) {
    const Sample s = sample(step, k);
    const Cell<Real, Mode, false> cell(step.lattice, step.links, s, departure_, isInside);
    const Corners<Real> corners = step.before.cornersOf(cell, step.lattice);
    Real value = cell.interpolate(corners);
#pragma unroll
    for (int behind = margin; behind > 0; --behind) bounds_[behind] = bounds_[behind - 1];
    bounds_[0] = cell.boundsOf(corners);
    if (!cell.isInFluid()) {
      value = step.before.values[s.index];
      bounds_[0] = {value, value};
    }
    return value;
  }

  /// Plane `k` is at `slot` in the ring.
  __device__ __forceinline__ void correct(const Step& step, int k, const Ring& ring, int slot, int row,
                                          bool isInside) const {
    if (!isOwned_) return;
    const Sample s = sample(step, k);
    // A path of the full length, or longer by round-off, would have a corner of no weight outside the ring.
    constexpr Real longest = margin * (1 - std::numeric_limits<Real>::epsilon());
    Vector3<Real> offset;
#pragma unroll
    for (int a = 0; a < 3; ++a) offset.along[a] = clampTo(arrival_.along[a], -longest, longest);

    const Cell<Real, Mode, false> cell(step.lattice, step.links, s, offset, isInside);
    const auto inPlane = [&](int plane) {
      const unsigned at = slot + plane;
      return &ring[min(at, min(at + planesInRing, at - planesInRing))][row + cell.toNear[1]]
                  [int(threadIdx.x) + cell.toNear[0]];
    };
    const Real* const sides[2] = {inPlane(cell.toNear[2]), inPlane(cell.toNear[2] + cell.toFar[2])};
    Corners<Real> corners;
#pragma unroll
    for (int corner = 0; corner < 8; ++corner) {
      corners.value[corner] =
          sides[corner >> 2][(corner & 1) * cell.toFar[0] + (corner >> 1 & 1) * cell.toFar[1] * S::width];
    }
    const Real plain = ring[slot][row][threadIdx.x];
    const Real back = cell.interpolate(step.before.withFacesAndWalls(cell, step.lattice, corners));
    const Real error = (before_ - (cell.isInFluid() ? back : plain)) / 2;
    const bool lost = isNan(arrival_.along[0]);
    step.out[int(s.index)] = lost ? plain : clampTo(plain + error, bounds_[margin].low, bounds_[margin].high);
  }

private:
  /// Plain and Guarded grids have 32-bit indices.
  __device__ __forceinline__ Sample sample(const Step& step, int k) const {
    return {{i_, j_, k}, i_ + j_ * int(step.lattice.stride[1]) + k * int(step.lattice.stride[2])};
  }

  int i_;
  int j_;
  bool isOwned_;
  Vector3<Real> departure_;
  Vector3<Real> arrival_;
  Real before_;
  ValueBounds<Real> bounds_[margin + 1] = {};  ///< of the latest planes
};

template <class Real, Sampling Mode>
__global__ void __launch_bounds__(Shape<Real, Mode>::threads, 1)
    maccormackKernel(const KINEMA_GRID_CONSTANT CorrectCarry<Real, Mode, false> step, int tilesAlongX,
                     int planes) {
  using S = Shape<Real, Mode>;
  using Own = Column<Real, Mode>;
  __shared__ typename Own::Ring ring;
  Own columns[S::rows];
  const auto each = [&](const auto& visit) {
#pragma unroll
    for (int r = 0; r < S::rows; ++r) visit(columns[r], int(threadIdx.y) * S::rows + r);
  };
  const auto plane = [&](int k) { return Own::sourceIndex(step.lattice, 2, k); };
  const int begin = int(blockIdx.y) * planes;
  const int end = min(begin + planes, step.lattice.size[2]);
  bool meetsNoSide = true;
  each([&](Own& column, int row) {
    column.place(step.lattice, make_int2(blockIdx.x % tilesAlongX, blockIdx.x / tilesAlongX), row);
    column.fetchDeparture(step, plane(begin - margin));
    meetsNoSide = meetsNoSide && column.meetsNoSide(step.lattice);
  });
  meetsNoSide = __all_sync(~0U, meetsNoSide);

  int slot = 0;
  for (int k = begin - margin; k < end + margin; ++k) {
    each([&](Own& column, int) { column.fetchArrival(step, max(k - margin, begin)); });
    if (meetsNoSide && Own::meetsNoFace(step.lattice, 2, k)) {
      each([&](Own& column, int row) { ring[slot][row][threadIdx.x] = column.carry(step, k, true); });
    } else {
      each([&](Own& column, int row) { ring[slot][row][threadIdx.x] = column.carry(step, plane(k), false); });
    }
    each([&](Own& column, int) { column.fetchDeparture(step, plane(k + 1)); });
    __syncthreads();
    if (k - margin >= begin) {
      const int behind = slot - margin + (slot < margin ? planesInRing : 0);
      // The ring's margin has done the wrapping, which is all that a Plain cell needs.
      if (!isGuarded(Mode) || (meetsNoSide && Own::meetsNoFace(step.lattice, 2, k - margin))) {
        each([&](Own& column, int row) { column.correct(step, k - margin, ring, behind, row, true); });
      } else {
        each([&](Own& column, int row) { column.correct(step, k - margin, ring, behind, row, false); });
      }
    }
    slot = slot + 1 < planesInRing ? slot + 1 : 0;
  }
}

}  // namespace

template <class Real, Sampling Mode>
void carryAndCorrect(Context& context, const CorrectCarry<Real, Mode, false>& step) {
  using S = Shape<Real, Mode>;
  const int* size = step.lattice.size;
  const int tilesAlongX = divideRoundingUp(size[0], S::width - 2 * margin);
  const int tiles = tilesAlongX * divideRoundingUp(size[1], S::height - 2 * margin);
  const auto kernel = maccormackKernel<Real, Mode>;
  const int planes = planesPerMarch(blocksAtOnce(kernel, S::threads), tiles, size[2], margin);
  kernel<<<dim3(tiles, divideRoundingUp(size[2], planes)), dim3(S::width, S::height / S::rows), 0,
           cudaStream()>>>(step, tilesAlongX, planes);
  checkLaunch();
  context.paceGpu(2.0 * size[0] * size[1] * size[2]);
}

template void carryAndCorrect(Context&, const CorrectCarry<float, Sampling::Plain, false>&);
template void carryAndCorrect(Context&, const CorrectCarry<float, Sampling::Guarded, false>&);
template void carryAndCorrect(Context&, const CorrectCarry<double, Sampling::Plain, false>&);
template void carryAndCorrect(Context&, const CorrectCarry<double, Sampling::Guarded, false>&);

}  // namespace kinema::device
