#pragma once

#include <array>
#include <memory>
#include <tuple>

#include "filters/mesh/cell_reader.h"
#include "filters/mesh/mesh_digest.h"
#include "mesh/mesh.h"
#include "mesh/mesh_halo.h"

namespace kinema {

class ControlVolumes;
class JoinedCells;

struct MeshOptions {
  bool isLongitudeLatitude = false;
  std::array<bool, 3> isPeriodic{};
  int haloWidth = 0;  ///< at least, in typical cells
};

/// An input's geometry, read once and shared by every filter that holds it. Everything that takes Ranks or a
/// Context is collective.
class PreparedMesh {
public:
  /// One that is still held and has this geometry, or else a new one.
  static std::shared_ptr<PreparedMesh> of(Ranks& ranks, const MeshBlocks& blocks, const MeshOptions& options);

  PreparedMesh(Ranks& ranks, const MeshBlocks& blocks, const MeshOptions& options, const MeshDigest& digest);

  const CellSurvey& survey() const { return survey_; }
  const MeshSize& size() const { return size_; }
  /// In the survey's coordinates. This rank's own points and cells come first, and then the halo's.
  const CellList& cells() const { return cells_; }
  std::int64_t ownPoints() const { return ownPoints_; }
  std::int64_t ownCells() const { return std::int64_t(sources_.bytes() / sizeof(std::int32_t)); }
  /// See ReadCells::sources.
  const std::int32_t* sources() const { return sources_.as<std::int32_t>(); }
  const Buffer& sourceList() const { return sources_; }
  /// Null on one rank.
  const std::shared_ptr<const MeshHalo>& halo() const { return halo_; }
  /// 0 along an axis that is not periodic.
  const Vec3d& periods() const { return periods_; }

  /// If so, each rank has read all the points and an even part of the cells.
  bool isWholeOnEveryRank() const { return isWholeOnEveryRank_; }

  ///@{
  /// For fields. Each is built once. `context` is on the CPU, and `blocks` are this mesh's at any time.
  const std::shared_ptr<const JoinedCells>& joinedCells(Context& context, const MeshBlocks& blocks);
  const std::shared_ptr<const ControlVolumes>& volumes(Context& context, const MeshBlocks& blocks,
                                                       bool onCells);
  ///@}

  /// What having the mesh on a device takes from now on.
  double bytesOn(const Device& device, bool usesDouble) const;
  template <class Real>
  std::shared_ptr<Mesh<Real>> on(Context& context);

  /// Throws Error unless `later`, from another time step, is the same mesh.
  void requireSame(const MeshBlocks& later, double time) const;

private:
  /// A mesh on a device, which lasts while a run uses it or it is the latest.
  struct Built {
    const Device* device;
    bool usesDouble;
    std::weak_ptr<void> mesh;
  };

  std::shared_ptr<void> findBuilt(const Device& device, bool usesDouble) const;

  const Ranks* ranks_;
  MeshOptions options_;
  MeshDigest digest_;
  MeshDigest patchDigest_;
  CellSurvey survey_;
  CellList cells_;
  Buffer sources_;
  std::int64_t ownPoints_ = 0;
  std::vector<PatchFacet> patches_;
  int patchCount_;
  bool hasBlocks_;
  bool isWholeOnEveryRank_ = false;
  Vec3d periods_{};
  std::shared_ptr<const MeshHalo> halo_;
  MeshSize size_;
  std::vector<Built> built_;
  std::shared_ptr<void> latest_;
  std::shared_ptr<const JoinedCells> joined_;
  std::array<std::shared_ptr<const ControlVolumes>, 2> volumes_;  ///< of the points, and of the cells
};

}  // namespace kinema
