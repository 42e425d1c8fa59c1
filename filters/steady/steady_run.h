#pragma once

#include "filters/fields/posed_conditions.h"
#include "steady/steady_state.h"

namespace kinema {

/// A run that takes no steps: it solves for the input at the run's start time.
class SteadyRun final : public Run, Simulation {
public:
  /// Adds arrays to the input's in `output`, and returns how the solves went.
  using Solve = std::function<SolveReport(FieldInput& input, Frame& frame, const ShownInput& output)>;

  SteadyRun(std::unique_ptr<FieldInput> input, Solve solve)
      : input_(std::move(input)), solve_(std::move(solve)) {}

  Simulation& simulation() override { return *this; }
  bool stepsDependOnDuration() const override { return false; }
  State writeFrame(Frame& frame) override;

private:
  // Its one state lasts for ever.
  State initialState() override { return {}; }
  double stepEnd(const State&) override { return infinity<double>; }
  State advance(const State& state, double) override { return state; }
  State partialStep(const State& state, double) override { return state; }

  const std::unique_ptr<FieldInput> input_;
  const Solve solve_;
};

/// The medium's time steps on either side of the run's start; the same one twice, if the start is at it.
InputInterval intervalOfStart(const MediumSeries& series);

/// Collective. Loads the medium at the run's start time, and returns a view of it.
template <class Real>
MediumView enterStart(Medium<Real>& medium, const MediumSeries& series, const Grid& grid,
                      const BalanceSetup& setup) {
  const InputInterval interval = intervalOfStart(series);
  medium.enter(interval);
  return viewOf(medium, grid, setup, interval.weightAt(0));
}

/// Writes a field and its flux.
void writeField(Context& context, bool usesDouble, const FieldSamples& samples, const SteadyField& field,
                const std::string& name, const std::string& fluxName, const ShownInput& output);

}  // namespace kinema
