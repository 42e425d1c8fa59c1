#include "balance/grid_geometry.h"

#include "balance/geometry_kernels.h"
#include "core/algorithms/counts.h"
#include "grid/windows/halo.h"

namespace kinema {
namespace {

/// Flow through a face that is slower than this fraction of the fastest anywhere is taken for noise.
constexpr double stillFraction = 1e-4;

double centreOf(const Axis& axis, int i) {
  return axis.whole().size > 1 ? axis.whole().centre(axis.whole().inside(axis.first + i)) : 0;
}

double distanceToFace(const Axis& axis, int i, int side) {
  const int face = i + side - 1;
  if (!axis.isPeriodic() && i == side * (axis.size - 1)) return axis.cellCentred ? axis.gap(face) / 2 : 0;
  return (side == 1 ? axis.fraction(face) : 1 - axis.fraction(face)) * axis.gap(face);
}

/// The positions of the whole axis's two ends.
std::array<double, 2> endsOf(const Axis& window) {
  const Axis& axis = window.whole();
  if (axis.stored() == 1) return {};
  return {axis.node(0), axis.node(axis.cellCentred ? axis.size : axis.stored() - 1)};
}

/// The samples of the whole axis on either side of a position, with their weights in linear interpolation.
std::vector<std::pair<int, double>> samplesAround(const Axis& axis, double position) {
  int low = 0;
  while (low + 1 < axis.size && axis.centre(low + 1) <= position) ++low;
  if (axis.size == 1) return {{0, 1}};
  if (axis.isPeriodic() && position < axis.centre(0)) {
    const double weight = (axis.centre(0) - position) / axis.gap(-1);
    return {{axis.size - 1, weight}, {0, 1 - weight}};
  }
  const double weight = std::clamp((position - axis.centre(low)) / axis.gap(low), 0.0, 1.0);
  return {{low, 1 - weight}, {axis.inside(low + 1), weight}};
}

}  // namespace

GridGeometry::GridGeometry(Context& context, const Grid& grid, const GridPlacement& placement,
                           double capacity, const OpeningRules& openings)
    : Geometry(context, grid, capacity), wallSpeed_(openings.wallSpeed) {
  volumes_.placement = placement;
  volumes_.unitVolume =
      placement.depth * grid.axes[0].unitLength * grid.axes[1].unitLength * grid.axes[2].unitLength;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = grid.axes[a];
    VolumeView::AxisGeometry& geometry = volumes_.axes[a];
    geometry.centre = tables_.add(axis, [&](int i) { return centreOf(axis, i); });
    geometry.width = tables_.add(axis, [&](int i) { return axis.volume(i); });
    geometry.gap = tables_.add(axis, [&](int i) { return axis.gap(i); });
    geometry.fraction = tables_.add(axis, [&](int i) { return axis.fraction(i); });
    geometry.area = tables_.add(axis, [&](int i) { return axis.area(i); });
    geometry.widthAcross =
        grid.startsWithLongitude && axis.isLatitude
            ? tables_.add(axis, [&](int i) { return axis.volume(i) * std::pow(axis.shrinkage(i), -2); })
            : geometry.width;
    const double scale = evenConductance(a);
    geometry.conductance = tables_.add(axis, [&](int i) { return scale * axis.area(i) / axis.gap(i); });
    geometry.stretch =
        tables_.add(axis, [&](int i) { return grid.startsWithLongitude ? 1 / axis.shrinkage(i) : 1; });
    for (int side = 0; side < 2; ++side) {
      geometry.slope[side] = tables_.add(axis, [&](int i) {
        const double other = distanceToFace(axis, i, 1 - side);
        return (2 * side - 1) * axis.anisotropy * other /
               ((other + distanceToFace(axis, i, side)) * axis.gap(i + side - 1) * axis.unitLength);
      });
      geometry.distance[side] = tables_.add(axis, [&](int i) { return distanceToFace(axis, i, side); });
    }
    geometry.unitLength = axis.unitLength;
    geometry.exists = axis.whole().size > 1;
    for (int side = 0; side < 2; ++side) {
      geometry.endsHere[side] = axis.faces[side] != Boundary::Cut;
      geometry.isAllWall[side] = openings.kinds[placement.patch[a][side]] == PatchKind::Wall;
      geometry.isAllOpening[side] = openings.kinds[placement.patch[a][side]] == PatchKind::Opening;
    }
  }
  GridGeometry::setMedium({});
}

void GridGeometry::setMedium(MediumView medium) {
  Geometry::setMedium(std::move(medium));
  const auto view = [&](const Buffer& values, double absent) {
    return RealArray{values.as<void>(), medium_.isDouble, absent};
  };
  volumes_.leastSpeed = std::max(wallSpeed_, stillFraction * medium_.fastestSpeed);
  volumes_.resistivityIsOnFaces = medium_.resistivity.isOnFaces();
  for (int a = 0; a < 3; ++a) {
    volumes_.velocity[a] = view(medium_.velocity[a], 0);
    volumes_.resistivity[a] = view(medium_.resistivity.planes[volumes_.resistivityIsOnFaces ? a : 0], 1);
  }
}

double GridGeometry::evenConductance(int axis) const {
  const Axis& along = grid_.axes[axis];
  return along.anisotropy * volumes_.unitVolume / (along.unitLength * along.unitLength);
}

double GridGeometry::samplesAcross() const {
  double longest = 1;
  for (const Axis& axis : grid_.axes) longest = std::max<double>(longest, axis.whole().size);
  return longest;
}

