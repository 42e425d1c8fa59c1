// Individual steps are powers of two, and each begins at a multiple of its own length. So the length alone
// tells when a body last moved and when it is due, and all these times are exact.
#pragma once

#include <cstring>

#include "gravity/body_steps.h"

namespace kinema {

/// In the clock's units. Nothing limits a body that feels no force.
inline constexpr double longestBlockStep = 0x1p24;

/// The longest step that may begin or end at this time.
KINEMA_HOST_DEVICE double longestStepAt(double clock) {
  if (clock == 0) return longestBlockStep;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &clock, sizeof bits);
  const std::uint64_t digits = (bits & ((std::uint64_t(1) << 52U) - 1)) | std::uint64_t(1) << 52U;
  return smaller(double(digits & (~digits + 1)) * (clock / double(digits)), longestBlockStep);
}

/// Runs over the bodies and one more.
struct MarkDue {
  struct Result {
    std::int64_t sources;
    std::int64_t tracers;
    KINEMA_HOST_DEVICE void merge(const Result& other) {
      sources += other.sources;
      tracers += other.tracers;
    }
  };

  const float* steps;
  std::int64_t count;
  std::int64_t sourceCount;
  float longest;
  std::uint32_t* marks;

  KINEMA_HOST_DEVICE Result operator()(std::int64_t body) const {
    const std::uint32_t isDue = body < count && steps[body] <= longest ? 1 : 0;
    marks[body] = isDue;
    return body < sourceCount ? Result{isDue, 0} : Result{0, isDue};
  }
};

/// Writes ActiveBodies::order, after an exclusive scan of the marks.
struct ListDue {
  const std::uint32_t* dueBefore;
  ActiveBodies active;
  std::int32_t* order;

  KINEMA_HOST_DEVICE void operator()(std::int64_t body) const {
    const std::uint32_t before = dueBefore[body];
    if (dueBefore[body + 1] != before) {
      order[active.slotOf(before)] = std::int32_t(body);
    } else if (body < active.sourceCount) {
      order[active.sources + body - before] = std::int32_t(body);
    }
  }
};

struct MarkActive {
  ActiveBodies active;
  std::uint32_t* marks;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const { marks[active.bodyAt(n)] = 1; }
};

/// Between an array of all the bodies and one of the active ones.
template <class Value>
struct GatherActive {
  ActiveBodies active;
  const Value* all;
  Value* own;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const { own[n] = all[active.bodyAt(n)]; }
};

template <class Value>
struct ScatterActive {
  ActiveBodies active;
  const Value* own;
  Value* all;

  KINEMA_HOST_DEVICE void operator()(std::int64_t n) const { all[active.bodyAt(n)] = own[n]; }
};

/// One item. A few bodies with mass cost no more to move together, and then they keep their momentum exactly.
struct ShareQuickestRate {
  std::int64_t sources;
  float* rates;

  KINEMA_HOST_DEVICE void operator()(std::int64_t) const {
    for (std::int64_t n = 1; n < sources; ++n) rates[0] = larger(rates[0], rates[n]);
    for (std::int64_t n = 1; n < sources; ++n) rates[n] = rates[0];
  }
};

/// Gives each active body its next step, in place of its rate. The result's rate is 1 over the shortest.
struct ChooseSteps {
  using Result = QuickestBody;

  ActiveBodies active;
  const float* steps;  ///< null if there are none yet
  double longest;
  double stepTimesRate;
  /// Leapfrog keeps the energy only while its step is constant, so a step doubles only with this much to
  /// spare.
  double marginToDouble;
  float* rates;

  KINEMA_HOST_DEVICE Result operator()(std::int64_t n) const {
    const std::int64_t body = active.bodyAt(n);
    const double allowed = stepTimesRate / rates[n];
    double step = longest;
    if (steps != nullptr)
      step = smaller(step, 2 * marginToDouble * steps[body] <= allowed ? 2.0 * steps[body] : steps[body]);
    while (step > allowed && step > 0x1p-120) step /= 2;
    rates[n] = float(step);
    return {step > allowed ? infinity<double> : 1 / step, body};
  }
};

}  // namespace kinema
