#pragma once

#include <optional>

#include "balance/grid_volumes.h"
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
};

/// A grid's boundary faces, in the order of their samples.
struct GridFaces {
  Buffer faces{};
  Sites sites{};
};

/// One sample's share of a source at a point.
struct PointShare {
  std::int64_t sample;
  double share;
};

enum class PatchKind { FromFlow, Wall, Opening };

/// What the user has said of where flow may cross the boundary.
struct OpeningRules {
  std::array<PatchKind, gridPatchCount> kinds{};
  double wallSpeed = 0;  ///< slower flow through a face does not make it an opening
};

/// A grid's control volumes on a device, and the sites that conditions are evaluated at.
class GridGeometry {
public:
  /// `grid` must outlive this.
  GridGeometry(Context& context, const Grid& grid, const GridPlacement& placement, double capacity = 1,
               const OpeningRules& openings = {});

  Context& context() const { return context_; }
  const Grid& grid() const { return grid_; }
  const MediumView& medium() const { return medium_; }
  const GridVolumes& volumes() const { return volumes_; }
  void setMedium(MediumView medium);

  /// Collective. Merges a reduction over the owned samples of all ranks.
  template <class Result>
  Result overRanks(const Result& own) const {
    return mergedOverParts(context_.ranks(), parts(), own);
  }

  Sites samples() const;
  /// `patches` has a bit for each patch to list, and then one for the faces of solids.
  GridFaces faces(unsigned patches) const;
  /// Collective. The shares in this window; nothing, on every rank, if the point is outside the fluid.
  std::optional<std::vector<PointShare>> sharesOf(const Vec3d& point) const;

  /// Collective. The integral of the capacity times a field, over the samples whose `links` are not 0.
  template <class Real>
  double totalOf(const Real* values, const Buffer& links) const;

  /// Between two samples a mean spacing apart, whose other widths are the mean too, for a diffusivity of 1.
  double evenConductance(int axis) const;

  /// For vectors over the window, of which `width` layers of halo are kept up to date.
  GhostExchange ghostExchange(int width) const;

private:
  int parts() const;

  Context& context_;
  const Grid& grid_;
  const double wallSpeed_;
  GridTables<double> tables_;
  MediumView medium_;
  GridVolumes volumes_{};
};

/// The lowest and highest coordinate along each world axis.
std::array<std::array<double, 2>, 3> boundsOf(const Grid& grid, const GridPlacement& placement);

/// How many of a window's faces are on the grid's six.
double outerFaceCount(const Grid& grid);

}  // namespace kinema
