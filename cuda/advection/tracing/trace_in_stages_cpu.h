// The Trace operation, without most of its gathers. A stretch of a row goes through Runge-Kutta one stage at
// a time, so that Neighbours can read the flow between the loops that the compiler vectorises.
#pragma once

#include "advection/tracing/neighbours_cpu.h"
#include "advection/tracing/trajectory.h"
#include "grid/kernels/tiles_cpu.h"

namespace kinema::host {

inline constexpr int longestStretch = 128;

/// A vector for each sample of a stretch.
template <class Real, bool Flat>
struct Vectors {
  alignas(64) Real along[3][longestStretch];

  KINEMA_HOST_DEVICE Vector3<Real> operator[](int place) const {
    return {{along[0][place], Flat ? 0 : along[1][place], along[2][place]}};
  }

  KINEMA_HOST_DEVICE void set(int place, const Vector3<Real>& vector) {
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      if (hasAxis<Flat>(a)) along[a][place] = vector.along[a];
    }
  }
};

struct Stretch {
  Sample first;
  int length;

  KINEMA_HOST_DEVICE Sample operator[](int place) const {
    return {{first.at[0] + place, first.at[1], first.at[2]}, first.index + place};
  }
};

template <class Real, Sampling Mode, bool Flat>
KINEMA_HOST_DEVICE void readFlow(const Trace<Real, Mode, Flat>& trace, const Stretch& stretch,
                                 const Vectors<Real, Flat>& offsets, Vectors<Real, Flat>& flow) {
  constexpr int lanes = Neighbours<Real, Mode, Flat>::lanes;
  for (int first = 0; first < stretch.length; first += lanes) {
    const int end = std::min(first + lanes, stretch.length);
    if (end - first == lanes &&
        Neighbours<Real, Mode, Flat>(trace.lattice, {offsets.along[0], offsets.along[1], offsets.along[2]},
                                     first)
            .interpolate(trace.links, stretch[first], trace.velocity,
                         {flow.along[0] + first, flow.along[1] + first, flow.along[2] + first}))
      continue;
    KINEMA_INDEPENDENT_ITERATIONS
    for (int n = first; n < end; ++n) flow.set(n, trace.velocityAt(stretch[n], offsets[n]));
  }
}

/// The gaps around the start of each path of a stretch, read once for the four moves that begin there.
template <class Real, bool Flat, bool IsEven>
struct StretchGaps {
  Vectors<Real, Flat> gaps[3][2];  ///< by the number of samples passed, then by side (above, below)

  struct Around {
    const StretchGaps& stretch;
    int place;
    int axis;

    KINEMA_HOST_DEVICE Real past(int samples, bool isBelow) const {
      if (IsEven) return 1;
      const auto& sides = stretch.gaps[samples];
      return choose(isBelow, sides[1].along[axis][place], sides[0].along[axis][place]);
    }
  };

  KINEMA_HOST_DEVICE auto around(int place) const {
    return [this, place](int axis) { return Around{*this, place, axis}; };
  }

  template <class Operation>
  KINEMA_HOST_DEVICE void read(const Operation& trace, const Stretch& stretch,
                               const Vectors<Real, Flat>& paths) {
    if (IsEven) return;
    KINEMA_INDEPENDENT_ITERATIONS
    for (int n = 0; n < stretch.length; ++n) {
      const Vector3<Real> start = trace.startOf(paths[n]);
      KINEMA_UNROLL
      for (int a = 0; a < 3; ++a) {
        if (!hasAxis<Flat>(a)) continue;
        const auto tabled = trace.gapsAround(stretch[n], a, start.along[a]);
        KINEMA_UNROLL
        for (int g = 0; g < 6; ++g) gaps[g / 2][g % 2].along[a][n] = tabled.past(g / 2, g % 2 == 1);
      }
    }
  }
};

