#include "bridge/seed_points.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string_view>
#include <tuple>

#include "bridge/arrays.h"
#include "bridge/composite.h"
#include "bridge/piece_description.h"
#include "bridge/points.h"
#include "runtime/error.h"
#include "runtime/outbox.h"
#include "solvers/particle_exchange.h"
#include "vtkCellType.h"
#include "vtkDoubleArray.h"
#include "vtkIdList.h"
#include "vtkPolyData.h"
#include "vtkUnsignedCharArray.h"

namespace kinema {
namespace {

struct Block {
  vtkDataSet* data;
  vtkSmartPointer<vtkDataArray> coordinates;
  std::vector<bool> isKept;

  std::array<double, 3> point(vtkIdType index) const {
    std::array<double, 3> found{};
    coordinates->GetTuple(index, found.data());
    return found;
  }
};

std::vector<Block> withoutGhosts(const std::vector<vtkDataSet*>& datasets) {
  std::vector<Block> blocks;
  for (vtkDataSet* data : datasets) {
    Block& block = blocks.emplace_back(
        Block{data, coordinatesOf(data), std::vector<bool>(data->GetNumberOfPoints(), true)});
    vtkUnsignedCharArray* ghosts = data->GetPointGhostArray();
    if (ghosts == nullptr || ghosts->GetNumberOfValues() != data->GetNumberOfPoints()) continue;
    for (vtkIdType n = 0; n < data->GetNumberOfPoints(); ++n)
      block.isKept[n] = (ghosts->GetValue(n) & vtkDataSetAttributes::DUPLICATEPOINT) == 0;
  }
  return blocks;
}

template <class Value>
std::size_t hashOf(const Value* values, std::size_t count) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(values), count * sizeof(Value)});
}

/// Of the points and their numbers.
std::size_t fingerprintOf(const std::vector<Block>& blocks) {
  std::vector<std::size_t> hashes;
  const auto add = [&](vtkDataArray* array) {
    if (array == nullptr) return;
    std::vector<double> values(array->GetNumberOfTuples());
    for (int c = 0; c < array->GetNumberOfComponents(); ++c) {
      readComponent(array, c, 0, std::int64_t(values.size()), values.data());
      hashes.push_back(hashOf(values.data(), values.size()));
    }
  };
  for (const Block& block : blocks) {
    add(block.coordinates);
    vtkPointData* arrays = block.data->GetPointData();
    for (int n = 0; n < arrays->GetNumberOfArrays(); ++n) add(arrays->GetArray(n));
  }
  return hashOf(hashes.data(), hashes.size());
}

bool isReplicated(Ranks& ranks, const std::vector<Block>& blocks) {
  if (ranks.isAlone()) return false;
  const std::vector<std::size_t> all = ranks.gather(fingerprintOf(blocks));
  return std::equal(all.begin() + 1, all.end(), all.begin());
}

bool isCloud(vtkDataSet* data) {
  for (vtkIdType cell = 0; cell < data->GetNumberOfCells(); ++cell) {
    if (data->GetCellType(cell) > VTK_POLY_VERTEX) return false;
  }
  return true;
}

struct PointName {
  int rank;
  int block;
  vtkIdType index;

  bool isInPieceOf(const PointName& other) const { return rank == other.rank && block == other.block; }
};

/// A point, as the rank that compares it with its likes is told of it.
struct Claim {
  std::array<std::int64_t, 4> key;  ///< its place, and its global id or 0
  PointName name;
  bool isInCloud;
};

