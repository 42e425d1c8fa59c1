// The operations of estimated_paths.h, a stretch of a row at a time.
#pragma once

#include "advection/tracing/estimated_paths.h"
#include "advection/tracing/trace_in_stages_cpu.h"

namespace kinema::host {

template <bool IsEven, class Real, Sampling Mode, bool Flat>
KINEMA_HOST_DEVICE void estimate(const ProbePaths<Real, Mode, Flat>& paths, const Stretch stretch,
                                 Real* misfits) {
  Vectors<Real, Flat> speeds;
  Vectors<Real, Flat> turns;
  const auto keep = [&](int n, const auto& start) {
    speeds.set(n, start.speed);
    turns.set(n, start.turn);
    misfits[n] = paths.misfitBesideSolids(stretch[n]);
  };
  const int begin = int(stretch.first.at[0] == 0);
  const int end = std::min(stretch.length, paths.lattice.size[0] - 1 - stretch.first.at[0]);
  KINEMA_INDEPENDENT_ITERATIONS
  for (int n = begin; n < end; ++n) keep(n, paths.template startAt<1>(stretch[n]));
  for (const int n : {begin - 1, end}) {
    if (n >= 0 && n < stretch.length) keep(n, paths.template startAt<0>(stretch[n]));
  }

  Vectors<Real, Flat> probes;
  Vectors<Real, Flat> probed;
  StretchGaps<Real, Flat, IsEven> gaps;
  if (!IsEven) gaps.read(paths, stretch, probes = {});
  for (int way = 0; way < paths.ways(); ++way) {
    const Real time = paths.stepOf(way);
    Real* const* planes = way == 0 ? paths.offsets : paths.arrivals;
    Real* const ends[3] = {planes[0], planes[1], planes[2]};
    KINEMA_INDEPENDENT_ITERATIONS
    for (int n = 0; n < stretch.length; ++n)
      probes.set(n, paths.placed(stretch[n], paths.probeOf({speeds[n], turns[n]}, time, gaps.around(n))));
    readFlow(paths, stretch, probes, probed);
    KINEMA_INDEPENDENT_ITERATIONS
    for (int n = 0; n < stretch.length; ++n) {
      const typename ProbePaths<Real, Mode, Flat>::Start start{speeds[n], turns[n]};
      misfits[n] =
          larger(Real(misfits[n]),
                 paths.misfitAt(stretch[n], probes[n], paths.misfitOf(stretch[n], start, probed[n], time)));
      const Vector3<Real> heading = paths.headingOf(start, probed[n], time, gaps.around(n));
      paths.put(ends, stretch[n].index, paths.restOf(stretch[n], heading, way));
    }
  }
}

template <bool IsEven, class Real, Sampling Mode, bool Flat>
KINEMA_HOST_DEVICE void estimate(const ShortenPaths<Real, Mode, Flat>& paths, const Stretch stretch,
                                 Real* misfits) {
  KINEMA_INDEPENDENT_ITERATIONS
  for (int n = 0; n < stretch.length; ++n) {
    const PathEstimate<Real> own = paths.template compute<0>(stretch[n]);
    paths.put(paths.offsets, stretch[n].index, own.ways[0]);
    paths.put(paths.arrivals, stretch[n].index, own.ways[1]);
    misfits[n] = own.misfit;
  }
}

template <bool IsEven, template <class, Sampling, bool> class Paths, class Real, Sampling Mode, bool Flat>
KINEMA_HOST_DEVICE void estimateTile(const Paths<Real, Mode, Flat> paths, const Tile& tile) {
  alignas(64) Real misfits[longestStretch];
  for (int k = tile.begin[2]; k < tile.end[2]; ++k) {
    for (int j = tile.begin[1]; j < tile.end[1]; ++j) {
      for (int i = tile.begin[0]; i < tile.end[0]; i += longestStretch) {
        const Stretch stretch{paths.lattice.sample(i, j, k), std::min(longestStretch, tile.end[0] - i)};
        estimate<IsEven>(paths, stretch, misfits);
        KINEMA_INDEPENDENT_ITERATIONS
        for (int n = 0; n < stretch.length; ++n)
          paths.newDoubts[stretch[n].index] = Doubt(paths.doubtOf(misfits[n]));
      }
    }
  }
}

template <class Real, Sampling Mode, bool Flat>
void runTile(const ProbePaths<Real, Mode, Flat>& paths, const Tile& tile) {
  if constexpr (isGuarded(Mode)) {
    if (paths.isUneven) return withBestSimd([&] { estimateTile<false>(paths, tile); });
  }
  withBestSimd([&] { estimateTile<true>(paths, tile); });
}

template <class Real, Sampling Mode, bool Flat>
void runTile(const ShortenPaths<Real, Mode, Flat>& paths, const Tile& tile) {
  withBestSimd([&] { estimateTile<true>(paths, tile); });
}

}  // namespace kinema::host
