#include "filters/mesh/prepared_mesh.h"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "core/algorithms/for_each_cpu.h"
#include "core/error.h"
#include "filters/arrays/points.h"
#include "filters/mesh/mesh_defaults.h"
#include "volumes/control_volumes.h"
#include "vtkPointSet.h"

namespace kinema {
namespace {

bool hasFloatPoints(const MeshBlock& block) {
  return vtkPointSet::SafeDownCast(block.data) != nullptr && !hasDoublePoints(block.data);
}

struct DigitsUsed {
  bool lastOfFloat = false;
  bool more = false;
  void merge(const DigitsUsed& other) {
    lastOfFloat = lastOfFloat || other.lastOfFloat;
    more = more || other.more;
  }
};

/// Collective. Redistribute DataSet, for one, gives floats back as doubles.
bool wereFloats(Ranks& ranks, const CellList& cells) {
  const DigitsUsed used = host::reduceItems(3 * cells.pointCount, [&](std::int64_t n) {
    const double value = cells.points.as<double>()[n];
    const auto rounded = float(value);
    std::uint32_t bits = 0;
    std::memcpy(&bits, &rounded, sizeof bits);
    return DigitsUsed{(bits & 1U) != 0, double(rounded) != value};
  });
  const bool usesMore = ranks.any(used.more);
  return ranks.any(used.lastOfFloat) && !usesMore;
}

struct LongestMove {
  double length;
  void merge(const LongestMove& other) { length = std::max(length, other.length); }
};

}  // namespace

std::shared_ptr<PreparedMesh> PreparedMesh::of(Ranks& ranks, const MeshBlocks& blocks,
                                               const MeshOptions& options) {
  if (options.isLongitudeLatitude) requireDegrees(ranks, blocks);
  static std::mutex mutex;
  static auto* known = new std::vector<std::weak_ptr<PreparedMesh>>;
  const MeshDigest digest = digestOf(blocks.domain);
  const MeshDigest patchDigest = digestOf(blocks.patches);
  std::shared_ptr<PreparedMesh> found;
  std::size_t place = 0;
  {
    const std::lock_guard lock(mutex);
    known->erase(
        std::remove_if(known->begin(), known->end(), [](const auto& mesh) { return mesh.expired(); }),
        known->end());
    for (const std::weak_ptr<PreparedMesh>& held : *known) {
      const std::shared_ptr<PreparedMesh> mesh = held.lock();
      if (!mesh || mesh->ranks_ != &ranks) continue;
      const MeshOptions& had = mesh->options_;
      ++place;
      if (mesh->digest_ == digest && mesh->patchDigest_ == patchDigest &&
          had.isLongitudeLatitude == options.isLongitudeLatitude && had.isPeriodic == options.isPeriodic &&
          (ranks.isAlone() || had.haloWidth >= options.haloWidth)) {
        found = mesh;
        break;
      }
    }
  }
  // An empty piece matches those of other meshes, so the ranks must also have found the same one.
  const bool areApart = ranks.largest(double(place)) != ranks.smallest(double(place));
  if (!ranks.any(!found) && !areApart) return found;
  found = std::make_shared<PreparedMesh>(ranks, blocks, options, digest);
  found->patchDigest_ = patchDigest;
  const std::lock_guard lock(mutex);
  known->insert(known->begin(), found);
  return found;
}

PreparedMesh::PreparedMesh(Ranks& ranks, const MeshBlocks& blocks, const MeshOptions& options,
                           const MeshDigest& digest)
    : ranks_(&ranks),
      options_(options),
      digest_(digest),
      patchCount_(int(blocks.patchNames.size())),
      hasBlocks_(ranks.any(blocks.domain.size() > 1)) {
  const std::vector<MeshDigest> digests = ranks.gather(digest);
  isWholeOnEveryRank_ = std::count(digests.begin(), digests.end(), digest) == ranks.size();
  CellChoice choice{blocks.dimension, 0, 1, options.isLongitudeLatitude};
  if (isWholeOnEveryRank_) choice = {choice.dimension, ranks.rank(), ranks.size(), choice.closesSeam};
  ReadCells read = readCells(blocks.domain, choice);
  cells_ = std::move(read.cells);
  sources_ = read.sources;
  ownPoints_ = cells_.pointCount;
  if (!ranks.any(cells_.cellCount > 0))
    throw Error("Every cell of the mesh is a ghost, or is blanked. Remove the array vtkGhostType.");
  patches_ = isWholeOnEveryRank_ ? readPatches(blocks) : joinLists(ranks, readPatches(blocks));
  survey_ = surveyCells(ranks, cells_, patches_, options.isLongitudeLatitude,
                        ranks.any(std::any_of(blocks.domain.begin(), blocks.domain.end(), hasFloatPoints)) ||
                            wereFloats(ranks, cells_));
  for (int a = 0; a < 3; ++a)
    periods_[a] = options.isPeriodic[a] && a != survey_.flatAxis ? survey_.bounds.extent()[a] : 0;
  if (!ranks.isAlone())
    halo_ = std::make_shared<MeshHalo>(ranks, survey_, periods_, options.haloWidth, cells_);
  size_ = sizeOf(cells_);
}

// An abort may leave only some ranks with a result, so all are asked.
const std::shared_ptr<const JoinedCells>& PreparedMesh::joinedCells(Context& context,
                                                                    const MeshBlocks& blocks) {
  if (!context.ranks().any(!joined_)) return joined_;
  volumes_ = {};
  std::int64_t loosePoints = countLoosePoints(blocks.domain, cells_);
  if (!isWholeOnEveryRank_) loosePoints = std::int64_t(context.ranks().sum(double(loosePoints)));
  joined_ = std::make_shared<JoinedCells>(
      context, MeshSource{survey_, cells_, ownPoints_, ownCells(), patches_, patchCount_, periods_, halo_,
                          hasBlocks_, loosePoints});
  return joined_;
}

const std::shared_ptr<const ControlVolumes>& PreparedMesh::volumes(Context& context, const MeshBlocks& blocks,
                                                                   bool onCells) {
  const std::shared_ptr<const JoinedCells>& joined = joinedCells(context, blocks);
  std::shared_ptr<const ControlVolumes>& volumes = volumes_[onCells ? 1 : 0];
  if (context.ranks().any(!volumes)) volumes = std::make_shared<ControlVolumes>(context, joined, onCells);
  return volumes;
}

std::shared_ptr<void> PreparedMesh::findBuilt(const Device& device, bool usesDouble) const {
  for (const Built& built : built_) {
    if (built.device == &device && built.usesDouble == usesDouble && !built.mesh.expired())
      return built.mesh.lock();
  }
  return nullptr;
}

double PreparedMesh::bytesOn(const Device& device, bool usesDouble) const {
  return findBuilt(device, usesDouble) ? size_.keptBytes(usesDouble) : size_.peakBytes(usesDouble);
}

template <class Real>
std::shared_ptr<Mesh<Real>> PreparedMesh::on(Context& context) {
  constexpr bool usesDouble = std::is_same_v<Real, double>;
  latest_ = findBuilt(context.device(), usesDouble);
  if (!latest_) {
    built_.erase(
        std::remove_if(built_.begin(), built_.end(), [](const Built& built) { return built.mesh.expired(); }),
        built_.end());
    latest_ = std::make_shared<Mesh<Real>>(context, survey_, cells_, patches_, ownCells());
    built_.push_back({&context.device(), usesDouble, latest_});
  }
  return std::static_pointer_cast<Mesh<Real>>(latest_);
}

template std::shared_ptr<Mesh<float>> PreparedMesh::on(Context&);
template std::shared_ptr<Mesh<double>> PreparedMesh::on(Context&);

void PreparedMesh::requireSame(const MeshBlocks& later, double time) const {
  const char* remedy =
      " Kinema needs a mesh that stays the same. Apply Resample To Image with fixed bounds first, or Force "
      "Time to "
      "follow one time step.";
  const MeshDigest digest = digestOf(later.domain);
  if (digest.cells != digest_.cells)
    throw Error("The mesh changes at time ", time, ": its cells are not those that it had at the start.",
                remedy);
  if (digest.points == digest_.points) return;
  // Files that are written as text round their points anew.
  const Buffer points = readPoints(later.domain);
  const LongestMove longest = host::reduceItems(ownPoints_, [&](std::int64_t n) {
    const double move =
        largestMagnitude(survey_.chart.toMesh(points.as<Vec3d>()[n]) - cells_.points.as<Vec3d>()[n]);
    return LongestMove{std::isnan(move) ? 0 : move};
  });
  if (longest.length > 1e-3 * survey_.typicalSize)
    throw Error("The mesh moves: at time ", time, " its points are not where they were at the start.",
                remedy);
}

}  // namespace kinema
