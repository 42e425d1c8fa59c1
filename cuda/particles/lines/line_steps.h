// The passes that trace streamlines, for any view of a domain (see SteppedDomain).
//
// A view's Walker is made from the view and the settings, and may cache what it has read. It has:
//
//   LineSight look(p, seed, usualTime);  // `usualTime` is what the fastest flow takes to cross a cell
//   P step(p, length);                   // follows a look at p
#pragma once

#include "core/algorithms/items.h"
#include "core/warp_lanes.h"
#include "particles/lines/line_block.h"

namespace kinema {

template <class Real>
struct LineSight {
  Vec3d point;
  Vec3<Real> velocity;  ///< in the input's units
  Vec3<Real> motion;    ///< of the point, in `usualTime`
  Real steps;           ///< how many it needs for that time
};

/// The end of a line that is being traced.
template <class P>
struct LineHead {
  P p;
  Vec3d seed;
  Vec3d last;  ///< the latest point
  double time;
  double length;
  float expected;  ///< how far the latest step should have gone; negative if it was cut to end the line
  std::int32_t steps;
  std::int32_t written;  ///< points in the latest round
  std::int16_t exitPatch;
  LineEnd end;
};

template <class View>
struct StartLines {
  View view;
  const typename View::P* particles;
  LineHead<typename View::P>* heads;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const auto p = particles[index];
    heads[index] = {p, view.hasSeedOf(p) ? view.seedOf(p) : Vec3d{}, {}, 0, 0, 0, 0, 0, -1, LineEnd::None};
  }
};

/// Each line has `room` places for its points. It pauses early in a cell of another rank.
template <class View>
struct TraceLines {
  using Real = typename View::Real;
  using P = typename View::P;

  /// A step that goes less than this share of the way has gone nowhere.
  static constexpr Real blocked = Real(1e-4);

  View view;
  LineSettings settings;
  Real usualTime;
  int room;
  LineHead<P>* heads;
  Vec3<Real>* points;
  Vec3<Real>* velocities;
  Real* times;
  P* visited;  ///< may be null

  /// Beside degrees, a change of depth counts for nothing.
  KINEMA_HOST_DEVICE Real distance(const Vec3<Real>& move) const {
    const Real scale = largestMagnitude(move);
    if (!(scale > std::numeric_limits<Real>::min())) return 0;
    return scale * lengthOf(1 / scale * Vec3<Real>{move.x, move.y, settings.isInDegrees ? 0 : move.z});
  }

  KINEMA_HOST_DEVICE LineEnd endAt(const LineHead<P>& head, const LineSight<Real>& sight, Real moved) const {
    constexpr Real stillness = Real(1e-9);
    constexpr Real negligible = Real(1e-3);
    if (!head.p.moves()) return LineEnd::Stopped;
    if (head.expected < 0 || head.length + negligible * moved >= settings.maximumLength)
      return LineEnd::Length;
    if (!(sight.steps > stillness) || moved < blocked * head.expected) return LineEnd::Stagnation;
    return head.steps >= settings.maximumSteps ? LineEnd::Steps : LineEnd::None;
  }

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    const WarpLanes lanes;
    LineHead<P> head = heads[index];
    const auto& flow = view.stepper.flow;
    typename View::Walker walker(view, settings);
    if (head.steps == 0 && head.p.moves() && flow.isSolid(head.p))
      head.p.stop(ParticleStatus::StoppedAtSolid, 0);
    std::int64_t next = index * room;
    for (int n = 0; n < room && !isOutgoing(flow, head.p); ++n) {
      LineSight<Real> sight{head.seed, {}, {}, 0};
      if (head.p.status() != ParticleStatus::SeededOutside) sight = walker.look(head.p, head.seed, usualTime);
      if (head.steps == 0) head.last = sight.point = view.hasSeedOf(head.p) ? head.seed : sight.point;
      if (settings.isInDegrees) sight.point.x -= 360 * std::rint((sight.point.x - head.last.x) / 360);
      const Vec3<Real> point = sight.point.template as<Real>();
      const Real moved = distance((sight.point - head.last).template as<Real>());
      // Tube fails on a line that repeats a point.
      if (head.steps == 0 ||
          (largestMagnitude(point - head.last.template as<Real>()) > 0 && moved >= blocked * head.expected)) {
        points[next] = point;
        velocities[next] = sight.velocity;
        times[next] = view.stepper.motion.direction * Real(head.time);
        if (visited != nullptr) visited[next] = head.p;
        ++next;
      }
      head.length += moved;
      head.last = sight.point;
      head.end = endAt(head, sight, moved);
      if (head.end != LineEnd::None) break;

      const Real expected = distance(sight.motion) / sight.steps;
      const auto left = Real(settings.maximumLength - head.length);
      const Real length = usualTime / sight.steps * (expected > left ? left / expected : 1);
      head.p = walker.step(head.p, length);
      head.time += head.p.moves() ? length : head.p.ageAtStop;
      head.expected = expected > left ? -1 : float(expected);
      ++head.steps;
    }
    lanes.rejoin();
    if (head.p.status() == ParticleStatus::LeftDomain)
      head.exitPatch = std::int16_t(view.exitPatchOf(head.p));
    head.written = std::int32_t(next - index * room);
    heads[index] = head;
    for (; visited != nullptr && next < (index + 1) * room; ++next)
      visited[next] = {{}, std::uint32_t(ParticleStatus::SeededOutside), {}, 0};
  }
};

template <class View>
inline constexpr bool usesBestSimd<TraceLines<View>> = true;

}  // namespace kinema
