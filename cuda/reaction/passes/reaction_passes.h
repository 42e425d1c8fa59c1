#pragma once

#include <map>
#include <memory>

#include "reaction/passes/pass_formulas.h"
#include "reaction/reaction_conditions.h"

namespace kinema {

template <class Real>
class MeshDerivatives;
template <class Real>
class PassKernel;

/// One buffer for each field.
using Fields = std::vector<Buffer>;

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
    /// Whether a stiff step was longer than the time in which some disturbance grows.
    bool hidesGrowth = false;
  };

  /// How large a disturbance of each field is, and the factors by which it applies at the sample and at its
  /// neighbours.
  struct Disturbance {
    std::vector<double> scales;
    double own = 1;
    double neighbours = 1;
    double time = 0;
    /// Whether derivatives, and the losses that conditions bring, are left out of the rates.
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
    /// If not 0, the step is implicit in the reactions, and this is the time of its KineticsMatrix.
    double kineticsTime = 0;
  };

  /// While it lives, the rates include the noise of one step.
  class Noise {
  public:
    /// `number` counts the steps. The `length` is less than the whole step's for a frame within it.
    Noise(ReactionPasses& passes, double elapsed, const Fields& values, double length, double wholeStep,
          std::int64_t number);
    ~Noise() { passes_.draws_ = passes_.kicks_ = {}; }
    Noise(const Noise&) = delete;
    Noise& operator=(const Noise&) = delete;

    /// The most that it adds to each field's rate.
    const std::vector<double>& sizes() const { return sizes_; }
    /// The most that this would change, were its strength taken at another time and with other values.
    std::vector<double> changes(double elapsed, const Fields& values) const;

  private:
    explicit Noise(ReactionPasses& passes) : passes_(passes), sizes_(passes.fieldCount_) {}
    Fields kicksAt(double elapsed, const Fields& values, std::vector<double>& sizes) const;

    ReactionPasses& passes_;
    std::vector<double> sizes_;
  };

  ReactionPasses(Context& context, const ReactionProblem& problem, const Medium<Real>& medium,
                 ReactionConditions<Real>& conditions);
  ~ReactionPasses();

  /// Call after the medium has entered the interval.
  void enter(const InputInterval& interval);

  Fields initialValues();

  /// With y = start + w₄·last, the increment w₀·last + w₁·older + w₂·f(y) + w₃·startRates. If w₅ is not 0,
  /// `start` is added to it. With a `kineticsTime`, f is tamed: see KineticsMatrix.
  Fields stage(double elapsed, const Fields& start, const Fields& last, const Fields& older,
               const Fields& startRates, const std::array<double, 6>& w, double kineticsTime = 0);
  /// Solves with the KineticsMatrix at `values`.
  Fields relax(double elapsed, const Fields& values, const Fields& given, double kineticsTime);

  /// The errors are those of the step, which ended with `values`.
  Assessment assess(double elapsed, const Fields& values, const Step& step, const Disturbance& disturbance);
  /// Without a step. `errors` then holds the rates' magnitudes.
  Assessment assess(double elapsed, const Fields& values, const Disturbance& disturbance);

  /// values + length·f(values), once from each of these elapsed times: one, or eulerStepsPerPass().
  Fields euler(const std::vector<double>& elapsed, const Fields& values, double length);
  int eulerStepsPerPass();

  /// `kind` is FreeRates, or one of those after it.
  std::vector<Buffer> evaluate(PassKind kind, double elapsed, const Fields& values);

private:
  /// The sweeps that store the inner values, and then the last.
  struct Pass {
    std::vector<std::unique_ptr<PassKernel<Real>>> sweeps;
    int planeCount = 0;
  };

  Pass& pass(PassKind kind);
  std::vector<Buffer> planesOf(PassKind kind, double elapsed, const Fields& values,
                               std::initializer_list<const Fields*> others,
                               const std::vector<double>& uniforms);
  Buffer filledWith(double value);
  /// Collective. Gives every sample the mean or the total.
  Buffer summed(const Buffer& values, equations::Op op);
  Assessment assess(PassKind kind, double elapsed, const std::array<double, 6>& weights, const Fields& values,
                    const Step& step, const Disturbance& disturbance);
  std::vector<double> uniformsAt(double elapsed, const std::array<double, 6>& weights,
                                 double kineticsTime = 0) const;
  Fields run(PassKind kind, double elapsed, const Fields& values, std::initializer_list<const Fields*> others,
             std::vector<double> uniforms, int steps = 1, std::vector<double>* maxima = nullptr);

  Context& context_;
  const ReactionProblem& problem_;
  const Medium<Real>& medium_;
  ReactionConditions<Real>& conditions_;
  const int fieldCount_;
  InputInterval interval_;
  std::unique_ptr<MeshDerivatives<Real>> derivatives_;
  std::map<std::pair<PassKind, bool>, Pass> passes_;  ///< with solids and without
  /// While a Noise lives: one for each input, and one for each field.
  std::vector<Buffer> draws_;
  Fields kicks_;
  Buffer zeros_;
  std::optional<std::pair<Buffer, double>> fluidVolume_;  ///< with the links that it is for
};

}  // namespace kinema
