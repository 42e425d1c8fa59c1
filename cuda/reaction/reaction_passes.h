#pragma once

#include <memory>

#include "grid/grid_tables.h"
#include "reaction/reaction_conditions.h"
#include "reaction/reaction_domain.h"

namespace kinema {

template <class Real>
class MeshDerivatives;
template <class Real>
class MeshPass;

/// One buffer for each field.
using Fields = std::vector<Buffer>;

/// A step's error is estimated as this times its difference from the trapezoidal rule.
inline constexpr double errorWeight = 0.8;

/// The passes over the grid or the mesh that steps are made of, each compiled when it is first needed. Below,
/// f is the model's rates. Solid samples, and those that a boundary condition pins, keep their values.
template <class Real>
class ReactionPasses {
public:
  /// Each vector of numbers has, for each field, the largest magnitude on the grid.
  struct Assessment {
    Fields rates;
    std::vector<double> sizes;
    std::vector<double> errors;
    /// How far the rate can move under the disturbance.
    std::vector<double> sensitivities;
    /// The fastest exponential growth rate of any field at any sample.
    double growthRate = 0;
  };

  /// How large a disturbance of each field is, and the factors by which it applies at the sample and at its
  /// neighbours.
  struct Disturbance {
    std::vector<double> scales;
    double own = 1;
    double neighbours = 1;
    double time = 0;
    /// On a mesh: whether derivatives, and the losses that conditions bring, are left out of the rates.
    bool isLocal = false;
  };

  /// A second-order step that has just been taken.
  struct Step {
    const Fields& start;
    const Fields& startRates;
    double length;
    /// A field's size counts what its rate would add in this time.
    double lookAhead = 0;
    /// Where a field's entry is not 0, its errors are divided by that entry plus `relativeTolerance` times
    /// the field's magnitude at the sample.
    std::vector<double> absoluteTolerances{};
    double relativeTolerance = 0;
    /// Errors are divided by 1 plus this times the stiffness at the sample.
    double implicitTime = 0;
  };

  ReactionPasses(Context& context, const ReactionProblem& problem, const Medium<Real>& medium,
                 ReactionConditions<Real>& conditions);
  ~ReactionPasses();

  /// Call after the medium has entered the interval.
  void enter(const InputInterval& interval);

  Fields initialValues();

  /// With y = start + w₄·last, the increment w₀·last + w₁·older + w₂·f(y) + w₃·startRates. If w₅ is not 0,
  /// `start` is added to it.
  Fields stage(double elapsed, const Fields& start, const Fields& last, const Fields& older,
               const Fields& startRates, const std::array<double, 6>& w);

  /// The errors are those of the step, which ended with `values`.
  Assessment assess(double elapsed, const Fields& values, const Step& step, const Disturbance& disturbance);
  /// Without a step. `errors` then holds the rates' magnitudes.
  Assessment assess(double elapsed, const Fields& values, const Disturbance& disturbance);

  /// values + length·f(values), once from each of these elapsed times: one, or eulerStepsPerPass().
  Fields euler(const std::vector<double>& elapsed, const Fields& values, double length);
  int eulerStepsPerPass();

  Fields freeRates(double elapsed, const Fields& values);
  Fields diffusivities(double elapsed, const Fields& values);

private:
  enum Kind {
    Initial,
    Stage,
    Assess,
    Euler,
    FreeRates,
    Diffusivities,
    AssessImplicit,
    AssessReactions,
    KindCount
  };

  struct Pass {
    std::unique_ptr<equations::Kernel<Real>> kernel;
    GridTables<Real> storage;
    std::vector<const Real*> tables{};
    std::unique_ptr<MeshPass<Real>> onMesh{};  ///< takes the place of the rest
  };

  struct Results {
    std::vector<equations::Id> stores;
    std::vector<equations::Id> maxima{};
  };

  Pass& pass(Kind kind);
  Results resultsOf(Kind kind, ReactionDomain& domain) const;
  Assessment assess(Kind kind, double elapsed, const std::array<double, 6>& weights, const Fields& values,
                    const Step& step, const Disturbance& disturbance);
  std::vector<double> uniformsAt(double elapsed, const std::array<double, 6>& weights) const;
  Fields run(Kind kind, double elapsed, const Fields& values, std::initializer_list<const Fields*> others,
             std::vector<double> uniforms, int steps = 1, std::vector<double>* maxima = nullptr);

  Context& context_;
  const ReactionProblem& problem_;
  const Medium<Real>& medium_;
  ReactionConditions<Real>& conditions_;
  const int fieldCount_;
  InputInterval interval_;
  std::unique_ptr<MeshDerivatives<Real>> derivatives_;
  std::unique_ptr<Pass> passes_[2][KindCount];  ///< without solids, and with
};

}  // namespace kinema
