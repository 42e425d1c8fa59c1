#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "core/context.h"
#include "time/simulation.h"

namespace kinema {

/// Gives a simulation's state at any time, from the nearest earlier state that it has kept.
class Timeline {
public:
  static constexpr std::size_t maxCheckpoints = 32;

  /// For a run that loads time steps as it goes.
  struct Feed {
    /// The end of the input's interval that follows an elapsed time.
    std::function<double(double)> endOfInterval;
    /// Loads what the interval that follows an elapsed time needs, while a SideThread steps up to it.
    std::function<void(double)> load;
  };

  Timeline(Context& context, Simulation& simulation) : context_(context), simulation_(simulation) {}

  /// Checkpoints are taken about `spacing` apart in elapsed time, and thinned evenly to fit the budget.
  void setCheckpoints(std::size_t budgetBytes, double spacing);

  /// Only what a call of stateAt needs is ever loaded.
  void setFeed(Feed feed) { feed_ = std::move(feed); }

  /// If this throws, the steps already taken are kept, and the same call continues from them.
  State stateAt(double elapsed);

  /// Does the work of stateAt for a time that is likely to be asked for next. Until the guess is settled it
  /// holds up to two more states, so that a wrong one costs no steps.
  void prepare(double elapsed);
  /// The time last prepared was asked for. Outside a SideThread, stateAt settles the guess by itself.
  void settleGuess() { beforePreparing_.reset(); }

  std::size_t checkpointBytes() const;

private:
  struct Checkpoint : State {
    std::size_t bytes;  ///< on the rank where it is largest, so that all ranks keep the same checkpoints
  };

  void rewindTo(double elapsed);
  State stepTo(double elapsed);
  bool stepToward(double elapsed);
  void keepCheckpoint(const State& state);
  void thinCheckpoints();

  Context& context_;
  Simulation& simulation_;
  std::optional<State> initial_;
  State current_;
  std::optional<State> beforePreparing_;
  std::optional<std::pair<double, State>> prepared_;
  Feed feed_;
  std::vector<Checkpoint> checkpoints_;  ///< in order of time
  std::size_t budgetBytes_ = 0;
  double spacing_ = 0;
};

}  // namespace kinema
