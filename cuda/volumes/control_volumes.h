#pragma once

#include <memory>

#include "grid/grid.h"
#include "grid/mesh_samples.h"
#include "volumes/joined_cells.h"

namespace kinema {

/// The face between a sample and a neighbour, as the sample sees it.
struct VolumeLink {
  std::int32_t other;
  std::uint32_t twin;  ///< the neighbour's link back
  /// This sample's part of the face's outward area. With a velocity u at each end, the flow out is
  /// area·u − twin.area·u(other). It is split so that two cells need not lie in one plane.
  Vec3d area;
  Vec3<float> toFace;  ///< from the sample to the face's middle; on points, half of the edge
  std::int32_t face;   ///< on cells, its index in the cell's CellGeometry
};

/// A sample's part of a face on the boundary.
struct VolumeFace {
  std::int32_t sample;
  std::int32_t outer;  ///< in JoinedCells::boundary
  Vec3d area;          ///< points out
  Vec3d middle;        ///< of the whole face
  double share;        ///< the area that brings the sample its part of an even flux
};

/// A mesh as control volumes joined by faces, in host memory and in true lengths. A sample is a cell, or a
/// vertex with its part of the median dual. This rank's own come first, in Morton order. The rest are ghosts:
/// copies of other ranks' samples, whose links are whole for two layers at least. There is always one sample.
class ControlVolumes final : public MeshSamples {
public:
  /// Collective. `context` is on the CPU.
  ControlVolumes(Context& context, std::shared_ptr<const JoinedCells> cells, bool onCells);

  const JoinedCells& cells() const { return *cells_; }
  bool onCells() const { return onCells_; }
  std::int64_t count() const { return std::int64_t(items_.size()); }
  std::int64_t ownCount() const { return ownCount_; }

  /// The cell or the vertex that a sample is; -1 for the one ghost of a rank that has no cells.
  std::int32_t itemOf(std::int64_t sample) const { return items_[sample]; }
  /// Of a cell, or of a vertex. -1 for a cell that has collapsed, or a vertex of none but flat cells.
  std::int32_t sampleOf(std::int64_t item) const { return samples_[item]; }
  const Vec3d& place(std::int64_t sample) const { return places_[sample]; }
  /// In the input's coordinates.
  Vec3d point(std::int64_t sample) const { return cells_->metric().toInput(places_[sample]); }
  /// An order that does not depend on the ranks.
  bool comesBefore(std::int64_t one, std::int64_t other) const {
    return std::tie(places_[one].x, places_[one].y, places_[one].z) <
           std::tie(places_[other].x, places_[other].y, places_[other].z);
  }
  /// Always above 0.
  double volume(std::int64_t sample) const { return volumes_.as<double>()[sample]; }
  const Buffer& volumes() const { return volumes_; }
  /// About the mean, over all ranks.
  double unitVolume() const { return unitVolume_; }

  const Rows<VolumeLink>& links() const { return links_; }
  /// Whether the samples are the cells of a curved surface, or of lines.
  bool isFolded() const {
    return onCells_ && cells_->dimension() < 3 &&
           (cells_->dimension() < 2 || cells_->source().survey.flatAxis < 0);
  }
  /// Turns a vector of the neighbour's about the face between them, into the sample's own plane.
  Vec3d unfolded(const VolumeLink& link, const Vec3d& vector) const;
  /// From a sample to the neighbour at the end of one of its links, unfolded.
  Vec3d offsetOf(const VolumeLink& link) const {
    const auto back = links_.entry(link.twin).toFace.as<double>();
    return link.toFace.as<double>() - (isFolded() ? unfolded(link, back) : back);
  }
  const Rows<VolumeFace>& faces() const { return faces_; }

  /// Collective. Doubles in host memory. Values of the other association are averaged, leaving out NaN. Of
  /// points that were joined, the first counts.
  Buffer toSamples(Context& context, const MeshValues& given) const;

  /// For vectors of samples on this device.
  const GhostExchange& ghostsOn(Device& device) const;
  void refreshGhosts(Context& context, const Buffer& values) const override;
  std::string placeOf(std::int64_t sample) const override;
  double finestSpacing() const override { return finestSpacing_; }

private:
  struct Home {
    std::int32_t rank;
    std::int32_t sample;
  };

  void shareHomes(Ranks& ranks, std::vector<Home>& homes) const;
  void numberSamples(Context& context);
  void findGhosts(Ranks& ranks);
  void linkCells(Context& context);
  void linkVertices(Context& context);
  void listFaces(Context& context);

  const std::shared_ptr<const JoinedCells> cells_;
  const bool onCells_;
  std::int64_t ownCount_ = 0;
  std::vector<std::int32_t> items_;
  std::vector<std::int32_t> samples_;
  std::vector<Vec3d> places_;
  Buffer volumes_;
  double unitVolume_ = 1;
  double finestSpacing_ = 1;
  Rows<VolumeLink> links_;
  Rows<VolumeFace> faces_;
  int parts_ = 1;
  std::array<std::vector<GhostExchange::Peer>, 2> peers_;       ///< sent, and received
  mutable std::array<std::optional<GhostExchange>, 2> ghosts_;  ///< on the CPU, and on the card
};

/// The grid of one row that holds a mesh's samples. `anisotropy` is along X, Y and Z.
Grid gridOf(std::shared_ptr<const ControlVolumes> volumes,
            const std::array<double, 3>& anisotropy = {1, 1, 1});

/// For a grid that `gridOf` made.
inline const ControlVolumes& volumesOf(const Grid& grid) {
  return static_cast<const ControlVolumes&>(*grid.mesh);  // NOLINT(*-static-cast-downcast)
}

}  // namespace kinema
