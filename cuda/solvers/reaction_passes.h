#pragma once

#include <memory>

#include "solvers/grid_tables.h"
#include "solvers/reaction_stencils.h"

namespace kinema {

/// One buffer for each field.
using Fields = std::vector<Buffer>;

/// The passes over the grid that steps are made of, each compiled when it is first needed. Below, f is the
/// model's rates. Solid samples, and those that a face holds, keep their values.
template <class Real>
class ReactionPasses {
public:
  /// Each vector of numbers has, for each field, the largest magnitude on the grid.
  struct Assessment {
    Fields rates;
    std::vector<double> sizes;
    std::vector<double> errors;
    /// How far the rate can move when every field is disturbed by its scale.
    std::vector<double> sensitivities;
    /// The fastest at which any field multiplies at any sample.
    double growthRate = 0;
  };

  /// How large a disturbance of each field is, and what share of it lies at the sample and at its neighbours.
  struct Disturbance {
    std::vector<double> scales;
    double own = 1;
    double neighbours = 1;
  };

  ReactionPasses(Context& context, const ReactionProblem& problem, const Medium<Real>& medium);

  /// Call after the medium has entered the interval.
  void enter(const InputInterval& interval);

  Fields initialValues();

  /// With y = start + w₄·last, the increment w₀·last + w₁·older + w₂·f(y) + w₃·startRates. If w₅ is not 0,
  /// `start` is added to it.
  Fields stage(double elapsed, const Fields& start, const Fields& last, const Fields& older,
               const Fields& startRates, const std::array<double, 6>& w);

  /// The errors are those of a second-order step of this length, from `start` to `values`.
  Assessment assess(double elapsed, const Fields& values, const Fields& start, const Fields& startRates,
                    double length, const Disturbance& disturbance);

  /// values + length·f(values), once from each of these elapsed times: one, or eulerStepsAPass().
  Fields euler(const std::vector<double>& elapsed, const Fields& values, double length);
  int eulerStepsAPass();

private:
  enum Kind { Initial, Stage, Assess, Euler, KindCount };

  struct Pass {
    std::unique_ptr<equations::Kernel<Real>> kernel;
    GridTables<Real> storage;
    std::vector<const Real*> tables{};
  };

  Pass& pass(Kind kind);
  equations::Program programOf(Kind kind, ReactionStencils& stencils) const;
  std::vector<double> uniformsAt(double elapsed, const std::array<double, 6>& weights) const;
  Fields run(Kind kind, const Fields& values, std::initializer_list<const Fields*> others,
             std::vector<double> uniforms, int steps = 1, std::vector<double>* maxima = nullptr);

  Context& context_;
  const ReactionProblem& problem_;
  const Medium<Real>& medium_;
  const int fieldCount_;
  InputInterval interval_;
  std::unique_ptr<Pass> passes_[2][KindCount];  ///< without solids, and with
};

}  // namespace kinema
