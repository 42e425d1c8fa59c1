// A grid or a mesh, as the runs of fields see it. Everything that reads the input, or takes a Context, is
// collective.
#pragma once

#include <memory>

#include "advection/advector.h"
#include "balance/balance_setup.h"
#include "core/counter_random.h"
#include "filters/grid/evolved_arrays.h"
#include "filters/grid/grid_medium.h"
#include "filters/pipeline/medium_series.h"
#include "grid/fill_values.h"

namespace kinema {

/// A frame's output on this rank, once the input has been passed on to it.
struct ShownInput {
  std::vector<vtkDataSet*> blocks;
  vtkDataSet* wholeGrid = nullptr;  ///< as ShownGrid::whole
};

/// An input's points, or its cells, as the samples of a run. The FieldInput must outlive it.
class FieldSamples {
public:
  virtual ~FieldSamples() = default;

  virtual bool onCells() const = 0;
  virtual const Grid& grid() const = 0;
  virtual GridPlacement placement() const { return {}; }
  /// As GridLayout::toGrid.
  virtual std::array<std::array<double, 3>, 3> toGrid() const { return {}; }

  /// The user's six values, from XMin to ZMax, on the faces of `grid()`.
  virtual FaceValues<double> toEngineFaces(const std::array<double, 6>&) const { return {}; }
  /// Whether it has Fixed Value faces that only conditions can hold.
  virtual bool needsTerms() const { return false; }
  /// As BalanceSetup::addField, for the Fixed Value faces and the user's six values.
  virtual int addField(BalanceSetup& setup, int field, const std::string& name,
                       const std::array<double, 6>& values) const = 0;
  /// The scheme that takes the place of the one asked for, once `setup` has all its fields.
  virtual Scheme schemeFor(Scheme asked, const BalanceSetup&) const { return asked; }
  /// Makes `grid()` what the engine runs on: this rank's part, whose Fixed Value faces are closed if
  /// `addField` has taken them.
  virtual void settle(bool /*facesAreTaken*/, int /*haloWidth*/) {}

  /// These samples must outlive the result.
  virtual MediumSource mediumSource(Context& context, bool usesDouble) const = 0;
  /// One buffer for each component of one of FieldInput::arrays, of either association.
  virtual std::vector<Buffer> upload(Context& context, bool usesDouble, const FoundArray& found) const = 0;
  /// The same for an array of these samples' own association, whose device copy may be at hand.
  virtual std::vector<Buffer> uploadEvolved(Context& context, bool usesDouble,
                                            const FoundArray& found) const {
    return upload(context, usesDouble, found);
  }
  virtual Buffer uploadCoordinate(Context& context, bool usesDouble, int worldAxis) const = 0;
  /// Numbers from `uniformAt`, which do not depend on the ranks.
  virtual Buffer uploadRandom(Context& context, bool usesDouble, std::uint64_t stream, int bits) const = 0;
  /// With a float's bits, a number never rounds up to 1, and is the same in either precision.
  static constexpr int floatBits = 24;
  static constexpr int allBits = 52;

  /// Replaces the input's array with one made of `planes`. For an array of one component, returns its values
  /// at the samples, on the host.
  virtual Buffer write(Context& context, bool usesDouble, const EvolvedArray& array, const Buffer* planes,
                       const ShownInput& output) const = 0;
  /// Writes `vtkValidPointMask`, unless `links` is empty.
  virtual void writeValidMask(Context& context, const Buffer& links, const ShownInput& output) const = 0;

protected:
  static double uniformAt(std::uint64_t stream, std::uint64_t key, int bits) {
    const auto scale = double(std::int64_t(1) << bits);
    return double(std::int64_t(CounterRandom(stream, key).uniform() * scale)) / scale;
  }
};

/// The input at a run's start and, once it is opened, over time.
class FieldInput {
public:
  virtual ~FieldInput() = default;

  virtual bool isMesh() const { return false; }

  /// Where names are looked up. It has the same arrays on every rank.
  virtual vtkDataSet* arrays() const = 0;
  /// Whether a default should pass over one of those.
  virtual bool isNoField(const vtkDataArray*) const { return false; }
  /// Those that a medium is made from. Throws Error if one is missing or has the wrong form.
  virtual std::vector<FoundArray> arraysOf(const MediumSelection& selection) const = 0;
  /// The reader's patches.
  virtual std::vector<std::string> patchNames() const { return {}; }
  /// Throws Error if a grid is sheared. `process` names what needs right angles.
  virtual void requireRightAngles(const char* /*process*/) const {}

  /// What `dx` stands for.
  virtual double spacing(const GridOptions& options) = 0;
  /// A twentieth of the longest side, and at least one spacing.
  virtual double visibleLength(const GridOptions& options) = 0;
  /// The mean of an array's positive values that are not fill values; 1 if it has none.
  virtual double typicalValueOf(const FoundArray& found, const GridOptions& options) = 0;

  /// Call before any of the methods below.
  virtual void open(const MediumSelection& selection, const GridOptions& options,
                    const RunSettings& settings) = 0;
  virtual MediumSeries& series() const = 0;
  /// As vtkKinemaGridFilter::ReviewInput.
  virtual void review(const std::vector<FoundArray>& evolved, bool masksLargeValues) = 0;
  /// Along X, Y and Z, in the input's coordinates.
  virtual std::array<std::array<double, 2>, 3> bounds() const = 0;
  virtual std::shared_ptr<FieldSamples> samples(bool onCells) = 0;
  /// What a scheme needs on a device, beside what the engine states for the samples.
  virtual double bytesOn(const Device&, bool /*usesDouble*/, const std::optional<Scheme>&) const { return 0; }

  /// Frees the input at the start, once nothing more is to be looked up in it or uploaded from it.
  virtual void forgetStart() = 0;
  /// Makes the frame's first output a shallow copy of this rank's piece, at the time step that it shows.
  virtual ShownInput passInput(Frame& frame, double elapsed) = 0;

protected:
  struct TypicalValue {
    double sum = 0;
    double count = 0;

    void add(double value) {
      if (!(value > 0 && value < smallestFillValue)) return;
      sum += value;
      ++count;
    }
    double over(Ranks& ranks) const {
      const double all = ranks.sum(count);
      return all > 0 ? ranks.sum(sum) / all : 1;
    }
  };
};

}  // namespace kinema
