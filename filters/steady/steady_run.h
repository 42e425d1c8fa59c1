#pragma once

#include "filters/fields/posed_conditions.h"
#include "filters/pipeline/grid_series.h"
#include "steady/steady_state.h"

namespace kinema {

/// A run that takes no steps: it solves for the input at the run's start time.
class SteadyRun final : public Run, Simulation {
public:
  /// Adds arrays to the input's grid in `output`, and returns how the solves went.
  using Solve = std::function<SolveReport(GridSeries& series, Frame& frame, const ShownGrid& output)>;

  SteadyRun(std::unique_ptr<GridSeries> series, Solve solve)
      : series_(std::move(series)), solve_(std::move(solve)) {}

  Simulation& simulation() override { return *this; }
  bool stepsDependOnDuration() const override { return false; }
  State writeFrame(Frame& frame) override;

private:
  // Its one state lasts for ever.
  State initialState() override { return {}; }
  double stepEnd(const State&) override { return infinity<double>; }
  State advance(const State& state, double) override { return state; }
  State partialStep(const State& state, double) override { return state; }

  const std::unique_ptr<GridSeries> series_;
  const Solve solve_;
};

/// Collective. Loads the medium at the run's start time, and returns a view of it.
template <class Real>
MediumView enterStart(Medium<Real>& medium, const GridSeries& series, const Grid& grid,
                      const BalanceSetup& setup) {
  InputInterval interval = series.mediumClock().intervalAfter(0);
  if (interval.weightAt(0) == 0) interval.second = interval.first;
  medium.enter(interval);
  return viewOf(medium, grid, setup, interval.weightAt(0));
}

/// Writes a field and its flux.
template <class Real>
void writeField(Context& context, const GridLayout& layout, const SteadyField& field, const std::string& name,
                const std::string& fluxName, const ShownGrid& output);

}  // namespace kinema
