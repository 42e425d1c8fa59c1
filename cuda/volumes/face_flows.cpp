#include "volumes/face_flows.h"

#include <numeric>

#include "volumes/least_squares.h"
#include "volumes/openings.h"

namespace kinema {
namespace {

/// Each function writes the flows of one sample, whose boundary faces are all taken as open.
struct FlowFinder {
  const ControlVolumes& volumes;
  const MeshVectors& velocity;
  double* throughLinks;
  double* throughFaces;

  const Vec3d& at(std::int64_t item) const { return velocityOf(volumes.cells(), velocity, item); }
  double& flowOf(const VolumeLink& link) const { return throughLinks[&link - &volumes.links().entry(0)]; }
  double& flowOf(const VolumeFace& face) const { return throughFaces[&face - &volumes.faces().entry(0)]; }
  const Vec3d& areaBack(const VolumeLink& link) const { return volumes.links().entry(link.twin).area; }

  void fromSamples(std::int64_t sample) const {
    const Vec3d& own = at(volumes.itemOf(sample));
    for (const VolumeLink& link : volumes.links()[sample])
      flowOf(link) =
          dot(evenAreaOf(volumes, link), own) -
          dot(evenAreaOf(volumes, volumes.links().entry(link.twin)), at(volumes.itemOf(link.other)));
    for (const VolumeFace& face : volumes.faces()[sample]) flowOf(face) = dot(face.area, own);
  }

  void fromVertices(std::int64_t sample, CellGeometry& cell) const {
    volumes.cells().list(volumes.itemOf(sample), cell);
    const auto meanOver = [&](const CellGeometry::Face& face) {
      Vec3d sum{};
      for (int n = 0; n < face.size; ++n) sum += at(cell.vertices[cell.cornerOf(face, n)]);
      return 1.0 / face.size * sum;
    };
    for (const VolumeLink& link : volumes.links()[sample])
      flowOf(link) = dot(link.area - areaBack(link), meanOver(cell.faces[link.face]));
    for (const VolumeFace& face : volumes.faces()[sample])
      flowOf(face) = dot(face.area, meanOver(cell.faces[volumes.cells().boundary()[face.outer].face]));
  }

