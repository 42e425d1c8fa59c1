#include "mesh/mesh_halo.h"

#include <algorithm>
#include <unordered_map>

#include "core/error.h"
#include "mesh/simplex_mesh.h"

namespace kinema {
namespace {

constexpr int boxesPerCluster = 128;

std::vector<BoundingBox> clustersOf(Context& context, const std::vector<BoundingBox>& boxes) {
  std::vector<BoundingBox> clusters;
  const Bvh tree = buildBvh(context, boxes.data(), std::int64_t(boxes.size()));
  walkBvh(tree.view(), [&](const BvhNode& node, const LeafRange& leaves) {
    const bool isSmall = leaves.end - leaves.first <= boxesPerCluster;
    if (isSmall) clusters.push_back(node.box());
    return !isSmall;
  });
  return clusters;
}

BoundingBox grown(const BoundingBox& box, double leastMargin, double inSizes) {
  return boxAround(box.low, box.high,
                   float(std::max(leastMargin, inSizes * largestMagnitude(box.high - box.low))));
}

/// Adds the images of the boxes that reach through a periodic face.
void addPeriodicImages(std::vector<BoundingBox>& boxes, const Bounds& bounds, const Vec3d& periods) {
  for (int a = 0; a < 3; ++a) {
    for (std::size_t n = 0, count = periods[a] > 0 ? boxes.size() : 0; n < count; ++n) {
      for (const double shift : {periods[a], -periods[a]}) {
        BoundingBox image = boxes[n];
        image.low[a] += float(shift);
        image.high[a] += float(shift);
        if (image.low[a] <= bounds.high[a] && image.high[a] >= bounds.low[a]) boxes.push_back(image);
      }
    }
  }
}

template <class T>
Buffer joined(const Buffer& own, std::int64_t ownCount, const std::vector<T>& added) {
  Buffer all = cpuDevice().allocate<T>(ownCount + std::int64_t(added.size()));
  std::copy(added.begin(), added.end(), std::copy_n(own.as<T>(), ownCount, all.as<T>()));
  return all;
}

}  // namespace

RankBoxes::RankBoxes(Ranks& ranks, const std::vector<BoundingBox>& own) {
  Context onHost(cpuDevice());
  const std::vector<BoundingBox> clusters = clustersOf(onHost, own);
  const std::vector<BoundingBox> all = joinLists(ranks, clusters);
  rankOfBox_ = joinLists(ranks, std::vector<int>(clusters.size(), ranks.rank()));
  tree_ = buildBvh(onHost, all.data(), std::int64_t(all.size()));
}

void RankBoxes::addRanksAt(const BoundingBox& box, std::vector<int>& ranks) const {
  walkBvh(tree_.view(), [&](const BvhNode& node, const LeafRange& leaves) {
    if (!overlap(node.box(), box)) return false;
    if (leaves.end - leaves.first == 1 && std::count(ranks.begin(), ranks.end(), rankOfBox_[node.child]) == 0)
      ranks.push_back(rankOfBox_[node.child]);
    return true;
  });
}

// A rank gets the cells within its reach, and then, as the rim, all those that touch one of them.
MeshHalo::MeshHalo(Ranks& ranks, const CellSurvey& survey, const Vec3d& periods, int width, CellList& cells)
    : ranks_(ranks), width_(width) {
  std::vector<BoundingBox> boxes(cells.cellCount);
  std::vector<BoundingBox> reached(cells.cellCount);
  for (std::int64_t cell = 0; cell < cells.cellCount; ++cell) {
    Bounds box;
    cells.forEachPointOf(cell, [&](std::int32_t point) { box.add(cells.points.as<Vec3d>()[point]); });
    boxes[cell] = boxAround(box.low, box.high, 0.0);
    reached[cell] = grown(boxes[cell], width * survey.typicalSize, width / 2.0);
  }
  if (width == whole) reached = {grown(boxAround(survey.bounds.low, survey.bounds.high, 0.0), 0, 1)};
  addPeriodicImages(reached, survey.bounds, periods);
  reaches_.emplace(ranks, reached);

  std::vector<std::vector<int>> takers(cells.cellCount, std::vector<int>());
  std::vector<int> destinations;
  std::vector<BoundingBox> touching;
  for (std::int64_t cell = 0; cell < cells.cellCount; ++cell) {
    std::vector<int> near{ranks.rank()};
    reaches_->addRanksAt(boxes[cell], near);
    takers[cell].assign(near.begin() + 1, near.end());
    destinations.insert(destinations.end(), near.begin() + 1, near.end());
    // With room for the widest gap that a seam may have.
    touching.resize(destinations.size(), grown(boxes[cell], 0, 0.25));
  }
  touching = AllToAll(ranks, destinations).carry(touching.data());
  addPeriodicImages(touching, survey.bounds, periods);
  const RankBoxes rims(ranks, touching);

  std::vector<std::vector<std::int32_t>> cellsFor(ranks.size());
  std::vector<std::vector<std::uint8_t>> isRimFor(ranks.size());
  for (std::int32_t cell = 0; cell < cells.cellCount; ++cell) {
    std::vector<int> near = takers[cell];
    rims.addRanksAt(boxes[cell], near);
    for (std::size_t n = 0; n < near.size(); ++n) {
      if (near[n] == ranks.rank()) continue;
      cellsFor[near[n]].push_back(cell);
      isRimFor[near[n]].push_back(n >= takers[cell].size() ? 1 : 0);
    }
  }
  ship(cellsFor, cells);
  for (const std::vector<std::uint8_t>& flags : isRimFor)
    isRim_.insert(isRim_.end(), flags.begin(), flags.end());
  isRim_ = cells_.value().delivery.carry(isRim_.data());
}

void MeshHalo::ship(const std::vector<std::vector<std::int32_t>>& cellsFor, CellList& cells) {
  const auto* starts = cells.starts.as<std::uint32_t>();
  std::vector<std::int32_t> points, sentCells, entries;
  std::vector<int> pointTakers, cellTakers, entryTakers;
  std::vector<std::uint32_t> ends;
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    std::unordered_map<std::int32_t, std::int32_t> numberThere;
    for (const std::int32_t cell : cellsFor[rank]) {
      sentCells.push_back(cell);
      ends.push_back(starts[cell + 1] - starts[cell]);
      for (std::uint32_t n = starts[cell]; n < starts[cell + 1]; ++n) {
        std::int32_t entry = cells.entries.as<std::int32_t>()[n];
        if (entry >= 0) {
          const auto [known, isNew] = numberThere.try_emplace(entry, std::int32_t(numberThere.size()));
          if (isNew) points.push_back(entry);
          entry = known->second;
        }
        entries.push_back(entry);
      }
    }
    pointTakers.resize(points.size(), rank);
    cellTakers.resize(sentCells.size(), rank);
    entryTakers.resize(entries.size(), rank);
  }
  const Shipment& sentPoints = points_.emplace(Shipment{{ranks_, pointTakers}, points, cells.pointCount});
  const Shipment& sent = cells_.emplace(Shipment{{ranks_, cellTakers}, sentCells, cells.cellCount});
  const AllToAll entryDelivery(ranks_, entryTakers);
  entries = entryDelivery.carry(entries.data());
  ends = sent.delivery.carry(ends.data());

