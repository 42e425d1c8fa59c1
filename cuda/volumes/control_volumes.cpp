#include "volumes/control_volumes.h"

#include "core/algorithms/for_each_cpu.h"
#include "core/error.h"
#include "core/rank_lists.h"
#include "core/transfers.h"
#include "spatial/morton_order.h"
#include "volumes/vertex_rows.h"

namespace kinema {
namespace {

constexpr std::int32_t nobody = std::numeric_limits<std::int32_t>::max();
/// A flat cell needs some volume to hold a value. It gets this share of its largest neighbour's.
constexpr double flatShare = 1e-3;

}  // namespace

ControlVolumes::ControlVolumes(Context& context, std::shared_ptr<const JoinedCells> cells, bool onCells)
    : cells_(std::move(cells)), onCells_(onCells), parts_(context.ranks().size()) {
  if (onCells && cells_->mismatchedFaces() > 0) {
    throw Error("At ", cells_->mismatchedFaces(),
                " faces, cells share their points but split the face between them ",
                "in different ways, so a field on cells could not cross. Apply Cell Data To Point Data "
                "first, and in Steady State set Association to Points.");
  }
  Ranks& ranks = context.ranks();
  numberSamples(context);
  findGhosts(ranks);
  volumes_ = uploadEach<double>(cpuDevice(), count(), [](std::int64_t) { return 0.0; });
  onCells ? linkCells(context) : linkVertices(context);
  refreshGhosts(context, volumes_);
  listFaces(context);

  struct Sizes {
    double volume = 0;
    double finest = infinity<double>;
    void merge(const Sizes& other) { volume += other.volume, finest = std::min(finest, other.finest); }
  };
  const Sizes own = host::reduceItems(ownCount_, [&](std::int64_t sample) {
    Sizes sizes{volume(sample)};
    for (const VolumeLink& link : links_[sample]) {
      if (const double gap = largestMagnitude(link.toFace); gap > 0)
        sizes.finest = std::min(sizes.finest, 2 * gap);
    }
    return sizes;
  });
  // A power of two does not depend on the order of the sum.
  unitVolume_ = std::exp2(std::rint(std::log2(ranks.sum(own.volume) / ranks.sum(double(ownCount_)))));
  finestSpacing_ = std::min(ranks.smallest(own.finest), cells_->spacing());
}

// Each rank tells the others what it knows of the items of its own cells, and the least answer counts.
void ControlVolumes::shareHomes(Ranks& ranks, std::vector<Home>& homes) const {
  const MeshSource& source = cells_->source();
  if (ranks.isAlone()) return;
  const auto itemAt = [&](std::int64_t n) { return onCells_ ? std::int32_t(n) : cells_->vertexOf(n); };
  const std::int64_t own = onCells_ ? source.ownCells : source.ownPoints;
  const Buffer all = source.halo->extended(
      uploadEach<Home>(cpuDevice(), own,
                       [&](std::int64_t n) {
                         return itemAt(n) >= 0 ? homes[itemAt(n)] : Home{nobody, nobody};
                       }),
      sizeof(Home), onCells_);
  for (std::int64_t n = own; n < (onCells_ ? source.cells.cellCount : source.cells.pointCount); ++n) {
    const Home theirs = all.as<Home>()[n];
    Home& home = homes[itemAt(n)];
    if (std::pair(theirs.rank, theirs.sample) < std::pair(home.rank, home.sample)) home = theirs;
  }
}

// A vertex belongs to the first rank that has a cell of its own there.
void ControlVolumes::numberSamples(Context& context) {
  const MeshSource& source = cells_->source();
  const std::int64_t itemCount = onCells_ ? cells_->cellCount() : cells_->vertexCount();
  const int rank = context.ranks().rank();
  std::vector<Home> homes(itemCount, {nobody, nobody});
  for (std::int32_t item = 0; item < itemCount; ++item) {
    if (onCells_ ? item < source.ownCells : cells_->pointOf(item) < source.ownPoints) homes[item].rank = rank;
  }
  shareHomes(context.ranks(), homes);

  const auto isSample = [&](std::int32_t item) {
    if (onCells_) return cells_->across(item).size() > 0;
    const auto around = cells_->cellsAt(item);
    return std::any_of(around.begin(), around.end(),
                       [&](std::int32_t cell) { return cells_->volumeOf(cell) > 0; });
  };
  const auto placeOfItem = [&](std::int32_t item) {
    return onCells_ ? cells_->centreOf(item) : cells_->placeOfPoint(cells_->pointOf(item));
  };
  std::vector<std::int32_t> ghosts;
  for (std::int32_t item = 0; item < itemCount; ++item) {
    if (isSample(item)) (homes[item].rank == rank ? items_ : ghosts).push_back(item);
  }
  ownCount_ = std::int64_t(items_.size());
  if (ownCount_ > 0) {
    const Buffer boxes = uploadEach<BoundingBox>(cpuDevice(), ownCount_, [&](std::int64_t n) {
      const auto place = (1 / cells_->spacing() * placeOfItem(items_[n])).as<float>();
      return BoundingBox{place, place};
    });
    const Buffer order = sortByMortonKeys(context, boxes.as<BoundingBox>(), ownCount_).order;
    const std::vector<std::int32_t> unsorted = items_;
    for (std::int64_t n = 0; n < ownCount_; ++n) items_[n] = unsorted[order.as<std::int32_t>()[n]];
  }
  items_.insert(items_.end(), ghosts.begin(), ghosts.end());
  samples_.assign(itemCount, -1);
  places_.reserve(items_.size());
  for (const std::int32_t item : items_) {
    samples_[item] = std::int32_t(places_.size());
    places_.push_back(placeOfItem(item));
  }
  if (items_.size() >= Axis::longest)
    throw Error("The mesh has over ", Axis::longest,
                " samples on one rank. Run on more ranks, or Clip the mesh.");
}

// A vertex at the halo's edge is learnt of from a rank that is not its owner, so homes are shared twice.
void ControlVolumes::findGhosts(Ranks& ranks) {
  if (ranks.isAlone()) return;
  std::vector<Home> homes(samples_.size(), {nobody, nobody});
  for (std::int32_t sample = 0; sample < ownCount_; ++sample) homes[items_[sample]] = {ranks.rank(), sample};
  shareHomes(ranks, homes);
  if (!onCells_) shareHomes(ranks, homes);

  const std::vector<Vec3d> firsts = ranks.gather(ownCount_ > 0 ? places_.front() : Vec3d{});
  const auto anyOwner = int(ranks.smallest(ownCount_ > 0 ? ranks.rank() : ranks.size()));
  if (items_.empty()) {
    items_.push_back(-1);
    places_.push_back(firsts[anyOwner]);
  }
  std::vector<int> owners;
  std::vector<std::int32_t> wanted;
  for (int rank = 0; rank < ranks.size(); ++rank) peers_[1].push_back({rank});
  for (auto sample = std::int32_t(ownCount_); sample < count(); ++sample) {
    const bool isKnown = items_[sample] >= 0 && homes[items_[sample]].rank != nobody;
    const Home home = isKnown ? homes[items_[sample]] : Home{anyOwner, 0};
    owners.push_back(home.rank);
    wanted.push_back(home.sample);
    peers_[1][home.rank].rows.push_back(sample);
  }
  const AllToAll requests(ranks, owners);
  wanted = requests.carry(wanted.data());
  for (int rank = 0; rank < ranks.size(); ++rank) {
    peers_[0].push_back({rank,
                         {wanted.begin() + requests.arrivalStarts()[rank],
                          wanted.begin() + requests.arrivalStarts()[rank + 1]}});
  }
}

void ControlVolumes::linkCells(Context& context) {
  links_ = collectRows<VolumeLink, CellGeometry>(
      context, count(), [&](std::int64_t sample, std::vector<VolumeLink>& row, CellGeometry& geometry) {
        const std::int32_t cell = items_[sample];
        if (cell < 0) return;
        cells_->measure(cell, geometry);
        const bool isFlat = cells_->volumeOf(cell) == 0;
        double largest = 0;
        for (std::int32_t n = 0; n < std::int32_t(geometry.faces.size()); ++n) {
          const CellGeometry::Face& face = geometry.faces[n];
          cells_->forEachSideAcross({cell, n}, [&](const JoinedCells::Side& side) {
            if (side.cell == cell) return;
            if (isFlat) largest = std::max(largest, cells_->volumeOf(side.cell));
            row.push_back({samples_[side.cell], std::uint32_t(side.face), isFlat ? Vec3d{} : face.area,
                           (face.middle - geometry.centre).as<float>(), n});
          });
        }
        volumes_.as<double>()[sample] =
            !isFlat ? geometry.volume
                    : flatShare * (largest > 0 ? largest : std::pow(cells_->spacing(), cells_->dimension()));
      });
  // Until now, a twin is the neighbour's face. The velocity at a face is interpolated between the two
  // centres.
  const ZeroedArray<float> depths(links_.entryCount());
  forEachWith<char>(context, count(), [&](std::int64_t sample, char) {
    for (std::uint32_t n = links_.startOf(sample); n < links_.startOf(sample + 1); ++n) {
      VolumeLink& link = links_.entry(n);
      std::uint32_t twin = links_.startOf(link.other);
      while (links_.entry(twin).other != sample || links_.entry(twin).face != std::int32_t(link.twin)) ++twin;
      link.twin = twin;
      depths[n] = float(std::abs(dot(unitVector(link.area), link.toFace.as<double>())));
    }
  });
  forEachWith<char>(context, count(), [&](std::int64_t sample, char) {
    for (std::uint32_t n = links_.startOf(sample); n < links_.startOf(sample + 1); ++n) {
      VolumeLink& link = links_.entry(n);
      int sides = 1;
      cells_->forEachSideAcross({items_[sample], link.face}, [&](const JoinedCells::Side&) { ++sides; });
      const double own = depths[n];
      const double other = depths[link.twin];
      link.area = (sides > 2 ? 1.0 / sides : other > 0 ? other / (own + other) : 1) * link.area;
    }
  });
}

void ControlVolumes::linkVertices(Context& context) {
  const auto addCell = [&](std::int32_t cell, const auto& rowOf, CellGeometry& geometry) {
    if (cells_->volumeOf(cell) == 0) return;
    cells_->measure(cell, geometry);
    // A concave cell has pieces with no volume or less, so its vertices share it evenly.
    bool isConvex = true;
    if (!geometry.isSimplex())
      geometry.forEachDualPiece(
          [&](int, int, const Vec3d&, double volume) { isConvex = isConvex && volume > 0; });
    for (std::size_t n = 0; n < geometry.vertices.size() && !isConvex; ++n) {
      if (rowOf(geometry.vertices[n]) != nullptr)
        volumes_.as<double>()[samples_[geometry.vertices[n]]] +=
            geometry.volume / double(geometry.vertices.size());
    }
    const auto add = [&](int own, int other, const Vec3d& area, double volume) {
      std::vector<VolumeLink>* row = rowOf(geometry.vertices[own]);
      if (row == nullptr) return;
      if (isConvex) volumes_.as<double>()[samples_[geometry.vertices[own]]] += volume / 2;
      const std::int32_t neighbour = samples_[geometry.vertices[other]];
      const auto half = (0.5 * (geometry.places[other] - geometry.places[own])).as<float>();
      const auto isIt = [&](const VolumeLink& link) { return link.other == neighbour; };
      findOrAdd(*row, isIt, {neighbour, 0, {}, half, -1}).area += area;
    };
    geometry.forEachDualPiece([&](int a, int b, const Vec3d& area, double volume) {
      add(a, b, 0.5 * area, volume);
      add(b, a, -0.5 * area, volume);
    });
  };
  links_ =
      assembleRows<VolumeLink, CellGeometry>(context, *this, count(), addCell, [](std::int64_t, auto& row) {
        std::sort(row.begin(), row.end(),
                  [](const VolumeLink& a, const VolumeLink& b) { return a.other < b.other; });
      });
  forEachWith<char>(context, count(), [&](std::int64_t sample, char) {
    for (std::uint32_t n = links_.startOf(sample); n < links_.startOf(sample + 1); ++n) {
      const auto theirs = links_[links_.entry(n).other];
      const VolumeLink* twin = std::partition_point(
          theirs.begin(), theirs.end(), [&](const VolumeLink& link) { return link.other < sample; });
      links_.entry(n).twin = std::uint32_t(twin - &links_.entry(0));
    }
  });
}

void ControlVolumes::listFaces(Context& context) {
  const std::vector<OuterSide>& boundary = cells_->boundary();
  const Rows<VolumeFace> parts = collectRows<VolumeFace, CellGeometry>(
      context, std::int64_t(boundary.size()),
      [&](std::int64_t outer, std::vector<VolumeFace>& row, CellGeometry& geometry) {
        const OuterSide& side = boundary[outer];
        cells_->measure(side.cell, geometry);
        const CellGeometry::Face& face = geometry.faces[side.face];
        if (onCells_)
          row.push_back(
              {samples_[side.cell], std::int32_t(outer), face.area, face.middle, lengthOf(face.area)});
        for (int n = 0; n < face.size && !onCells_; ++n) {
          const std::int32_t sample = samples_[geometry.vertices[geometry.cornerOf(face, n)]];
          if (sample >= 0)
            row.push_back({sample, std::int32_t(outer), geometry.areaOfCorner(face, n), face.middle,
                           lengthOf(geometry.areaOfHat(face, n))});
        }
      });
  faces_ = groupedBy<VolumeFace>(count(), [&](const auto& add) {
    for (std::int64_t n = 0; n < parts.entryCount(); ++n) add(parts.entry(n).sample, parts.entry(n));
  });
}

// Two reflections make the turn that takes the way into the neighbour to the way out of the sample.
Vec3d ControlVolumes::unfolded(const VolumeLink& link, const Vec3d& vector) const {
  const Vec3d from = -1.0 * unitVector(links_.entry(link.twin).area);
  const Vec3d to = unitVector(link.area);
  if (largestMagnitude(from) == 0 || largestMagnitude(to) == 0) return vector;
  const Vec3d between = lengthOf(from + to) > 1e-9 ? unitVector(from + to) : Vec3d{};
  const Vec3d mirrored = vector - 2 * dot(vector, between) * between;
  return mirrored - 2 * dot(mirrored, to) * to;
}

Buffer ControlVolumes::toSamples(Context& context, const MeshValues& given) const {
  const auto* values = given.values.as<double>();
  Buffer result = uploadEach<double>(cpuDevice(), count(), [&](std::int64_t sample) {
    if (sample >= ownCount_) return 0.0;
    const std::int32_t item = items_[sample];
    if (given.onCells == onCells_) return values[onCells_ ? item : cells_->pointOf(item)];
    double mean = notANumber<double>;
    double weights = 0;
    const auto add = [&](double value, double weight) {
      if (std::isnan(value) || weight == 0) return;
      weights += weight;
      mean = weights == weight || mean == value ? value : mean + weight / weights * (value - mean);
    };
    if (onCells_) {
      cells_->source().cells.forEachPointOf(item, [&](std::int32_t point) { add(values[point], 1); });
    } else {
      for (const std::int32_t cell : cells_->cellsAt(item)) add(values[cell], cells_->volumeOf(cell));
    }
    return mean;
  });
  refreshGhosts(context, result);
  return result;
}

const GhostExchange& ControlVolumes::ghostsOn(Device& device) const {
  std::optional<GhostExchange>& ghosts = ghosts_[device.isGpu() ? 1 : 0];
  if (!ghosts) ghosts.emplace(device, parts_, peers_[0], peers_[1]);
  return *ghosts;
}

void ControlVolumes::refreshGhosts(Context& context, const Buffer& values) const {
  if (parts_ == 1) return;
  const GhostExchange& ghosts = ghostsOn(context.device());
  values.bytes() / count() == sizeof(double) ? ghosts.refresh(context, values.as<double>())
                                             : ghosts.refresh(context, values.as<std::int32_t>());
}

std::string ControlVolumes::placeOf(std::int64_t sample) const {
  return describePoint(point(sample));
}

Grid gridOf(std::shared_ptr<const ControlVolumes> volumes, const std::array<double, 3>& anisotropy) {
  Grid grid;
  grid.axes[0].size = int(volumes->count());
  grid.axes[0].halo[1] = int(volumes->count() - volumes->ownCount());
  for (int a = 0; a < 3; ++a) {
    grid.axes[a].cellCentred = volumes->onCells();
    grid.axes[a].anisotropy = anisotropy[a];
  }
  grid.mesh = std::move(volumes);
  return grid;
}

}  // namespace kinema
