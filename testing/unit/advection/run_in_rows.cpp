// Compiled with the engine's options, so that it rounds as the engine does.
#include "unit/advection/run_in_rows.h"

#include "advection/tracing/semi_lagrangian.h"
#include "advection/tracing/trajectory.h"
#include "grid/kernels/tiles_cpu.h"

namespace kinema::host {

template <class Operation>
void runInRows(Context& context, const Operation& operation) {
  forEachTile(context, operation.lattice, [&](const Tile& tile) { runRows(operation, tile); });
}

#define KINEMA_IN_ROWS(Operation, Real, Mode)                                       \
  template void runInRows(Context&, const Operation<Real, Sampling::Mode, false>&); \
  template void runInRows(Context&, const Operation<Real, Sampling::Mode, true>&);
KINEMA_IN_ROWS(Trace, float, Plain)
KINEMA_IN_ROWS(Trace, float, Guarded)
KINEMA_IN_ROWS(Trace, double, Plain)
KINEMA_IN_ROWS(Trace, double, Guarded)
KINEMA_IN_ROWS(Carry, float, Plain)
KINEMA_IN_ROWS(Carry, float, Guarded)
KINEMA_IN_ROWS(Carry, double, Plain)
KINEMA_IN_ROWS(Carry, double, Guarded)

}  // namespace kinema::host
