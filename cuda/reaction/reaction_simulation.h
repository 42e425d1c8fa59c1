#pragma once

#include "reaction/reaction_solver.h"

namespace kinema {

/// A reaction that starts in Single, and goes on in Double from the state at which Single falls short. The
/// switch depends on the state alone, so frames do not depend on the order in which they are requested.
class ReactionSimulation final : public Simulation {
public:
  struct Options {
    /// If set, even to an empty string, the run is in Double from the start.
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

  /// What an output says of a state, beside its values.
  struct Report {
    Buffer links;  ///< empty if no sample is solid
    std::vector<FieldReport> fields;
    std::string unmatchedPlace;
    std::vector<Buffer> outputs;
    int outputNotFinite = -1;  ///< the first
  };
  Report reportOn(const State& state);

private:
  template <class Real>
  struct Solver {
    Solver(Context& context, ReactionProblem problem)
        : system(context, std::move(problem)), stepper(makeReactionSolver(system)) {}
    ReactionSystem<Real> system;
    std::unique_ptr<Simulation> stepper;
  };

  /// Creates the solver of this precision if need be, and frees the other.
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
