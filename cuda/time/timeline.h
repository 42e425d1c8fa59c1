#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "core/context.h"
#include "time/simulation.h"

namespace kinema {

/// Gives a simulation's state at any time, from the nearest earlier state that it has kept.
class Timeline {
public:
  static constexpr std::size_t maxCheckpoints = 32;

  Timeline(Context& context, Simulation& simulation) : context_(context), simulation_(simulation) {}

  /// Checkpoints are taken about `spacing` apart in elapsed time, and thinned evenly to fit the budget.
  void setCheckpoints(std::size_t budgetBytes, double spacing);

  /// If this throws, the steps already taken are kept, and the same call continues from them.
  State stateAt(double elapsed);

  std::size_t checkpointBytes() const;

private:
  struct Checkpoint : State {
    std::size_t bytes;  ///< on the rank where it is largest, so that all ranks keep the same checkpoints
  };

  void rewindTo(double elapsed);
  void keepCheckpoint(const State& state);
  void thinCheckpoints();

  Context& context_;
  Simulation& simulation_;
  std::optional<State> initial_;
  State current_;
  std::vector<Checkpoint> checkpoints_;  ///< in order of time
  std::size_t budgetBytes_ = 0;
  double spacing_ = 0;
};

}  // namespace kinema
