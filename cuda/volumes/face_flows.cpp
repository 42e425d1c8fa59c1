#include "volumes/face_flows.h"

#include "volumes/flows/openings.h"
#include "volumes/flows/skew_flows.h"
#include "volumes/vertex_rows.h"

namespace kinema {
namespace {

/// Each function writes the flows of one sample or a run of them. Boundary faces are all taken as open.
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

  void fromCells(std::int64_t begin, std::int64_t end) const {
    std::fill(throughLinks + volumes.links().startOf(begin), throughLinks + volumes.links().startOf(end), 0);
    measureCellsAround(volumes, begin, end, [&](std::int32_t index, const CellGeometry& cell) {
      cell.forEachDualPiece([&](int a, int b, const Vec3d& area, double) {
        const std::int32_t from = volumes.sampleOf(cell.vertices[a]);
        const std::int32_t to = volumes.sampleOf(cell.vertices[b]);
        const double flow = dot(area, at(index));
        if (from >= begin && from < end) throughLinks[linkBetween(volumes, from, to)] += flow;
        if (to >= begin && to < end) throughLinks[linkBetween(volumes, to, from)] -= flow;
      });
    });
    for (std::int64_t sample = begin; sample < end; ++sample) {
      for (const VolumeFace& face : volumes.faces()[sample])
        flowOf(face) = dot(face.area, at(volumes.cells().boundary()[face.outer].cell));
    }
  }
};

}  // namespace

Buffer flowsThrough(Context& context, const ControlVolumes& volumes, const MeshVectors& velocity,
                    const Openings& openings) {
  const std::int64_t linkCount = volumes.links().entryCount();
  const std::int64_t total = linkCount + volumes.faces().entryCount();
  Buffer flows = cpuDevice().allocate<double>(std::max<std::int64_t>(total, 1));
  flows.as<double>()[0] = 0;
  const FlowFinder finder{volumes, velocity, flows.as<double>(), flows.as<double>() + linkCount};
  const double scale = 1 / volumes.unitVolume();
  if (velocity.onCells && !volumes.onCells()) {
    parallelForRanges(volumes.count(), rowsPerTask, [&](std::int64_t begin, std::int64_t end) {
      context.poll();
      finder.fromCells(begin, end);
    });
  }
  forEachWith<CellGeometry>(context, volumes.count(), [&](std::int64_t sample, CellGeometry& cell) {
    const std::int32_t item = volumes.itemOf(sample);
    if (item < 0) return;
    const bool isGivenHere = velocity.onCells == volumes.onCells();
    if (isGivenHere) {
      finder.fromSamples(sample);
    } else if (volumes.onCells()) {
      finder.fromVertices(sample, cell);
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
  if (velocity.onCells == volumes.onCells()) correctSkew(context, volumes, velocity, flows.as<double>());
  return flows;
}

Buffer faceFlowsOf(Context& context, const ControlVolumes& volumes, const MeshVectors& velocity,
                   const OpeningRules& openings) {
  return flowsThrough(context, volumes, velocity, openingsOf(context, volumes, velocity, openings));
}

}  // namespace kinema
