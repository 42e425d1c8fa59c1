// Each SIMD lane holds one target, and the loop runs over the sources.

// Packs are passed by value only to functions that are always inlined, so no calling convention applies.
#pragma GCC diagnostic ignored "-Wpsabi"

#include "gravity/forces/all_pairs_cpu.h"

#include <algorithm>
#include <variant>

#include "core/thread_pool.h"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gravity/forces/all_pairs_cpu.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/packs.h"

HWY_BEFORE_NAMESPACE();
namespace kinema::host::HWY_NAMESPACE {
namespace {

/// Highway dispatches to functions, not to templates.
using AnyGravityProblem =
    std::variant<const GravityProblem<Pull<float>>*, const GravityProblem<Pull<double>>*,
                 const GravityProblem<PullAndJerk<float>>*, const GravityProblem<PullAndJerk<double>>*>;

/// Summing in runs keeps the rounding error of a million terms near that of a thousand.
constexpr std::int64_t sourcesPerRun = 1024;

template <class Field, bool HasSoftenings>
class PackOfTargets {
public:
  using Real = typename Field::Real;
  using Pack = PackOf<Real>;
  using Sums = typename Field::template Of<Pack>;
  static constexpr int lanes = packBytes / sizeof(Real);

  HWY_INLINE PackOfTargets(const GravityProblem<Field>& problem, std::int64_t first)
      : problem_(problem), first_(first) {
    for (int lane = 0; lane < lanes; ++lane) {
      const std::int64_t target = std::min(first + lane, problem.targets.count - 1);
      const auto& body = problem.targets.bodies[target];
      if constexpr (HasSoftenings) softenings_[lane] = problem.targetSoftenings[target];
      for (int axis = 0; axis < 3; ++axis) {
        targets_.position[axis][lane] = body.position[axis];
        if constexpr (Field::hasJerk) targets_.velocity[axis][lane] = body.velocity[axis];
      }
    }
  }

  HWY_INLINE void solve() const {
    const std::int64_t ownBegin = std::min(first_, problem_.selfSourceCount());
    const std::int64_t ownEnd = std::min(first_ + lanes, problem_.selfSourceCount());
    Sums total{};
    add<false>(0, ownBegin, total);
    add<true>(ownBegin, ownEnd, total);
    add<false>(ownEnd, problem_.sourceCount, total);
    store(total);
  }

private:
  template <bool MeetsItself>
  HWY_INLINE void add(std::int64_t begin, std::int64_t end, Sums& total) const {
    for (std::int64_t run = begin; run < end; run += sourcesPerRun) {
      const std::int64_t runEnd = std::min(end, run + sourcesPerRun);
      Sums sums{};
      for (std::int64_t index = run; index < runEnd; ++index) {
        const auto& source = problem_.sources[index];
        const Vec3<Pack> offset = source.position - targets_.position;
        Pack square;
        if constexpr (HasSoftenings) {
          findPairSquare(offset, softenings_, problem_.sourceSoftenings[index], square);
        } else {
          findSoftenedSquare(offset, problem_.softeningSquared, square);
        }
        Pack inverseDistance = inverseRoot<Real>(square);
        if constexpr (MeetsItself) inverseDistance[index - first_] = 0;
        sums.add(targets_, source, offset, inverseDistance);
      }
      total.merge(sums);
    }
  }

  HWY_INLINE void store(const Sums& total) const {
    for (int lane = 0; lane < lanes && first_ + lane < problem_.targets.count; ++lane) {
      Field& field = problem_.fields[first_ + lane];
      field.potential = total.potential[lane];
      for (int axis = 0; axis < 3; ++axis) field.acceleration[axis] = total.acceleration[axis][lane];
      if constexpr (Field::hasJerk) {
        field.rateSquared = total.rateSquared[lane];
        for (int axis = 0; axis < 3; ++axis) field.jerk[axis] = total.jerk[axis][lane];
      }
    }
  }

  typename Sums::Body targets_{};
  Pack softenings_{};
  const GravityProblem<Field> problem_;
  const std::int64_t first_;
};

template <class Field>
void sumInPacks(const GravityProblem<Field>& problem, std::int64_t begin, std::int64_t end) {
  for (std::int64_t first = begin; first < end; first += PackOfTargets<Field, false>::lanes) {
    if (problem.targetSoftenings != nullptr) {
      PackOfTargets<Field, true>(problem, first).solve();
    } else {
      PackOfTargets<Field, false>(problem, first).solve();
    }
  }
}

}  // namespace

void sumForTargets(const AnyGravityProblem& problem, std::int64_t begin, std::int64_t end) {
  std::visit([=](const auto* known) { sumInPacks(*known, begin, end); }, problem);
}

}  // namespace kinema::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinema::host {
namespace {

constexpr std::int64_t widestPack = 16;
constexpr std::int64_t pairsPerTask = 1 << 17;

HWY_EXPORT(sumForTargets);

}  // namespace

template <class Field>
void sumAllPairs(Context& context, const GravityProblem<Field>& problem) {
  context.poll();  // the calling thread may get none of the tasks
  const std::int64_t packs = divideRoundingUp(pairsPerTask, widestPack * (problem.sourceCount + 1));
  parallelForRanges(problem.targets.count, packs * widestPack, [&](std::int64_t begin, std::int64_t end) {
    context.poll();
    HWY_DYNAMIC_DISPATCH(sumForTargets)(&problem, begin, end);
  });
}

#define KINEMA_INSTANTIATE(Field) template void sumAllPairs(Context&, const GravityProblem<Field>&);
KINEMA_FOR_EACH_GRAVITY_FIELD(KINEMA_INSTANTIATE)

}  // namespace kinema::host
#endif