/// Collective. Each rank gets the claims to some of the keys, in order.
std::vector<Claim> gatherClaims(Ranks& ranks, const std::vector<Block>& blocks) {
  double largest = std::numeric_limits<float>::min();
  bool lacksIds = false;
  for (const Block& block : blocks) {
    lacksIds |= block.data->GetPointData()->GetGlobalIds() == nullptr;
    for (vtkIdType n = 0; n < block.data->GetNumberOfPoints(); ++n) {
      for (const double x : block.point(n))
        largest = std::isfinite(x) ? std::max(largest, std::abs(x)) : largest;
    }
  }
  // Two pieces may each have computed a point of their seam, with different round-off.
  const double unit = std::ldexp(1.0, std::ilogb(ranks.largest(largest)) - 36);
  const bool hasIds = !ranks.any(lacksIds);

  Outbox outbox(ranks);
  for (int b = 0; b < int(blocks.size()); ++b) {
    const Block& block = blocks[b];
    Claim claim{{}, {ranks.rank(), b, 0}, isCloud(block.data)};
    for (vtkIdType n = 0; n < block.data->GetNumberOfPoints(); ++n) {
      const std::array<double, 3> point = block.point(n);
      if (!block.isKept[n] || !std::isfinite(point[0] + point[1] + point[2])) continue;
      for (int w = 0; w < 3; ++w) claim.key[w] = std::llround(point[w] / unit);
      if (hasIds) claim.key[3] = std::int64_t(block.data->GetPointData()->GetGlobalIds()->GetComponent(n, 0));
      claim.name.index = n;
      outbox.add(int(hashOf(claim.key.data(), claim.key.size()) % ranks.size()), &claim, sizeof claim);
    }
  }
  std::vector<Claim> claims = outbox.postValues<Claim>();
  std::sort(claims.begin(), claims.end(), [](const Claim& one, const Claim& other) {
    return std::tie(one.key, one.name.rank, one.name.block) <
           std::tie(other.key, other.name.rank, other.name.block);
  });
  return claims;
}

/// Collective. Drops the points that an earlier piece has. But seeds that coincide within a piece of a cloud
/// are meant to, as for a random walk, and all at that place stay.
void dropRepeats(Ranks& ranks, std::vector<Block>& blocks) {
  if (ranks.sum(double(blocks.size())) < 2) return;
  const std::vector<Claim> claims = gatherClaims(ranks, blocks);
  Outbox outbox(ranks);
  for (auto first = claims.begin(), end = first; first != claims.end(); first = end) {
    end = std::find_if(first, claims.end(), [&](const Claim& claim) { return claim.key != first->key; });
    const auto areMeant = [](const Claim& one, const Claim& next) {
      return one.isInCloud && one.name.isInPieceOf(next.name);
    };
    if (std::adjacent_find(first, end, areMeant) != end) continue;
    for (auto claim = first; claim != end; ++claim) {
      if (!claim->name.isInPieceOf(first->name))
        outbox.add(claim->name.rank, &claim->name, sizeof(PointName));
    }
  }
  for (const PointName& name : outbox.postValues<PointName>()) blocks[name.block].isKept[name.index] = false;
}

std::int64_t countKept(const std::vector<Block>& blocks) {
  std::int64_t count = 0;
  for (const Block& block : blocks) count += std::count(block.isKept.begin(), block.isKept.end(), true);
  return count;
}

void keepOnly(const SeedRange& share, std::vector<Block>& blocks) {
  std::int64_t seed = 0;
  for (Block& block : blocks) {
    for (auto&& isKept : block.isKept) {
      if (!isKept) continue;
      isKept = seed >= share.first && seed < share.first + share.count;
      ++seed;
    }
  }
}

vtkAbstractArray* findIn(const Block& block, const ArrayDescription& wanted) {
  vtkPointData* arrays = block.data->GetPointData();
  vtkAbstractArray* array = wanted.name.empty() && wanted.attribute >= 0
                                ? arrays->GetAbstractAttribute(wanted.attribute)
                                : arrays->GetAbstractArray(wanted.name.c_str());
  const bool fits = array != nullptr && array->GetDataType() == wanted.dataType &&
                    array->GetNumberOfComponents() == int(wanted.componentNames.size()) &&
                    array->GetNumberOfTuples() == block.data->GetNumberOfPoints();
  return fits ? array : nullptr;
}

