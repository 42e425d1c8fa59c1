#pragma once

#include "diffusion/diffusion_passes.h"
#include "grid/windows/pass_executor.h"

namespace kinema {

/// Diffuses fields on one grid: by plain steps while they are stable, and else by second-order
/// Runge-Kutta-Legendre super-steps (Meyer, Balsara and Aslam 2014), whose s passes cover s²/4 plain steps.
template <class Real>
class Diffuser {
public:
  using Passes = DiffusionPasses<Real>;

  struct Job {
    double diffusivity = 0;  ///< the largest on the grid
    FaceValues<Real> faces{};
    /// The bounds that the field must stay within.
    double low = 0;
    double high = 0;
    typename Passes::Conductor conductor;
    double elapsed = 0;  ///< how long the field has already diffused, and so how smooth it is
    double duration = 0;
    bool userChoseStep = false;
    int repeats = 1;  ///< above 1 only if isPlain
  };

  Diffuser(Context& context, const Grid& grid, const PassExecutor& executor);

  /// Whether a step is stable as one plain step. If the user chose such a step, it is taken as it is.
  bool isPlain(double diffusivity, double step) const { return step / stableStep(diffusivity) <= 1 + 1e-6; }

  /// How many plain steps are worth taking in one job. More would hold a third array for no gain.
  int plainStepsAtOnce(bool hasResistivity) const {
    return executor_.movesData() ? executor_.bestReach() : passes_.stepsPerPass(hasResistivity);
  }

  /// About how many passes over the grid one step of this length takes.
  double passesFor(double diffusivity, double step) const;

  Buffer advance(Buffer values, const Job& job);

private:
  using Buffers = PassExecutor::Buffers;
  using Work = std::function<Buffers(Passes&, const typename Passes::Conductor&, Buffers)>;

  double stableStep(double diffusivity) const { return 1 / (diffusivity * stiffness_); }
  Buffers apply(int reach, Buffers inputs, const Job& job, const Work& work);
  Buffer plainSteps(Buffer values, const Job& job, double stableSteps, int count);
  Buffer superStep(const Buffer& values, const Job& job, double stableSteps);

  const PassExecutor& executor_;
  const double stiffness_;
  Passes passes_;
};

}  // namespace kinema
