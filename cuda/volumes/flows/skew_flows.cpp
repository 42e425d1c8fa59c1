#include "volumes/flows/skew_flows.h"

#include <atomic>
#include <numeric>

#include "linear/vectors.h"
#include "volumes/flows/openings.h"
#include "volumes/least_squares.h"
#include "volumes/vertex_rows.h"
#include "volumes/zeroed_array.h"

namespace kinema {
namespace {

/// Collective. Whether every face lies midway between its cells, or every vertex amid links at right angles.
bool isEven(Context& context, const ControlVolumes& volumes) {
  const Rows<VolumeLink>& links = volumes.links();
  const auto isSkewed = [&](const VolumeLink& link) {
    const Vec3d offset = volumes.offsetOf(link);
    const Vec3d skew = volumes.onCells() ? (link.toFace + links.entry(link.twin).toFace).as<double>()
                                         : cross(offset, unitVector(link.area));
    return lengthOf(skew) > std::max(1e-4 * lengthOf(offset), 2 * volumes.cells().roundingAlong(skew));
  };
  std::atomic<bool> hasSkew = false;
  parallelForRanges(links.startOf(volumes.ownCount()), 16 * rowsPerTask,
                    [&](std::int64_t begin, std::int64_t end) {
                      if (!hasSkew && std::any_of(&links.entry(0) + begin, &links.entry(0) + end, isSkewed))
                        hasSkew = true;
                    });
  return !context.ranks().any(hasSkew);
}

struct VelocityGradient {
  Vec3d rows[3] = {};

  /// What it adds to the flow through an area that is this far away.
  double through(const Vec3d& area, const Vec3d& offset) const {
    return dot(area, {dot(rows[0], offset), dot(rows[1], offset), dot(rows[2], offset)});
  }
};

/// What each sample's side of a face adds to its flow, to make it exact for a linear velocity.
class SkewFlows {
public:
  ZeroedArray<double> added;

  SkewFlows(Context& context, const ControlVolumes& volumes, const MeshVectors& velocity)
      : added(volumes.links().entryCount() + volumes.faces().entryCount()),
        volumes_(volumes),
        cells_(volumes.cells()),
        velocity_(velocity) {
    parallelForRanges(volumes.count(), rowsPerTask, [&](std::int64_t begin, std::int64_t end) {
      context.poll();
      // A rank with no cells has one sample, which is no item.
      if (volumes.itemOf(begin) < 0) return;
      if (!volumes.onCells()) return addVertices(begin, end);
      CellGeometry cell;
      for (std::int64_t sample = begin; sample < end; ++sample) addCell(sample, cell);
    });
  }

private:
  const Vec3d& at(std::int64_t sample) const {
    return velocityOf(cells_, velocity_, volumes_.itemOf(sample));
  }
  double& flowOf(const VolumeLink& link) { return added[&link - &volumes_.links().entry(0)]; }
  double& flowOf(const VolumeFace& face) {
    return added[volumes_.links().entryCount() + (&face - &volumes_.faces().entry(0))];
  }

  /// A sample with few neighbours takes theirs too.
  VelocityGradient gradientAt(std::int64_t sample) const {
    GradientFit fit;
    VelocityGradient gradient;
    const auto add = [&](std::int32_t other, const Vec3d& offset) {
      if (other == sample || !(dot(offset, offset) > 0)) return;
      fit.add(offset, 1 / dot(offset, offset));
      for (int a = 0; a < 3; ++a)
        gradient.rows[a] += (at(other) - at(sample))[a] / dot(offset, offset) * offset;
    };
    const auto links = volumes_.links()[sample];
    for (const VolumeLink& link : links) {
      add(link.other, volumes_.offsetOf(link));
      if (int(links.size()) > cells_.dimension()) continue;
      for (const VolumeLink& next : volumes_.links()[link.other])
        add(next.other, volumes_.offsetOf(link) + volumes_.offsetOf(next));
    }
    const int rank = fit.factorDirections(cells_.dimension());
    for (Vec3d& row : gradient.rows) row = fit.solve(row, rank);
    return gradient;
  }

  /// Through a triangle, beyond what the velocity at `from` gives.
  static double throughTriangle(const VelocityGradient& gradient, const Vec3d& a, const Vec3d& b,
                                const Vec3d& c, const Vec3d& from) {
    return gradient.through(0.5 * cross(b - a, c - a), 1. / 3 * ((a - from) + (b - from) + (c - from)));
  }

  void addCell(std::int64_t sample, CellGeometry& cell) {
    const VelocityGradient gradient = gradientAt(sample);
    cells_.measure(volumes_.itemOf(sample), cell);
    const auto offMiddle = [&](const CellGeometry::Face& face) {
      double sum = 0;
      for (int n = 0; n < face.size && face.size > 3; ++n) {
        sum += throughTriangle(gradient, face.middle, cell.places[cell.cornerOf(face, n)],
                               cell.places[cell.cornerOf(face, n + 1)], face.middle);
      }
      return sum;
    };
    for (const VolumeLink& link : volumes_.links()[sample]) {
      // The links' own areas interpolate between the two centres.
      const VolumeLink& twin = volumes_.links().entry(link.twin);
      const double both = lengthOf(link.area) + lengthOf(twin.area);
      if (!(both > 0)) continue;
      const double share = lengthOf(link.area) / both;
      const Vec3d skew = share * link.toFace.as<double>() + (1 - share) * twin.toFace.as<double>();
      flowOf(link) = dot(link.area - evenAreaOf(volumes_, link), at(sample)) +
                     gradient.through(link.area, skew) + share * offMiddle(cell.faces[link.face]);
    }
    for (const VolumeFace& face : volumes_.faces()[sample]) {
      const Vec3d toFace = cells_.between(volumes_.place(sample), face.middle);
      const Vec3d normal = unitVector(face.area);
      flowOf(face) = gradient.through(face.area, toFace - dot(toFace, normal) * normal) +
                     offMiddle(cell.faces[cells_.boundary()[face.outer].face]);
    }
  }