/// One Runge-Kutta step.
template <bool IsEven, class Real, Sampling Mode, bool Flat>
KINEMA_HOST_DEVICE void advance(const Trace<Real, Mode, Flat>& trace, const Stretch stretch,
                                Vectors<Real, Flat>& paths) {
  Vectors<Real, Flat> offsets;
  Vectors<Real, Flat> k[4];
  StretchGaps<Real, Flat, IsEven> gaps;
  gaps.read(trace, stretch, paths);
  KINEMA_INDEPENDENT_ITERATIONS
  for (int n = 0; n < stretch.length; ++n) offsets.set(n, trace.placed(stretch[n], trace.startOf(paths[n])));
  for (int stage = 0;; ++stage) {
    readFlow(trace, stretch, offsets, k[stage]);
    if (stage == 3) break;
    const Real time = stage < 2 ? trace.step / 2 : trace.step;
    KINEMA_INDEPENDENT_ITERATIONS
    for (int n = 0; n < stretch.length; ++n) {
      offsets.set(n, trace.placed(stretch[n],
                                  trace.moved(trace.startOf(paths[n]), k[stage][n], time, gaps.around(n))));
    }
  }
  KINEMA_INDEPENDENT_ITERATIONS
  for (int n = 0; n < stretch.length; ++n) {
    const Vector3<Real> mean = trace.meanOf(k[0][n], k[1][n], k[2][n], k[3][n]);
    const Vector3<Real> end = trace.moved(trace.startOf(paths[n]), mean, trace.step, gaps.around(n));
    paths.set(n, trace.template endOf<0>(stretch[n], paths[n], end, trace.marksLost));
  }
}

template <bool IsEven, class Real, Sampling Mode, bool Flat>
KINEMA_HOST_DEVICE void traceStretch(const Trace<Real, Mode, Flat>& trace, const Stretch stretch) {
  Vectors<Real, Flat> paths;
  KINEMA_INDEPENDENT_ITERATIONS
  for (int n = 0; n < stretch.length; ++n) {
    Vector3<Real> path = trace.stored(stretch[n].index);
    KINEMA_UNROLL
    for (Real& part : path.along) part = choose<Real>(trace.mends(), 0, part);
    paths.set(n, path);
  }
  for (int piece = 0; piece < (trace.mends() ? trace.pieces : 1); ++piece)
    advance<IsEven>(trace, stretch, paths);
  if (trace.mends()) {
    KINEMA_INDEPENDENT_ITERATIONS
    for (int n = 0; n < stretch.length; ++n) paths.set(n, trace.mended(stretch[n].index, paths[n]));
  }
  KINEMA_INDEPENDENT_ITERATIONS
  for (int n = 0; n < stretch.length; ++n) trace.put(trace.offsets, stretch[n].index, paths[n]);
}

inline int trustedLength(const Doubt* doubts, int most) {
  constexpr int perWord = sizeof(std::uint64_t) / sizeof(Doubt);
  int length = 0;
  for (std::uint64_t word = 0; length + perWord <= most; length += perWord) {
    std::memcpy(&word, doubts + length, sizeof word);
    if (word != 0) break;
  }
  while (length < most && doubts[length] == 0) ++length;
  return length;
}

/// How many samples from this one on, and up to `most`, lie in whole vectors that each have a doubt.
inline int doubtfulLength(const Doubt* doubts, int most) {
  constexpr int lanes = 8;
  int length = 0;
  while (length < most && std::any_of(doubts + length, doubts + std::min(length + lanes, most),
                                      [](Doubt doubt) { return doubt > 0; }))
    length = std::min(length + lanes, most);
  return length;
}

template <bool IsEven, class Real, Sampling Mode, bool Flat>
KINEMA_HOST_DEVICE void traceTile(const Trace<Real, Mode, Flat> trace, const Tile& tile) {
  for (int k = tile.begin[2]; k < tile.end[2]; ++k) {
    for (int j = tile.begin[1]; j < tile.end[1]; ++j) {
      for (int i = tile.begin[0]; i < tile.end[0];) {
        Stretch stretch{trace.lattice.sample(i, j, k), std::min(longestStretch, tile.end[0] - i)};
        if (trace.mends()) {
          const Doubt* doubts = trace.doubts + stretch.first.index;
          if (const int trusted = trustedLength(doubts, tile.end[0] - i); trusted > 0) {
            i += trusted;
            continue;
          }
          stretch.length = doubtfulLength(doubts, stretch.length);
        }
        traceStretch<IsEven>(trace, stretch);
        i += stretch.length;
      }
    }
  }
}

template <class Real, Sampling Mode, bool Flat, std::enable_if_t<Mode != Sampling::Wide, int> = 0>
void runTile(const Trace<Real, Mode, Flat>& trace, const Tile& tile) {
  if constexpr (isGuarded(Mode)) {
    if (trace.isUneven) return withBestSimd([&] { traceTile<false>(trace, tile); });
  }
  withBestSimd([&] { traceTile<true>(trace, tile); });
}

}  // namespace kinema::host
