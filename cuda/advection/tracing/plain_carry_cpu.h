// The semi-Lagrangian step, gathering only where Neighbours cannot serve.
#pragma once

#include "advection/tracing/neighbours_cpu.h"
#include "advection/tracing/semi_lagrangian.h"
#include "grid/kernels/tiles_cpu.h"

namespace kinema::host {

template <class Real, Sampling Mode, bool Flat>
KINEMA_HOST_DEVICE void carryTile(const Carry<Real, Mode, Flat> carry, const Tile& tile) {
  constexpr int lanes = Neighbours<Real, Mode, Flat>::lanes;
  for (int k = tile.begin[2]; k < tile.end[2]; ++k) {
    for (int j = tile.begin[1]; j < tile.end[1]; ++j) {
      for (int first = tile.begin[0]; first < tile.end[0]; first += lanes) {
        const int end = std::min(first + lanes, tile.end[0]);
        const Sample lead = carry.lattice.sample(first, j, k);
        if (end - first == lanes &&
            Neighbours<Real, Mode, Flat>(carry.lattice, carry.departures, lead.index)
                .interpolate(carry.links, lead, {carry.before.values}, {carry.out + lead.index}))
          continue;
        KINEMA_INDEPENDENT_ITERATIONS
        for (int i = first; i < end; ++i) {
          const Sample s = carry.lattice.sample(i, j, k);
          carry.store(s.index, carry.template compute<0>(s));
        }
      }
    }
  }
}

template <class Real, Sampling Mode, bool Flat, std::enable_if_t<Mode != Sampling::Wide, int> = 0>
void runTile(const Carry<Real, Mode, Flat>& carry, const Tile& tile) {
  withBestSimd([&] { carryTile(carry, tile); });
}

}  // namespace kinema::host
