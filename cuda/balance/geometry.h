#pragma once

#include <optional>

#include "balance/volume_view.h"
#include "conditions/sites.h"
#include "grid/grid_tables.h"
#include "grid/medium.h"
#include "linear/ghost_exchange.h"

namespace kinema {

/// A medium at one moment, in either precision.
struct MediumView {
  bool isDouble = false;
  Buffer links{};
  Velocity velocity{};
  double fastestSpeed = 0;  ///< in the world's units
  Conduction resistivity{};
  double largestDiffusivity = 1;
  Buffer capacity{};
  /// The arrays that Conditions reads, at the earlier and the later time step.
  std::array<std::vector<Buffer>, 2> maps{};
  double weight = 0;  ///< of the later one
  /// On a mesh: see MediumStep. The second is empty until a medium has been entered.
  Buffer flows{};
  std::vector<MeshValues> givenDiffusivities{};
};

/// The boundary's faces, in the order of their samples.
struct OuterFaces {
  Buffer faces{};
  Sites sites{};
  /// A mesh's cell has a value found straight across from its centre, but a flux at the face's middle. The
  /// centre's own value counts toward the field's bounds, since it may pass those of all the faces. Elsewhere
  /// these two have no coordinates.
  Sites ofFluxes{};
  Sites ofCentres{};
};

/// One sample's share of a source at a point.
struct PointShare {
  std::int64_t sample;
  double share;
};

/// The control volumes of a grid or a mesh on a device, and the sites that conditions are evaluated at.
class Geometry {
public:
  /// The lowest and highest coordinate along each world axis.
  using Extent = std::array<std::array<double, 2>, 3>;

  virtual ~Geometry() = default;

  Context& context() const { return context_; }
  const Grid& grid() const { return grid_; }
  const MediumView& medium() const { return medium_; }
  const VolumeView& volumes() const { return volumes_; }
  virtual void setMedium(MediumView medium);

  /// Collective. Merges a reduction over the owned samples of all ranks.
  template <class Result>
  Result overRanks(const Result& own) const {
    return mergedOverParts(context_.ranks(), parts(), own);
  }

  Sites samples() const;
  /// `patches` has a bit for each of XMin to ZMax to list, and then one for the faces of solids. More may be
  /// listed.
  virtual OuterFaces faces(unsigned patches) const = 0;
  /// How many patches the boundary's fluxes are summed over, beside the rest.
  virtual int patchCount() const = 0;
  /// Collective. The shares on this rank; nothing, on every rank, if the point is outside the fluid.
  virtual std::optional<std::vector<PointShare>> sharesOf(const Vec3d& point) const = 0;
  virtual Extent extent() const = 0;
  /// About how many samples lie along the longest way across.
  virtual double samplesAcross() const = 0;

  /// Collective. The integral of the capacity times a field, over the samples whose `links` are not 0.
  template <class Real>
  double totalOf(const Real* values, const Buffer& links) const;
  /// The same without the capacity.
  template <class Real>
  double integralOf(const Real* values, const Buffer& links) const;

protected:
  /// `grid` must outlive this.
  Geometry(Context& context, const Grid& grid, double capacity);

  int parts() const;
  template <class Real>
  double integrate(const VolumeView& volumes, const Real* values, const Buffer& links) const;

  Context& context_;
  const Grid& grid_;
  GridTables<double> tables_;
  MediumView medium_;
  VolumeView volumes_{};
};

}  // namespace kinema
