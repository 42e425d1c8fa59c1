#pragma once

#include <array>
#include <memory>
#include <optional>

#include "filters/mesh/mesh_arrays.h"
#include "filters/pipeline/medium_series.h"
#include "mesh/cell_list.h"
#include "particles/output/point_ftle.h"
#include "vtkDataSet.h"

namespace kinema {

/// What the user has said of the boundary, by name.
struct BoundaryNames {
  std::vector<std::string> walls;
  std::vector<std::string> openings;
};

/// A grid or a mesh, as the particle filters see it. Everything that reads the input is collective.
class FlowInput {
public:
  virtual ~FlowInput() = default;

  virtual MediumSeries& series() const = 0;

  /// In the input's coordinates.
  const Bounds& bounds() const { return bounds_; }
  bool isInDegrees() const { return isInDegrees_; }
  /// Whether particles can move along a world axis.
  bool spans(int axis) const;
  /// The one world axis that they cannot move along; else -1.
  int flatAxis() const;
  const std::vector<std::string>& patchNames() const { return patchNames_; }
  /// Whether a patch's name says that it is a wall, and the flow was left to decide.
  virtual bool mayLeak(int /*patch*/) const { return false; }
  /// A patch, or else a side of the bounds. Throws an Error that names `property` if it is neither.
  BoundaryPart partNamed(const std::string& name, const char* property) const;

  /// Whether Auto must be Double. `seedsAreImplicit` if they have no precision of their own.
  virtual bool needsDouble(bool seedsAreImplicit) const = 0;
  /// If set, a seed's X is moved by whole turns to lie nearest to this.
  virtual std::optional<double> middleLongitude() const { return std::nullopt; }
  /// For the FTLE at any points.
  virtual SeedStar star() const = 0;

  /// On how many ranks particles are moved.
  virtual int parts() const = 0;
  virtual double bytesOn(const Device& device, bool usesDouble, const ParticleMethod& method) const = 0;
  /// This object must outlive the domain.
  virtual std::unique_ptr<ParticleDomain> open(Context& context, bool usesDouble,
                                               const ParticleMethod& method) = 0;

  /// Throws Error if the input lacks the array.
  virtual int componentsOf(const NamedArray& array) = 0;
  /// A dataset with arrays like the input's, the same on every rank, to look names up in.
  virtual vtkSmartPointer<vtkDataSet> arrays() = 0;
  /// How many values one component of a sampled array takes on the device.
  virtual double samples() const = 0;
  /// How many cells have a diffusivity of their own.
  virtual double layers() const { return samples(); }
  /// From a time step of the input, or of a series further upstream.
  virtual SampledArray upload(Context& context, bool usesDouble, const NamedArray& array, InputSeries& origin,
                              int step) = 0;
  /// One of SampledArrays, from the time step that a frame shows.
  SampledArray sampled(Context& context, bool usesDouble, const std::string& name, double elapsed) {
    return upload(context, usesDouble, {{name}, "SampledArrays"}, series().input(),
                  series().inputClock().stepShownAt(elapsed));
  }

protected:
  /// Calls `take(part, isWall)` for each name. Throws Error if one is unknown, or is in both lists.
  void forEachNamed(const BoundaryNames& names,
                    const std::function<void(const BoundaryPart&, bool)>& take) const;

  Bounds bounds_;
  bool isInDegrees_ = false;
  std::vector<std::string> patchNames_;
};

}  // namespace kinema
