#include "particles/grid/particle_sweep.h"

#include "core/algorithms/for_each.h"
#include "core/with_constant.h"

namespace kinema {

template <class Real>
void sweepParticles(Context& context, const ParticleSweep<Real>& sweep, bool isFlat, std::int64_t count,
                    ItemCost cost) {
  withFlag(sweep.stepper.flow.texels[1] != nullptr, [&](auto unsteady) {
    constexpr bool isUnsteady = unsteady;
    if constexpr (std::is_same_v<Real, float>) {
      if (sweep.textures[0] != 0) {
        const SweepParticles<Real, false, isUnsteady, true> filtered{sweep};
        return withCuda(context.device(), [&] { device::forEachItem(context, count, filtered, cost); });
      }
    }
    withFlag(isFlat, [&](auto flat) {
      forEachItem(context, count, SweepParticles<Real, flat, isUnsteady, false>{sweep}, cost);
    });
  });
}

template void sweepParticles(Context&, const ParticleSweep<float>&, bool, std::int64_t, ItemCost);
template void sweepParticles(Context&, const ParticleSweep<double>&, bool, std::int64_t, ItemCost);

}  // namespace kinema
