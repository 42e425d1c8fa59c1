#pragma once

#include "math/diffusion_stencil.h"
#include "runtime/context.h"
#include "solvers/conduction.h"
#include "solvers/grid_tables.h"

namespace kinema {

/// The rate at which sample i exchanges with its neighbour on one side, for a diffusivity of 1.
double exchangeRate(const Axis& axis, int i, int side);

/// Diffuses fields on one grid: by plain steps while they are stable, and else by second-order
/// Runge-Kutta-Legendre super-steps (Meyer, Balsara and Aslam 2014), whose s passes cover s²/4 plain steps.
template <class Real>
class Diffuser {
public:
  struct Job {
    double diffusivity = 0;  ///< the largest on the grid
    FaceValues<Real> faces{};
    /// What the field cannot leave.
    double low = 0;
    double high = 0;
    Buffer links;
    Conduction resistivity;
    double elapsed = 0;  ///< how long the field has already diffused, and so how smooth it is
    double duration = 0;
    bool userChoseStep = false;
  };

  Diffuser(Context& context, const Grid& grid);

  /// The longest plain step that makes no new extreme.
  double stableStep(double diffusivity) const { return 1 / (diffusivity * stiffness_); }

  /// About how many passes over the grid one step of this length takes.
  double passesFor(double diffusivity, double step) const;

  Buffer advance(Buffer values, const Job& job);

private:
  /// One input of a stage, and its weight.
  struct Term {
    const Buffer& values;
    double weight;
  };

  Buffer plainStep(const Buffer& values, const Job& job, double stableSteps);
  Buffer superStep(const Buffer& values, const Job& job, double stableSteps);
  template <bool IsStage>
  void pass(const Buffer& out, const Job& job, const FaceValues<Real>& faces, double rate, Term in,
            Term older, Term first);
  Buffer allocate() const { return context_.device().template allocate<Real>(count_); }

  Context& context_;
  const Lattice lattice_;
  const std::int64_t count_;
  GridTables<Real> tables_;
  DiffusionWeights<Real> weights_{};
  double stiffness_ = 0;
};

}  // namespace kinema
