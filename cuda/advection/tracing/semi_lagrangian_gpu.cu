// A Carry waits twice on memory: for a sample's offset, and then for the cell that it leads to. So a thread
// walks a column and loads the next offset while it gathers. Warps far from the faces skip the wrapping.
#include "advection/tracing/semi_lagrangian.h"
#include "grid/kernels/columns_gpu.cuh"

namespace kinema::device {

template <class Choice, class Real, Sampling Mode, bool Flat>
__global__ void __launch_bounds__(blockThreads, Choice::blocksPerMultiprocessor)
    carryKernel(const Carry<Real, Mode, Flat> carry, const Origin origin) {
  using Index = typename Cell<Real, Mode, Flat>::Index;
  const Lattice& lattice = carry.lattice;
  const int* size = lattice.size;
  const int3 start = columnStart<Choice::column>(origin);
  if (start.x >= size[0] || start.y >= size[1] || start.z >= size[2]) return;
  const auto sample = [&](int k) {
    return Sample{{start.x, start.y, k},
                  start.x + start.y * Index(lattice.stride[1]) + k * Index(lattice.stride[2])};
  };
  int room = min(min(start.x, size[0] - 1 - start.x), min(start.z, size[2] - start.z - Choice::column));
  if constexpr (!Flat) room = min(room, min(start.y, size[1] - 1 - start.y));

  Vector3<Real> next = offsetOf<Real, Flat>(carry.departures, sample(start.z).index);
#pragma unroll
  for (int n = 0; n < Choice::column; ++n) {
    const Sample s = sample(start.z + n);
    const Vector3<Real> offset = next;
    const bool isLast = n + 1 == Choice::column || start.z + n + 1 == size[2];
    if (!isLast) next = offsetOf<Real, Flat>(carry.departures, sample(start.z + n + 1).index);
    const Real reach = larger(fabs(offset.along[0]), larger(fabs(offset.along[1]), fabs(offset.along[2])));
    carry.store(s.index, __all_sync(__activemask(), reach < Real(room))
                             ? carry.before.at(lattice, carry.links, s, offset, true)
                             : carry.before.at(lattice, carry.links, s, offset, false));
    if (isLast) return;
  }
}

template <class Real, Sampling Mode, bool Flat>
struct Tuning<Carry<Real, Mode, Flat>> : Tuned<isGuarded(Mode) ? 4 : 8, sizeof(Real) == 8 ? 4
                                                                        : isGuarded(Mode) ? 6
                                                                                          : 8> {
  template <class Operation>
  static auto kernel() {
    return carryKernel<Tuning, Real, Mode, Flat>;
  }
};

template <class Real, Sampling Mode, bool Flat>
struct Tuning<CorrectCarry<Real, Mode, Flat>> : Tuned<1, sizeof(Real) == 8 ? 3 : 6> {};

KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_DEVICE, Carry, float)
KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_DEVICE, Carry, double)
KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_DEVICE, CorrectCarry, float)
KINEMA_SAMPLING_OPERATIONS(KINEMA_RUN_ON_DEVICE, CorrectCarry, double)
KINEMA_HARDWARE_OPERATIONS(KINEMA_RUN_ON_DEVICE, Carry)
KINEMA_HARDWARE_OPERATIONS(KINEMA_RUN_ON_DEVICE, CorrectCarry)

}  // namespace kinema::device
