#pragma once

#include "reaction/reaction_solver.h"

namespace kinema {

/// A reaction that starts in Single, and goes on in Double from the state at which Single falls short. Which
/// state that is depends on the state alone, so frames still do not depend on their order.
class ReactionSimulation final : public Simulation {
public:
  struct Options {
    /// If there is one, which may be empty, the run is in Double from the start.
    std::optional<std::string> reasonForDouble;
    /// The least shortfall that is worth going on in Double for.
    SingleShortfall::Kind leastShortfall = SingleShortfall::Precaution;
  };
  /// Gives the problem with its inputs as floats or as doubles.
  using ProblemIn = std::function<ReactionProblem(bool usesDouble)>;

  ReactionSimulation(Context& context, ProblemIn problemIn, Options options);

  State initialState() override;
  double stepEnd(const State& state) override;
  State advance(const State& state, double limit) override;
  State partialStep(const State& state, double elapsed) override;

  /// Empty if no sample is solid then.
  Buffer linksAt(double elapsed);

private:
  template <class Real>
  struct Solver {
    Solver(Context& context, ReactionProblem problem)
        : system(context, std::move(problem)), stepper(makeReactionSolver(system)) {}
    ReactionSystem<Real> system;
    std::unique_ptr<Simulation> stepper;
  };

  /// Only one is held at a time.
  Simulation& solverIn(bool usesDouble);
  State widened(const State& state, const std::string& reason);
  /// Calls `use(solver, state)` in the precision that the step from `state` needs.
  template <class Use>
  auto withSolverFor(const State& state, const Use& use);

  Context& context_;
  const ProblemIn problemIn_;
  const Options options_;
  std::unique_ptr<Solver<float>> single_;
  std::unique_ptr<Solver<double>> double_;
};

}  // namespace kinema
