#pragma once

#include <memory>
#include <optional>
#include <string>

#include "grid/interpolation.h"
#include "grid/medium.h"

namespace kinema {

enum class Scheme {
  MacCormack,
  SemiLagrangian,
  Conservative,
  /// Conservative's sweeps without the compression, which solve the equation of the first two. Users do not
  /// name it.
  Advective
};

inline bool usesSweeps(std::optional<Scheme> scheme) {
  return scheme == Scheme::Conservative || scheme == Scheme::Advective;
}

/// Tracing does not keep the amount in a layer or a plume that is a few samples wide, and can triple it.
inline Scheme schemeForPlumes(Scheme asked) {
  return usesSweeps(asked) ? asked : Scheme::Advective;
}

/// A Conservative sweep reads two samples each way, which the sweeps along the other axes must have moved.
inline constexpr int sweepsReach = 3;

/// In samples per step. Each interpolation blurs, so long steps are the accurate ones in tracing.
inline constexpr double preferredTracingCourant = 2;
/// Up to this, offsets stay precise, and a step stays cheap to trace.
inline constexpr double largestTracingCourant = 64;

/// How long a step may be in a flow. Infinite if nothing moves.
struct StepBounds {
  double preferred = infinity<double>;
  double longest = infinity<double>;
  double crossing = infinity<double>;  ///< about the least time in which a sample is crossed
};

/// Signed. A step that stops short of its whole length leads to a frame, and nothing continues from it.
struct AdvectionStep {
  double length;
  double whole;
  std::int64_t number;

  bool isWhole() const { return length == whole; }
};

/// Carries fields along a medium's flow, by one scheme.
template <class Real>
class Advector {
public:
  virtual ~Advector() = default;

  /// Call whenever the medium enters another interval. `direction` is -1 in a backward run.
  virtual StepBounds findStepBounds(double direction) = 0;
  /// Warns, through the medium's source, if the scheme does not suit the flow there.
  virtual void reviewFlow(double /*elapsed*/, double /*duration*/) const {}

  /// The stencil's radius for a step: how far away, at most, are the values that a sample
  /// depends on.
  virtual int reachOf(const AdvectionStep& step) const = 0;
  /// An advector for a slab of the grid, which inherits what findStepBounds found for the whole.
  virtual std::unique_ptr<Advector> forSlab(Context& context, const Grid& slab) const = 0;

  /// Prepares a step through this flow. Only a whole step's paths are cached.
  virtual void beginStep(const FrozenFlow& flow, const Buffer& links, const AdvectionStep& step) = 0;
  /// What flows in through a Zero Gradient face stays within `inflowRange`, even if the field does not.
  virtual Buffer carry(const Buffer& values, const FaceValues<Real>& faces,
                       const ValueBounds<Real>& inflowRange) = 0;
  /// For a scheme that brings in the values of inlets itself: a list of Inlet for the next `carry`. Returns
  /// false if the caller must admit them afterwards.
  virtual bool takeInlets(const Buffer& /*inlets*/) { return false; }
  virtual void endStep() = 0;

  /// "Hardware", or "Exact" and, if hardware was asked for, why it is not used.
  virtual std::string interpolation() const = 0;
};

/// The reach of the steps that are chosen for a scheme.
int usualReach(Scheme scheme);

/// Whether the scheme needs the medium's links on this grid even where nothing is solid.
bool needsLinks(Scheme scheme, const Grid& grid);

template <class Real>
std::unique_ptr<Advector<Real>> makeTracingAdvector(Context& context, const Grid& grid,
                                                    const Medium<Real>& medium, bool corrected,
                                                    bool wantsHardware);

template <class Real>
std::unique_ptr<Advector<Real>> makeConservativeAdvector(Context& context, const Grid& grid,
                                                         const Medium<Real>& medium, bool compresses,
                                                         bool wantsHardware);

template <class Real>
std::unique_ptr<Advector<Real>> makeMeshAdvector(Scheme scheme, Context& context, const Grid& grid,
                                                 const Medium<Real>& medium, bool wantsHardware);

template <class Real>
std::unique_ptr<Advector<Real>> makeAdvector(Scheme scheme, Context& context, const Grid& grid,
                                             const Medium<Real>& medium, bool wantsHardware) {
  if (grid.mesh) return makeMeshAdvector(scheme, context, grid, medium, wantsHardware);
  if (usesSweeps(scheme))
    return makeConservativeAdvector(context, grid, medium, scheme == Scheme::Conservative, wantsHardware);
  return makeTracingAdvector(context, grid, medium, scheme == Scheme::MacCormack, wantsHardware);
}

}  // namespace kinema