OuterFaces GridGeometry::faces(unsigned patches) const {
  if (patches == 0) return {};
  Device& device = context_.device();
  const int* size = volumes_.lattice.size;
  const std::int64_t items = std::int64_t(divideRoundingUp(size[0], ListFaces::stretch)) * size[1] * size[2];
  Counts counts(context_, items);
  ListFaces list{volumes_, patches, counts.data(), nullptr, nullptr, nullptr};
  forEachItem(context_, items, list, {2 * ListFaces::stretch});
  const std::int64_t count = counts.scan();

  OuterFaces found{device.allocate<OuterFace>(count),
                   {count, device.allocate<std::int64_t>(count), device.allocate<std::uint32_t>(count)}};
  list.faces = found.faces.as<OuterFace>();
  list.samples = found.sites.samples.as<std::int64_t>();
  list.places = found.sites.places.as<std::uint32_t>();
  forEachItem(context_, items, list, {2 * ListFaces::stretch});
  found.sites.coordinate = [this, faces = found.faces, count](int coordinate) {
    Buffer values = context_.device().allocate<double>(count);
    forEachItem(context_, count,
                FindCoordinates{volumes_, faces.as<OuterFace>(), coordinate % 3, coordinate >= 3,
                                values.as<double>()});
    return values;
  };
  return found;
}

std::optional<std::vector<PointShare>> GridGeometry::sharesOf(const Vec3d& point) const {
  // A window may hold a sample of a periodic axis twice.
  std::array<std::vector<std::pair<int, double>>, 3> inWindow;
  for (int a = 0; a < 3; ++a) {
    const Axis& axis = grid_.axes[a];
    const Vec3d step = volumes_.placement.step[a];
    double position =
        axis.whole().size > 1 ? dot(point - volumes_.placement.origin, step) / dot(step, step) : 0;
    if (a == 0 && grid_.startsWithLongitude) {
      const double turn = 360 / std::sqrt(dot(step, step));
      position -= turn * std::floor((position + 1e-3) / turn);
    }
    const auto [first, last] = endsOf(axis);
    const double slack = 1e-3 + (axis.whole().isPeriodic() && !axis.cellCentred ? axis.whole().seamGap : 0);
    if (!(position >= first - 1e-3 && position <= last + slack)) return std::nullopt;
    for (const auto& [sample, weight] : samplesAround(axis.whole(), position)) {
      for (int i = 0; i < axis.size; ++i) {
        if (weight > 0 && axis.whole().inside(axis.first + i) == sample) inWindow[a].emplace_back(i, weight);
      }
    }
  }

  std::vector<PointShare> shares;
  Total owned{};
  for (const auto& [k, z] : inWindow[2]) {
    for (const auto& [j, y] : inWindow[1]) {
      for (const auto& [i, x] : inWindow[0]) {
        const Sample s = volumes_.lattice.sample(i, j, k);
        if (medium_.links && readCount(context_, volumes_.links + s.index) == 0) continue;
        shares.push_back({s.index, x * y * z});
        if (volumes_.isOwned(s)) owned.value += x * y * z;
      }
    }
  }
  const double fluid = overRanks(owned).value;
  if (!(fluid > 1e-9)) return std::nullopt;
  for (PointShare& share : shares) share.share /= fluid;
  return shares;
}

GhostExchange GridGeometry::ghostExchange(int width) const {
  if (!grid_.halo) return {};
  const Ranks& ranks = context_.ranks();
  const Partition partition(grid_.halo->partition().whole(), ranks.size(), width);
  const IndexBox window = grid_.storedBox();
  const auto add = [&](std::vector<GhostExchange::Peer>& peers, int other, int from, int to,
                       IndexBox Partition::Overlap::*side) {
    if (from >= partition.parts()) return;
    GhostExchange::Peer peer{other};
    for (const Partition::Overlap& overlap : partition.overlaps(from, to)) {
      const IndexBox& box = overlap.*side;
      for (std::int64_t n = 0; n < box.count(); ++n)
        peer.rows.push_back(std::int32_t(window.indexOf(box.sampleAt(n))));
    }
    if (!peer.rows.empty()) peers.push_back(std::move(peer));
  };
  std::vector<GhostExchange::Peer> sent;
  std::vector<GhostExchange::Peer> received;
  for (int other = 0; other < ranks.size(); ++other) {
    add(sent, other, ranks.rank(), other, &Partition::Overlap::source);
    add(received, other, other, ranks.rank(), &Partition::Overlap::target);
  }
  return {context_.device(), partition.parts(), std::move(sent), std::move(received)};
}

Geometry::Extent GridGeometry::extent() const {
  const GridPlacement& placement = volumes_.placement;
  Extent bounds{};
  for (int w = 0; w < 3; ++w) {
    bounds[w].fill(placement.origin[w]);
    for (int a = 0; a < 3; ++a) {
      const auto [first, last] = endsOf(grid_.axes[a]);
      bounds[w][0] += std::min(first * placement.step[a][w], last * placement.step[a][w]);
      bounds[w][1] += std::max(first * placement.step[a][w], last * placement.step[a][w]);
    }
  }
  return bounds;
}

double outerFaceCount(const Grid& grid) {
  if (grid.mesh) return double(volumesOf(grid).faces().entryCount());
  double count = 0;
  for (const Axis& axis : grid.axes) {
    for (const Boundary face : axis.faces) {
      if (axis.size > 1 && face != Boundary::Periodic && face != Boundary::Cut)
        count += double(grid.count()) / axis.size;
    }
  }
  return count;
}

}  // namespace kinema
