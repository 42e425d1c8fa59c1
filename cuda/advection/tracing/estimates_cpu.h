// The operations of estimated_paths.h, a stretch of a row at a time.
#pragma once

#include "advection/tracing/estimated_paths.h"
#include "advection/tracing/trace_in_stages_cpu.h"

namespace kinema::host {

template <class Real, bool Flat>
struct StretchEstimates {
  Vectors<Real, Flat> ways[2];
  alignas(64) Real misfits[longestStretch];

  template <Sampling Mode>
  KINEMA_HOST_DEVICE void store(const EstimatePaths<Real, Mode, Flat>& paths, const Stretch& stretch) const {
    for (int way = 0; way < paths.ways(); ++way) {
      for (int a = 0; a < 3; a += Flat ? 2 : 1) {
        std::memcpy((way == 0 ? paths.offsets : paths.arrivals)[a] + stretch.first.index, ways[way].along[a],
                    stretch.length * sizeof(Real));
      }
    }
    Doubt* doubts = paths.newDoubts + stretch.first.index;
    const int length = stretch.length;
    KINEMA_INDEPENDENT_ITERATIONS
    for (int n = 0; n < length; ++n) doubts[n] = Doubt(paths.doubtOf(misfits[n]));
  }
};

template <bool IsEven, class Real, Sampling Mode, bool Flat>
KINEMA_HOST_DEVICE void estimate(const ProbePaths<Real, Mode, Flat>& paths, const Stretch stretch,
                                 StretchEstimates<Real, Flat>& found) {
  Vectors<Real, Flat> speeds;
  Vectors<Real, Flat> turns;
  const auto keep = [&](int n, const auto& start) {
    speeds.set(n, start.speed);
    turns.set(n, start.turn);
    found.misfits[n] = paths.misfitBesideSolids(stretch[n]);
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
    KINEMA_INDEPENDENT_ITERATIONS
    for (int n = 0; n < stretch.length; ++n)
      probes.set(n, paths.placed(stretch[n], paths.probeOf({speeds[n], turns[n]}, time, gaps.around(n))));
    readFlow(paths, stretch, probes, probed);
    KINEMA_INDEPENDENT_ITERATIONS
    for (int n = 0; n < stretch.length; ++n) {
      const typename ProbePaths<Real, Mode, Flat>::Start start{speeds[n], turns[n]};
      found.misfits[n] = larger(Real(found.misfits[n]), paths.misfitOf(stretch[n], start, probed[n], time));
      const Vector3<Real> heading = paths.headingOf(start, probed[n], time, gaps.around(n));
      found.ways[way].set(n, paths.template endOf<0>(stretch[n], {}, heading, way == 1));
    }
  }
}

template <bool IsEven, class Real, Sampling Mode, bool Flat>
KINEMA_HOST_DEVICE void estimate(const ShortenPaths<Real, Mode, Flat>& paths, const Stretch stretch,
                                 StretchEstimates<Real, Flat>& found) {
  KINEMA_INDEPENDENT_ITERATIONS
  for (int n = 0; n < stretch.length; ++n) {
    const PathEstimate<Real> own = paths.template compute<0>(stretch[n]);
    found.ways[0].set(n, own.ways[0]);
    found.ways[1].set(n, own.ways[1]);
    found.misfits[n] = own.misfit;
  }
}

template <bool IsEven, template <class, Sampling, bool> class Paths, class Real, Sampling Mode, bool Flat>
KINEMA_HOST_DEVICE void estimateTile(const Paths<Real, Mode, Flat> paths, const Tile& tile) {
  StretchEstimates<Real, Flat> found;
  for (int k = tile.begin[2]; k < tile.end[2]; ++k) {
    for (int j = tile.begin[1]; j < tile.end[1]; ++j) {
      for (int i = tile.begin[0]; i < tile.end[0]; i += longestStretch) {
        const Stretch stretch{paths.lattice.sample(i, j, k), std::min(longestStretch, tile.end[0] - i)};
        estimate<IsEven>(paths, stretch, found);
        found.store(paths, stretch);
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