  // The samples of a run share most of their cells, each of which is measured once.
  void addVertices(std::int64_t begin, std::int64_t end) {
    std::vector<VelocityGradient> gradients(end - begin);
    for (std::int64_t sample = begin; sample < end; ++sample) gradients[sample - begin] = gradientAt(sample);
    measureCellsAround(volumes_, begin, end, [&](std::int32_t, const CellGeometry& cell) {
      for (const CellGeometry::Face& face : cell.faces) {
        for (int n = 0; n < (face.size > 2 ? face.size : 1); ++n) {
          const int a = cell.cornerOf(face, n);
          const int b = cell.cornerOf(face, n + 1);
          const Vec3d middle = 0.5 * (cell.places[a] + cell.places[b]);
          const Vec3d toCentre = cell.centre - middle;
          const Vec3d toFace = face.middle - middle;
          const Vec3d area = isSolid() ? 0.5 * cross(toCentre, toFace) : cross(toCentre, cell.normal);
          const Vec3d offset = isSolid() ? 1. / 3 * (toCentre + toFace) : 0.5 * toCentre;
          const auto add = [&](int own, int other, double share) {
            const std::int32_t sample = volumes_.sampleOf(cell.vertices[own]);
            if (sample < begin || sample >= end) return;
            added[linkBetween(volumes_, sample, volumes_.sampleOf(cell.vertices[other]))] +=
                share * gradients[sample - begin].through(area, offset);
          };
          add(a, b, 0.5);
          add(b, a, -0.5);
        }
      }
    });
    CellGeometry cell;
    for (std::int64_t sample = begin; sample < end; ++sample)
      addBoundary(sample, gradients[sample - begin], cell);
  }

  void addBoundary(std::int64_t sample, const VelocityGradient& gradient, CellGeometry& cell) {
    for (const VolumeFace& part : volumes_.faces()[sample]) {
      cells_.measure(cells_.boundary()[part.outer].cell, cell);
      const CellGeometry::Face& face = cell.faces[cells_.boundary()[part.outer].face];
      const auto add = [&](int own, int other, double sign) {
        if (cell.vertices[own] != volumes_.itemOf(sample)) return;
        const Vec3d& place = cell.places[own];
        const Vec3d middle = 0.5 * (place + cell.places[other]);
        flowOf(part) += isSolid() ? sign * throughTriangle(gradient, place, middle, face.middle, place)
                                  : gradient.through(part.area, 0.5 * (middle - place));
      };
      for (int n = 0; n < (face.size > 2 ? face.size : 1); ++n) {
        add(cell.cornerOf(face, n), cell.cornerOf(face, n + 1), 1);
        add(cell.cornerOf(face, n + 1), cell.cornerOf(face, n), -1);
      }
    }
  }

  bool isSolid() const { return cells_.dimension() == 3; }

  const ControlVolumes& volumes_;
  const JoinedCells& cells_;
  const MeshVectors& velocity_;
};

}  // namespace

void correctSkew(Context& context, const ControlVolumes& volumes, const MeshVectors& velocity,
                 double* flows) {
  if (isEven(context, volumes) || (!volumes.onCells() && volumes.cells().dimension() == 1)) return;
  const ZeroedArray<double> added = SkewFlows(context, volumes, velocity).added;
  const std::int64_t linkCount = volumes.links().entryCount();
  const std::int64_t total = linkCount + volumes.faces().entryCount();
  const double scale = 1 / volumes.unitVolume();
  host::forEachItem(context, total, [&](std::int64_t n) {
    if (n >= linkCount) {
      added[n] = flows[n] == 0 ? 0 : scale * added[n];
    } else if (const std::uint32_t twin = volumes.links().entry(n).twin; n < twin) {
      added[twin] = -(added[n] = scale * (added[n] - added[twin]));
    }
  });
  const TwoSums own = host::reduceItems(volumes.ownCount(), [&](std::int64_t sample) {
    const auto netOf = [&](const double* each) {
      const auto sumOver = [&](const double* from, const auto& rows) {
        return std::accumulate(from + rows.startOf(sample), from + rows.startOf(sample + 1), 0.0);
      };
      return sumOver(each, volumes.links()) + sumOver(each + linkCount, volumes.faces());
    };
    const double change = netOf(added.data());
    return TwoSums{-change * netOf(flows) / volumes.volume(sample), change * change / volumes.volume(sample)};
  });
  const double product = context.ranks().sum(own.first);
  const double square = context.ranks().sum(own.second);
  // Any velocity but such a result asks for about all of it.
  const double share = product > 0 && std::isfinite(square) ? std::min(2 * product / square, 1.0) : 0;
  if (share > 0) host::forEachItem(context, total, [&](std::int64_t n) { flows[n] += share * added[n]; });
}

}  // namespace kinema
