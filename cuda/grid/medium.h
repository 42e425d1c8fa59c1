#pragma once

#include <array>
#include <functional>
#include <string>

#include "core/context.h"
#include "grid/conduction.h"
#include "grid/grid.h"
#include "grid/links.h"
#include "grid/mesh_samples.h"
#include "time/input_clock.h"

namespace kinema {

struct MeshTracing;

/// One buffer for each axis, in mean spacings per unit of time. A flat grid has none for axis 1. On a mesh
/// they are along the axes of its metric, in true lengths.
using Velocity = std::array<Buffer, 3>;

/// The velocity at one time: `weight` of the way from one time step's to the next's.
struct FrozenFlow {
  Velocity from;
  Velocity to;
  double weight = 0;
};

/// Takes no memory if the two time steps are the same.
template <class Real>
Velocity blended(Context& context, const Grid& grid, const FrozenFlow& flow);

/// The most bytes for each sample that a medium spends on solids: the links, and the masks that they are
/// found from.
inline constexpr double solidBytes = sizeof(Links) + 4;

/// What one time step of the input says about a grid. Each part may be absent.
struct MediumStep {
  Velocity velocity;       ///< NaN marks a solid
  Buffer solids;           ///< one byte for each sample, not 0 where it is solid
  Conduction diffusivity;  ///< a factor on each field's own diffusivity
  /// Arrays that the user's equations read.
  std::vector<Buffer> maps{};
  /// On a mesh: the flows through its faces (see volumes/face_flows.h), and the diffusivity as it was given.
  Buffer flows{};
  MeshValues givenDiffusivity{};
};

/// What marks a solid in an evolved array, beside NaN.
struct FillValues {
  bool areLarge = false;  ///< smallestFillValue or more in magnitude
  std::vector<double> typed{};
};

/// A reason to distrust a result, of which each run reports the first.
enum class FlowFault { Divergence, Blocked };

struct MediumSource {
  std::function<MediumStep(int step)> load;
  /// For messages.
  std::string velocityName;
  std::string diffusivityName;
  std::vector<std::string> mapNames{};
  /// If set, receives each fault found in the interval that begins at `elapsed`.
  std::function<void(FlowFault, double elapsed, const std::string& warning)> warn{};
  /// If set, is called when a time step is loaded whose velocity is not 0 everywhere.
  std::function<void()> noteMotion{};
  /// If not empty, the error for when no sample is fluid.
  std::string whenAllIsSolid{};
  /// On a mesh with a velocity, for the schemes that trace paths.
  std::shared_ptr<const MeshTracing> tracing{};
};

/// The range of an array's usable values, and what else it holds.
struct ValueRange {
  double low = 0;
  double high = 0;
  bool hasMissing = false;
  bool hasInfinite = false;
};

/// What fields or particles move through, over one interval between time steps: the velocity, the solids
/// and the diffusivity. It holds two time steps at most. A sample that is solid in either is solid.
template <class Real>
class Medium {
public:
  /// With `alwaysLinked`, there are links even without solids.
  Medium(Context& context, const Grid& grid, MediumSource source, bool alwaysLinked);

  /// Makes solid, for the whole run, the samples whose value is NaN or a fill value. Returns the range of the
  /// rest.
  ValueRange addSolids(Buffer values, const FillValues& fills);
  Buffer withNanFor(double fillValue, const Buffer& values) const;

  /// Loads and checks the interval's time steps. Returns whether anything changed.
  bool enter(const InputInterval& interval);

  const MediumSource& source() const { return source_; }
  bool hasSolids() const { return hasSolids_; }
  /// Empty if nothing is solid, unless `alwaysLinked`.
  const Buffer& links() const { return links_; }

  /// At the interval's two ends; only one if they are the same.
  std::vector<Velocity> velocities() const;
  FrozenFlow flowAt(double weight) const { return {ends_[0].data.velocity, ends_[1].data.velocity, weight}; }
  Velocity velocityAt(double weight) const { return blended<Real>(context_, grid_, flowAt(weight)); }
  Buffer flowsAt(double weight) const;
  /// The interval that was last entered, and its time step at the beginning (0) or the end (1).
  const InputInterval& interval() const { return interval_; }
  const MediumStep& stepAt(int end) const { return ends_[end].data; }
  /// The largest magnitude of a component, at either end.
  double fastest(int axis) const { return std::max(ends_[0].fastest[axis], ends_[1].fastest[axis]); }

  /// At the interval's beginning (0) or end (1).
  const std::vector<Buffer>& maps(int end) const { return ends_[end].data.maps; }

  /// Map n, interpolated between the two.
  Buffer mapAt(int n, double weight) const;

  bool hasDiffusivity() const { return bool(ends_[0].data.diffusivity); }
  /// 1 without a diffusivity array.
  double largestDiffusivity() const { return largestDiffusivity_; }
  /// largestDiffusivity() divided by each sample's diffusivity; empty without a diffusivity array.
  Conduction resistivityAt(double weight);

  ValueRange rangeOf(const Buffer& values, double fillFrom, bool fluidOnly) const;

  /// Throws an Error that names the first fluid sample that is not finite, or, if asked, negative.
  [[noreturn]] void refuse(const Buffer& values, const std::string& subject, bool negativeToo) const;
  /// Throws Error if an array that is only read has a fill value at a fluid sample.
  void refuseFillValues(const Buffer& values, const std::string& name, const FillValues& fills) const;

private:
  struct Loaded {
    int step = -1;
    MediumStep data;
    bool velocityHasMissing = false;
    bool velocityHasInfinite = false;
    std::array<double, 3> fastest{};
  };

  Loaded load(int step, const Loaded& other) const;
  Buffer noSolids() const;
  void findLinks();
  void check(const Loaded& loaded);

  Context& context_;
  const Grid& grid_;
  const Lattice lattice_;
  const MediumSource source_;
  const bool alwaysLinked_;
  Buffer fixedSolids_;
  std::array<Loaded, 2> ends_;
  InputInterval interval_;
  bool isReady_ = false;
  bool hasSolids_ = false;
  Buffer links_;
  double largestDiffusivity_ = 1;
  Conduction steadyResistivity_;
};

}  // namespace kinema
