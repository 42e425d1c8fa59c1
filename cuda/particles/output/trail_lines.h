// The passes that join particles' earlier positions into lines. A line breaks where its particle wraps round
// a periodic axis or the date line, and repeats no point.
#pragma once

#include "core/vec3.h"

namespace kinema {

/// The particles at one time, by id.
template <class Real>
struct TrailSample {
  const Vec3<Real>* points;
  const std::uint32_t* laps;
  std::int64_t count;  ///< that had been released
  Real age;
};

template <class Real>
struct TrailWalk {
  const TrailSample<Real>* samples;  ///< the oldest first
  int length;
  bool isInDegrees;
  /// For each particle: how many points and lines it has, and after a scan, the places of its first.
  std::uint32_t* points;
  std::uint32_t* lines;

  /// Calls `take(point, age, startsLine)` for each point of a particle's lines.
  template <class Take>
  KINEMA_HOST_DEVICE void walk(std::int64_t id, const Take& take) const {
    int n = 0;
    while (samples[n].count <= id) ++n;
    Vec3<Real> last = samples[n].points[id];
    std::uint32_t lastLaps = samples[n].laps[id];
    bool isOpen = false;
    while (++n < length) {
      const Vec3<Real> point = samples[n].points[id];
      const std::uint32_t laps = samples[n].laps[id];
      if (laps != lastLaps || (isInDegrees && std::fabs(point.x - last.x) > 180)) {
        isOpen = false;
      } else if (largestMagnitude(point - last) > 0) {
        if (!isOpen) take(last, samples[n - 1].age, true);
        take(point, samples[n].age, false);
        isOpen = true;
      }
      last = point;
      lastLaps = laps;
    }
  }
};

template <class Real>
struct CountTrails : TrailWalk<Real> {
  KINEMA_HOST_DEVICE void operator()(std::int64_t id) const {
    std::uint32_t ownPoints = 0;
    std::uint32_t ownLines = 0;
    this->walk(id, [&](const Vec3<Real>&, Real, bool startsLine) {
      ++ownPoints;
      ownLines += std::uint32_t(startsLine);
    });
    this->points[id] = ownPoints;
    this->lines[id] = ownLines;
  }
};

template <class Real>
struct WriteTrails : TrailWalk<Real> {
  Vec3<Real>* places;
  Real* ages;
  std::int64_t* starts;  ///< of each line's points, and then their total
  std::int32_t* owners;

  KINEMA_HOST_DEVICE void operator()(std::int64_t id) const {
    std::int64_t next = this->points[id];
    std::int64_t line = this->lines[id];
    this->walk(id, [&](const Vec3<Real>& point, Real age, bool startsLine) {
      if (startsLine) {
        starts[line] = next;
        owners[line++] = std::int32_t(id);
      }
      places[next] = point;
      ages[next++] = age;
    });
    if (id + 1 == this->samples[this->length - 1].count) starts[line] = next;
  }
};

}  // namespace kinema