  const std::vector<std::int64_t>& firstPoints = sentPoints.delivery.arrivalStarts();
  constexpr std::int64_t mostIndices = std::numeric_limits<std::int32_t>::max();
  if (std::max(cells.pointCount + firstPoints.back(), cells.entryCount() + std::int64_t(entries.size())) >
      mostIndices)
    throw Error("A rank's piece of the mesh is too large with its halo. Run on more ranks.");
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    for (auto n = entryDelivery.arrivalStarts()[rank]; n < entryDelivery.arrivalStarts()[rank + 1]; ++n)
      entries[n] += entries[n] < 0 ? 0 : std::int32_t(cells.pointCount + firstPoints[rank]);
  }
  auto end = std::uint32_t(cells.entryCount());
  for (std::uint32_t& size : ends) size = end += size;
  cells = {cells.dimension,
           cells.pointCount + firstPoints.back(),
           cells.cellCount + std::int64_t(ends.size()),
           extended(cells.points, sizeof(Vec3d), false),
           extended(cells.shapes, sizeof(CellShape), true),
           joined(cells.starts, cells.cellCount + 1, ends),
           joined(cells.entries, cells.entryCount(), entries)};
}

std::vector<int> MeshHalo::ranksAt(const Vec3d& place) const {
  std::vector<int> ranks;
  reaches_.value().addRanksAt({place.as<float>(), place.as<float>()}, ranks);
  std::sort(ranks.begin(), ranks.end());
  return ranks;
}

Buffer MeshHalo::extended(const Buffer& own, std::size_t itemBytes, bool onCells) const {
  const Shipment& shipment = (onCells ? cells_ : points_).value();
  std::vector<char> sent(shipment.items.size() * itemBytes);
  for (std::size_t n = 0; n < shipment.items.size(); ++n)
    std::copy_n(own.as<char>() + shipment.items[n] * itemBytes, itemBytes, &sent[n * itemBytes]);
  const Buffer arrived = shipment.delivery.carryBytes(sent.data(), itemBytes);
  const std::size_t ownBytes = shipment.ownCount * itemBytes;
  Buffer all = cpuDevice().pool().allocate(ownBytes + arrived.bytes());
  std::copy_n(arrived.as<char>(), arrived.bytes(), std::copy_n(own.as<char>(), ownBytes, all.as<char>()));
  return all;
}

// Every rank splits a cell in the same way, into consecutive simplices.
std::vector<SimplexHome> MeshHalo::homesOf(const std::int32_t* cellOf, std::int64_t simplexCount) const {
  const std::int64_t ownCells = cells_.value().ownCount;
  const Buffer own = cpuDevice().allocate<SimplexHome>(ownCells);
  std::fill_n(own.as<SimplexHome>(), ownCells, SimplexHome{ranks_.rank(), 0});
  for (auto s = std::int32_t(simplexCount - 1); s >= 0; --s) {
    if (cellOf[s] < ownCells) own.as<SimplexHome>()[cellOf[s]].simplex = s;
  }
  const Buffer firsts = extended(own, sizeof(SimplexHome), true);
  std::vector<SimplexHome> homes(simplexCount);
  for (std::int64_t s = 0; s < simplexCount; ++s) {
    homes[s] = firsts.as<SimplexHome>()[cellOf[s]];
    if (s > 0 && cellOf[s - 1] == cellOf[s]) homes[s].simplex = homes[s - 1].simplex + 1;
    if (cellOf[s] >= ownCells && isRim_[cellOf[s] - ownCells] != 0) homes[s].rank = SimplexHome::rim;
  }
  return homes;
}

}  // namespace kinema
