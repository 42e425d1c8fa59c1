#pragma once

#include "core/context.h"
#include "diffusion/fused_diffusion.h"
#include "grid/conduction.h"
#include "grid/grid_tables.h"

namespace kinema {

class Geometry;
struct PassTerms;

/// Collective. No linear scheme is both consistent and monotone on every mesh, so a step may overshoot. This
/// holds `after` within the bounds, in place, and keeps its integral by taking back a share of the step's
/// changes.
template <class Real>
void keepWithinBounds(const Geometry& geometry, const Buffer& before, const Buffer& after, double low,
                      double high);

/// The rate at which sample i exchanges with its neighbour on one side, for a diffusivity of 1.
double exchangeRate(const Axis& axis, int i, int side);

/// The inverse of the longest plain step that makes no new extreme, for a diffusivity of 1.
double diffusionStiffness(const Grid& grid);

/// The passes that diffusion is made of, over one grid or mesh on one device. A mesh's always have terms. A
/// `rate` is a step's length in units of the longest stable plain step.
template <class Real>
class DiffusionPasses {
public:
  /// Either may be empty.
  struct Conductor {
    Buffer links;
    Conduction resistivity;
  };

  /// One input of a stage, and its weight.
  struct Term {
    const Buffer& values;
    double weight;
  };

  DiffusionPasses(Context& context, const Grid& grid, double stiffness);

  Buffer allocate() const { return context_.device().template allocate<Real>(count_); }

  /// How many plain steps one pass over memory takes.
  int stepsPerPass(bool hasResistivity) const { return hasResistivity ? 1 : fusion_.steps; }
  /// Leaves the halo of a window undefined.
  Buffer plainSteps(Buffer values, const Conductor& conductor, const FaceValues<Real>& faces, double rate,
                    int count);

  /// See Diffuse. `out` may be `older`.
  void stage(const Buffer& out, const Conductor& conductor, const FaceValues<Real>& faces, double rate,
             Term in, Term older, Term first, const PassTerms* terms = nullptr);

  Buffer plainStep(const Buffer& values, const Conductor& conductor, double rate, const PassTerms& terms);

  /// `start` plus `increment`, held between the bounds.
  void addIncrement(const Buffer& out, const Buffer& start, const Buffer& increment, double low, double high);

private:
  template <bool IsStage>
  void pass(const Buffer& out, const Conductor& conductor, const FaceValues<Real>& faces, double rate,
            Term in, Term older, Term first, const PassTerms* terms = nullptr);

  Context& context_;
  const Lattice lattice_;
  const std::int64_t count_;
  const double stiffness_;
  const Fusion fusion_;
  const IndexBox owned_;  ///< along the fusion's axes
  GridTables<Real> tables_;
  DiffusionWeights<Real> weights_{};
};

}  // namespace kinema
