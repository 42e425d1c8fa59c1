#pragma once

#include "diffusion/diffusion_passes.h"
#include "diffusion/diffusion_terms.h"
#include "diffusion/implicit_step.h"
#include "grid/windows/pass_executor.h"

namespace kinema {

/// Diffuses fields on one grid or mesh: by plain steps while they are stable, and else by second-order
/// Runge-Kutta-Legendre super-steps (Meyer, Balsara and Aslam 2014), whose s passes cover s²/4 plain steps.
/// Steps that are longer still are implicit.
template <class Real>
class Diffuser {
public:
  using Passes = DiffusionPasses<Real>;

  struct Job {
    double diffusivity = 0;  ///< the largest on the grid, over any uniform capacity
    FaceValues<Real> faces{};
    /// The bounds that the field must stay within.
    double low = 0;
    double high = 0;
    typename Passes::Conductor conductor;
    double elapsed = 0;  ///< how long the field has already diffused, and so how smooth it is
    double duration = 0;
    bool userChoseStep = false;
    int repeats = 1;  ///< above 1 only if isPlain

    const TermSource* source = nullptr;  ///< needed by the two below
    /// Set if the field has terms: a bound on the rate at which they and diffusion change a sample.
    std::optional<double> stiffnessWithTerms;
    /// Set if steps may be implicit: the range of values that their errors are compared with.
    std::optional<double> rangeIfImplicit;
  };

  Diffuser(Context& context, const Grid& grid, const PassExecutor& executor);

  /// Whether a step is stable as one plain step. If the user chose such a step, it is taken as it is.
  bool isPlain(double diffusivity, double step) const { return step / stableStep(diffusivity) <= 1 + 1e-6; }

  /// How many plain steps are worth taking in one job. More would hold a third array for no gain.
  int plainStepsAtOnce(bool hasResistivity) const {
    return executor_.movesData() ? executor_.bestReach() : passes_.stepsPerPass(hasResistivity);
  }

  /// The inverse of the longest plain step, without terms.
  double stiffnessOf(double diffusivity) const { return diffusivity * stiffness_; }

  /// About how many passes over the grid a step of this many plain ones takes.
  static double passesFor(double stableSteps, bool mayBeImplicit);

  Buffer advance(Buffer values, const Job& job);

private:
  using Buffers = PassExecutor::Buffers;
  using Work = std::function<Buffers(Passes&, const typename Passes::Conductor&, Buffers)>;

  /// A part of a job, in multiples of the longest plain step.
  struct Piece {
    double stableStep;
    double begin;
    double length;

    double timeAt(double fraction) const { return (begin + fraction * length) * stableStep; }
  };

  double stableStep(double diffusivity) const { return 1 / (diffusivity * stiffness_); }
  Buffer take(const Buffer& values, const Job& job, const Piece& piece, double longestExplicit, double& leap);
  Buffers apply(int reach, Buffers inputs, const Job& job, const Work& work);
  Buffer plainSteps(Buffer values, const Job& job, double stableSteps, int count);
  Buffer plainStepWithTerms(const Buffer& values, const Job& job, const Piece& piece);
  Buffer superStep(const Buffer& values, const Job& job, const Piece& piece);

  const PassExecutor& executor_;
  const double stiffness_;
  Passes passes_;
  /// On a mesh, where most steps may be implicit: the latest system of each field.
  std::map<int, KeptSystem> systems_;
};

}  // namespace kinema