  void fromCells(std::int64_t sample, CellGeometry& cell) const {
    const std::int32_t vertex = volumes.itemOf(sample);
    const auto links = volumes.links()[sample];
    for (const VolumeLink& link : links) flowOf(link) = 0;
    for (const std::int32_t index : volumes.cells().cellsAt(vertex)) {
      if (volumes.cells().volumeOf(index) == 0) continue;
      volumes.cells().measure(index, cell);
      cell.forEachDualPiece([&](int a, int b, const Vec3d& area, double) {
        const bool leaves = cell.vertices[a] == vertex;
        if (leaves == (cell.vertices[b] == vertex)) return;
        const std::int32_t other = volumes.sampleOf(cell.vertices[leaves ? b : a]);
        for (const VolumeLink& link : links) {
          if (link.other == other) flowOf(link) += (leaves ? 1 : -1) * dot(area, at(index));
        }
      });
    }
    for (const VolumeFace& face : volumes.faces()[sample])
      flowOf(face) = dot(face.area, at(volumes.cells().boundary()[face.outer].cell));
  }
};

/// From the place between two cells that their links' areas interpolate to, to the face's middle.
Vec3d skewOf(const ControlVolumes& volumes, const VolumeLink& link) {
  const VolumeLink& twin = volumes.links().entry(link.twin);
  const double own = lengthOf(link.area);
  const double other = lengthOf(twin.area);
  if (!(own + other > 0)) return {};
  return 1 / (own + other) * (own * link.toFace.as<double>() + other * twin.toFace.as<double>());
}

/// What each cell's side of a face adds to its flow, to make it exact for a linear velocity. Empty if every
/// face lies midway between its cells.
std::vector<double> skewFlowsOf(Context& context, const ControlVolumes& volumes,
                                const MeshVectors& velocity) {
  const Rows<VolumeLink>& links = volumes.links();
  const auto isSkewed = [&](const VolumeLink& link) {
    const double straight = std::max(1e-4 * lengthOf(volumes.offsetOf(link)), 2 * volumes.cells().rounding());
    return lengthOf((link.toFace + links.entry(link.twin).toFace).as<double>()) > straight;
  };
  const VolumeLink* first = &links.entry(0);
  if (!context.ranks().any(std::any_of(first, first + links.startOf(volumes.ownCount()), isSkewed)))
    return {};
  std::vector<double> added(links.entryCount() + volumes.faces().entryCount() + 1);
  const Buffer weights = gradientWeights(context, volumes, nullptr, false);
  forEachWith<char>(context, volumes.count(), [&](std::int64_t sample, char) {
    const auto at = [&](std::int64_t other) {
      return velocityOf(volumes.cells(), velocity, volumes.itemOf(other));
    };
    Vec3d slopes[3] = {};
    for (const VolumeLink& link : links[sample]) {
      for (int a = 0; a < 3; ++a)
        slopes[a] += (at(link.other) - at(sample))[a] * weights.as<Vec3d>()[&link - first];
    }
    const auto along = [&](const Vec3d& skew, const Vec3d& area) {
      return dot(area, {dot(slopes[0], skew), dot(slopes[1], skew), dot(slopes[2], skew)}) /
             volumes.unitVolume();
    };
    for (const VolumeLink& link : links[sample])
      added[&link - first] = along(skewOf(volumes, link), link.area) +
                             dot(link.area - evenAreaOf(volumes, link), at(sample)) / volumes.unitVolume();
    for (const VolumeFace& face : volumes.faces()[sample]) {
      const Vec3d toFace = volumes.cells().between(volumes.place(sample), face.middle);
      const Vec3d normal = unitVector(face.area);
      added[links.entryCount() + (&face - &volumes.faces().entry(0))] =
          along(toFace - dot(toFace, normal) * normal, face.area);
    }
  });
  return added;
}

// On uneven cells even a linear velocity does not balance without this correction, and one whose divergence
// has been removed balances only without it. So the share of it is taken that leaves the least divergence.
void correctSkew(Context& context, const ControlVolumes& volumes, const MeshVectors& velocity,
                 double* flows) {
  std::vector<double> added = skewFlowsOf(context, volumes, velocity);
  if (added.empty()) return;
  const std::int64_t linkCount = volumes.links().entryCount();
  const auto total = std::int64_t(added.size()) - 1;
  for (std::int64_t n = 0; n < total; ++n) {
    if (n >= linkCount) {
      if (flows[n] == 0) added[n] = 0;
    } else if (const std::uint32_t twin = volumes.links().entry(n).twin; n < twin) {
      added[twin] = -(added[n] -= added[twin]);
    }
  }
  double product = 0;
  double square = 0;
  for (std::int64_t sample = 0; sample < volumes.ownCount(); ++sample) {
    const auto netOf = [&](const double* each) {
      const auto sumOver = [&](const double* from, const auto& rows) {
        return std::accumulate(from + rows.startOf(sample), from + rows.startOf(sample + 1), 0.0);
      };
      return sumOver(each, volumes.links()) + sumOver(each + linkCount, volumes.faces());
    };
    const double change = netOf(added.data());
    product -= change * netOf(flows) / volumes.volume(sample);
    square += change * change / volumes.volume(sample);
  }
  product = context.ranks().sum(product);
  square = context.ranks().sum(square);
  // Any velocity but such a result asks for about all of it.
  const double share = product > 0 && std::isfinite(square) ? std::min(2 * product / square, 1.0) : 0;
  for (std::int64_t n = 0; n < total && share > 0; ++n) flows[n] += share * added[n];
}

}  // namespace

Buffer flowsThrough(Context& context, const ControlVolumes& volumes, const MeshVectors& velocity,
                    const Openings& openings) {
  const std::int64_t linkCount = volumes.links().entryCount();
  const std::int64_t total = linkCount + volumes.faces().entryCount();
  Buffer flows = cpuDevice().allocate<double>(std::max<std::int64_t>(total, 1));
  flows.as<double>()[0] = 0;
  const FlowFinder finder{volumes, velocity, flows.as<double>(), flows.as<double>() + linkCount};
  const double scale = 1 / volumes.unitVolume();
  forEachWith<CellGeometry>(context, volumes.count(), [&](std::int64_t sample, CellGeometry& cell) {
    const std::int32_t item = volumes.itemOf(sample);
    if (item < 0) return;
    const bool isGivenHere = velocity.onCells == volumes.onCells();
    if (isGivenHere) {
      finder.fromSamples(sample);
    } else if (volumes.onCells()) {
      finder.fromVertices(sample, cell);
    } else {
      finder.fromCells(sample, cell);
    }
    for (const VolumeFace& face : volumes.faces()[sample]) {
      const bool isOpen =
          isGivenHere ? openings.gateAt(face.outer, item).isOpen : openings.isOpenAnywhere(face.outer);
      finder.flowOf(face) = isOpen ? scale * finder.flowOf(face) : 0;
    }
  });
  // Own samples come first, so a ghost's incomplete links decide nothing.
  forEachWith<char>(context, linkCount, [&](std::int64_t n, char) {
    const std::uint32_t twin = volumes.links().entry(n).twin;
    if (n < twin) finder.throughLinks[twin] = -(finder.throughLinks[n] *= scale);
  });
  if (velocity.onCells && volumes.onCells()) correctSkew(context, volumes, velocity, flows.as<double>());
  return flows;
}

Buffer faceFlowsOf(Context& context, const ControlVolumes& volumes, const MeshVectors& velocity,
                   const OpeningRules& openings) {
  return flowsThrough(context, volumes, velocity, openingsOf(context, volumes, velocity, openings));
}

}  // namespace kinema