void requireWholeArrays(vtkDataSet* data) {
  vtkPointData* arrays = data->GetPointData();
  for (int index = 0; index < arrays->GetNumberOfArrays(); ++index) {
    vtkAbstractArray* array = arrays->GetAbstractArray(index);
    if (array->GetNumberOfTuples() >= data->GetNumberOfPoints()) continue;
    throw Error("The array '", array->GetName() != nullptr ? array->GetName() : "", "' has ",
                array->GetNumberOfTuples(), " values for ", data->GetNumberOfPoints(),
                " points. Fix it upstream, or leave it out with Pass Arrays.");
  }
}

/// Collective. Fills in the coordinates and the arrays.
void join(Ranks& ranks, const std::vector<Block>& blocks, SeedPoints& seeds) {
  std::vector<vtkNew<vtkIdList>> kept(blocks.size());
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    for (vtkIdType n = 0; n < blocks[b].data->GetNumberOfPoints(); ++n) {
      if (blocks[b].isKept[n]) kept[b]->InsertNextId(n);
    }
  }
  const std::int64_t count = countKept(blocks);
  const auto fill = [&](vtkAbstractArray* joined, const auto& sourceIn) {
    joined->SetNumberOfTuples(count);
    vtkIdType next = 0;
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      vtkAbstractArray* source = sourceIn(blocks[b]);
      for (const vtkIdType n : *kept[b]) joined->SetTuple(next++, n, source);
    }
  };
  seeds.coordinates = vtkSmartPointer<vtkDoubleArray>::New();
  seeds.coordinates->SetNumberOfComponents(3);
  fill(seeds.coordinates, [](const Block& block) { return block.coordinates.Get(); });

  for (const ArrayDescription& array :
       arraysOfAll(describePieces(ranks, blocks.empty() ? nullptr : blocks.front().data))) {
    const auto sourceIn = [&](const Block& block) { return findIn(block, array); };
    if (array.onCells || ranks.any(!std::all_of(blocks.begin(), blocks.end(), sourceIn))) continue;
    const vtkSmartPointer<vtkAbstractArray> joined = array.makeArray();
    fill(joined, sourceIn);
    const int index = seeds.arrays->AddArray(joined);
    if (array.attribute >= 0) seeds.arrays->SetActiveAttribute(index, array.attribute);
  }
}

}  // namespace

SeedPoints seedPointsOf(Ranks& ranks, vtkDataObject* piece) {
  std::vector<vtkDataSet*> datasets;
  if (!isEmpty(piece)) datasets = blocksOf(piece);
  if (!isEmpty(piece) && datasets.empty()) datasets = {onlyDataSet(piece)};  // which says what to do
  for (vtkDataSet* data : datasets) requireWholeArrays(data);
  const auto isImplicit = [](vtkDataSet* data) { return vtkPointSet::SafeDownCast(data) == nullptr; };
  SeedPoints seeds{nullptr, vtkSmartPointer<vtkPointData>::New(), 0,
                   ranks.any(std::any_of(datasets.begin(), datasets.end(), hasDoublePoints)),
                   ranks.any(std::any_of(datasets.begin(), datasets.end(), isImplicit))};
  if (ranks.isAlone() && datasets.size() == 1) {
    seeds.coordinates = coordinatesOf(datasets.front());
    seeds.arrays->ShallowCopy(datasets.front()->GetPointData());
  } else {
    std::vector<Block> blocks = withoutGhosts(datasets);
    const bool isWholeHere = isReplicated(ranks, blocks);
    dropRepeats(isWholeHere ? oneRank() : ranks, blocks);
    if (isWholeHere) keepOnly(evenShare(countKept(blocks), ranks), blocks);
    join(ranks, blocks, seeds);
  }
  seeds.count = std::int64_t(ranks.sum(double(seeds.coordinates->GetNumberOfTuples())));
  if (seeds.count == 0) throw Error("Every point is a ghost. Remove the array vtkGhostType.");
  return seeds;
}

}  // namespace kinema
