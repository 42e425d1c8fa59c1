#pragma once

#include <any>
#include <cstdint>
#include <string>
#include <vector>

#include "core/buffer.h"

namespace kinema {

/// All that changes during a run. Copying one copies handles, not data.
struct State {
  double elapsed = 0;  ///< time since the start: never negative, in a backward run too
  std::int64_t steps = 0;
  double lastStep = 0;  ///< the length of the latest whole step
  std::vector<Buffer> buffers;
  std::any details{};  ///< whatever else a solver carries from step to step, in a struct of its own

  std::size_t bytes() const {
    std::size_t sum = 0;
    for (const Buffer& buffer : buffers) sum += buffer.bytes();
    return sum;
  }
};

template <class Details>
const Details& detailsOf(const State& state) {
  return std::any_cast<const Details&>(state.details);
}

/// A time this close to the end of a step, as a fraction of the step, counts as that end.
inline constexpr double stepSlack = 1e-7;

/// The most steps, or passes over the data, that one run may take.
inline constexpr double maxSteps = 1e7;

/// A problem that runs in time. Each result depends on its arguments alone, bit for bit, and a call that
/// throws changes nothing: that is what lets frames be asked for in any order and a run be resumed.
class Simulation {
public:
  virtual ~Simulation() = default;

  virtual State initialState() = 0;

  /// The elapsed time at which the whole step from `state` ends. May be infinite.
  virtual double stepEnd(const State& state) = 0;

  /// Takes the whole step from `state`, and may take more that end by `limit`. How steps are grouped into
  /// calls must not change the result.
  virtual State advance(const State& state, double limit) = 0;

  /// Steps to a time short of stepEnd(state), which counts as a step. Nothing continues from the result.
  virtual State partialStep(const State& state, double elapsed) = 0;
};

/// Throws Error if `count` is over maxSteps. `cause` explains why steps are as short as they are.
void checkStepCount(double count, const std::string& cause);

}  // namespace kinema
