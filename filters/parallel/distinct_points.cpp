#include "filters/parallel/distinct_points.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "core/error.h"
#include "core/heartbeat.h"
#include "core/rank_lists.h"
#include "core/thread_pool.h"
#include "core/vec3.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/points.h"
#include "vtkCellType.h"
#include "vtkPointData.h"
#include "vtkPolyData.h"
#include "vtkUnsignedCharArray.h"

namespace kinema {
namespace {

/// Two pieces may each have computed a point of their seam, with different round-off. Positions are compared
/// to this many bits of their largest coordinate.
constexpr int bitsPerPlace = 40;

/// The points handled between two checks for Abort.
constexpr std::int64_t pointsPerTask = 1 << 15;

/// In order, on this thread.
template <class Visit>
void forEachPoint(std::int64_t count, const Visit& visit) {
  for (std::int64_t point = 0; point < count; ++point) {
    if (point % pointsPerTask == 0) Heartbeat::beatIfDue();
    visit(point);
  }
}

/// A hash that is long enough for collisions to be ignored.
using Fingerprint = std::array<std::uint64_t, 2>;

void addTo(Fingerprint& print, double value) {
  value += 0.0;  // -0 is 0
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  constexpr Fingerprint factors{0xBF58476D1CE4E5B9U, 0x94D049BB133111EBU};
  for (int half = 0; half < 2; ++half) {
    print[half] ^= bits;
    for (int round = 0; round < 3; ++round)
      print[half] = (print[half] ^ print[half] >> 31U) * factors[half] + 1;
  }
}

std::vector<double> columnOf(vtkDataArray* array, int component) {
  std::vector<double> values(array->GetNumberOfTuples());
  if (!values.empty()) readComponent(array, component, 0, std::int64_t(values.size()), values.data());
  return values;
}

bool isGrid(vtkDataSet* data) {
  return vtkPointSet::SafeDownCast(data) == nullptr;
}

bool isMesh(vtkDataSet* data) {
  if (isGrid(data)) return true;
  if (auto* poly = vtkPolyData::SafeDownCast(data))
    return poly->GetNumberOfCells() > poly->GetNumberOfVerts();
  for (vtkIdType cell = 0; cell < data->GetNumberOfCells(); ++cell) {
    if (data->GetCellType(cell) > VTK_POLY_VERTEX) return true;
  }
  return false;
}

void drop(std::vector<bool>& isDropped, vtkDataSet* data, vtkIdType point) {
  isDropped.resize(data->GetNumberOfPoints());
  isDropped[point] = true;
}

std::vector<bool> ghostsOf(vtkDataSet* data) {
  std::vector<bool> isGhost;
  vtkUnsignedCharArray* flags = data->GetPointGhostArray();
  if (flags == nullptr || flags->GetNumberOfValues() != data->GetNumberOfPoints()) return isGhost;
  for (vtkIdType point = 0; point < data->GetNumberOfPoints(); ++point) {
    if ((flags->GetValue(point) & vtkDataSetAttributes::DUPLICATEPOINT) != 0) drop(isGhost, data, point);
  }
  return isGhost;
}

std::int64_t countPoints(const std::vector<PointBlock>& blocks) {
  std::int64_t count = 0;
  for (const PointBlock& block : blocks) count += block.data->GetNumberOfPoints();
  return count;
}

/// Collective. Compares the points and their numeric arrays.
bool isWholeOnEveryRank(Ranks& ranks, const std::vector<PointBlock>& blocks) {
  if (ranks.isAlone()) return false;
  const auto agree = [&](const auto& own) {
    const auto all = ranks.gather(own);
    return std::equal(all.begin() + 1, all.end(), all.begin());
  };
  if (!agree(countPoints(blocks))) return false;
  Fingerprint print{};
  const auto add = [&](vtkDataArray* array) {
    for (int component = 0; array != nullptr && component < array->GetNumberOfComponents(); ++component) {
      const std::vector<double> values = columnOf(array, component);
      forEachPoint(std::int64_t(values.size()), [&](std::int64_t point) { addTo(print, values[point]); });
    }
  };
  for (const PointBlock& block : blocks) {
    add(coordinatesOf(block.data));
    vtkPointData* arrays = block.data->GetPointData();
    for (int index = 0; index < arrays->GetNumberOfArrays(); ++index) add(arrays->GetArray(index));
  }
  return agree(print);
}

/// A point that may repeat another.
struct Candidate {
  Vec3d place;
  Fingerprint traits;
  vtkIdType point;
  std::uint32_t block;
  bool isInMesh;
};

void addCandidates(const PointBlock& block, std::uint32_t index, bool hasIds, const DistinctPoints& distinct,
                   std::vector<Candidate>& candidates) {
  const bool isInMesh = isMesh(block.data);
  const vtkIdType count = block.data->GetNumberOfPoints();
  std::vector<Fingerprint> traits(count, {isInMesh ? 1U : 0U, 0});
  auto columns = block.traits;
  if (hasIds) columns.emplace_back(block.data->GetPointData()->GetGlobalIds(), 0);
  for (const auto& [array, component] : columns) {
    if (isInMesh || array == nullptr || array->GetNumberOfTuples() < count) continue;
    const std::vector<double> values = columnOf(array, component);
    forEachPoint(count, [&](vtkIdType point) { addTo(traits[point], values[point]); });
  }
  const vtkSmartPointer<vtkDataArray> coordinates = coordinatesOf(block.data);
  forEachPoint(count, [&](vtkIdType point) {
    std::array<double, 3> at{};
    coordinates->GetTuple(point, at.data());
    if (distinct.keeps(index, point) && std::isfinite(at[0] + at[1] + at[2]))
      candidates.push_back({{at[0], at[1], at[2]}, traits[point], point, index, isInMesh});
  });
}

/// Collective. The least magnitude that sets a point's tolerance: nearer the origin, a coordinate's round-off
/// is that of the points around it. It comes from a geometric mean, which an outlier hardly moves.
double leastMagnitude(Ranks& ranks, const std::vector<Candidate>& candidates) {
  double exponents = 0;
  double count = 0;
  for (const Candidate& candidate : candidates) {
    const double magnitude = largestMagnitude(candidate.place);
    if (magnitude == 0) continue;
    exponents += std::ilogb(magnitude);
    ++count;
  }
  exponents = ranks.sum(exponents);
  return std::ldexp(1.0, int(exponents / std::max(1.0, ranks.sum(count))) - 4);
}

/// A hash of the traits, and of the cell of a fine lattice that the point is in. `phase` shifts the lattice.
Fingerprint keyOf(const Candidate& candidate, double least, double phase) {
  // The constants keep the lattice's faces and changes of spacing off round numbers, where points often are.
  const int exponent = std::ilogb((0.37 + phase) * std::max(largestMagnitude(candidate.place), least));
  Fingerprint key = candidate.traits;
  addTo(key, exponent);
  for (int axis = 0; axis < 3; ++axis)
    addTo(key, std::floor(std::scalbn(candidate.place[axis], bitsPerPlace - exponent) + phase));
  return key;
}

/// A key, and its index among the keys that this rank received.
using Claim = std::pair<Fingerprint, std::int64_t>;

/// `claims` must have every claim to each of its keys. `starts` gives the index at which each sending rank's
/// keys begin.
void markRepeats(std::vector<Claim> claims, const std::vector<std::int64_t>& starts,
                 std::vector<char>& repeats) {
  std::sort(claims.begin(), claims.end());
  const auto shareARank = [&](const Claim& one, const Claim& next) {
    return next.second < *std::upper_bound(starts.begin(), starts.end(), one.second);
  };
  for (auto first = claims.begin(), end = first; first != claims.end(); first = end) {
    end = std::find_if(first, claims.end(), [&](const Claim& claim) { return claim.first != first->first; });
    const bool isInMesh = (first->first[1] & 1U) != 0;
    // A cloud's points that coincide on one rank do so on purpose, as for a random walk.
    if (!isInMesh && std::adjacent_find(first, end, shareARank) != end) continue;
    for (auto claim = first + 1; claim != end; ++claim) repeats[claim->second] = 1;
  }
}

/// Collective. Whether each candidate repeats an earlier one. Keys are hashed to ranks, so equal keys meet.
std::vector<char> findRepeats(Ranks& ranks, const std::vector<Candidate>& candidates, double least,
                              double phase) {
  std::vector<Fingerprint> keys(candidates.size());
  std::vector<int> ownerRanks(candidates.size());
  parallelForRanges(std::int64_t(keys.size()), pointsPerTask, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t index = begin; index < end; ++index) {
      keys[index] = keyOf(candidates[index], least, phase);
      keys[index][1] = keys[index][1] << 1U | (candidates[index].isInMesh ? 1U : 0U);
      ownerRanks[index] = int((keys[index][0] >> 32U) % ranks.size());
    }
  });
  const AllToAll delivery(ranks, ownerRanks);
  keys = delivery.carry(keys.data());

  // The keys are sorted in buckets, since one large sort could not be aborted.
  std::vector<std::vector<Claim>> buckets(keys.size() / pointsPerTask + 1);
  for (std::vector<Claim>& bucket : buckets) bucket.reserve(keys.size() / buckets.size() * 9 / 8);
  forEachPoint(std::int64_t(keys.size()), [&](std::int64_t arrival) {
    buckets[std::uint32_t(keys[arrival][0]) % buckets.size()].emplace_back(keys[arrival], arrival);
  });
  std::vector<char> repeats(keys.size());
  parallelFor(std::int64_t(buckets.size()), [&](std::int64_t bucket) {
    markRepeats(std::move(buckets[bucket]), delivery.arrivalStarts(), repeats);
  });
  return delivery.carryBack(std::move(repeats));
}

/// Collective.
void mergeRepeats(Ranks& ranks, const std::vector<PointBlock>& blocks, DistinctPoints& distinct) {
  const auto anyBlock = [&](const auto& holds) {
    return ranks.any(std::any_of(blocks.begin(), blocks.end(), [&](const PointBlock& block) {
      return block.data->GetNumberOfPoints() > 0 && holds(block.data);
    }));
  };
  const bool isSpread = ranks.sum(countPoints(blocks) > 0 ? 1 : 0) > 1;
  const bool isOneGrid = !anyBlock([&](vtkDataSet* data) { return !isGrid(data) || blocks.size() > 1; });
  if (!isSpread && (isOneGrid || !anyBlock(isMesh))) return;

  const bool hasIds =
      !anyBlock([](vtkDataSet* data) { return data->GetPointData()->GetGlobalIds() == nullptr; });
  std::vector<Candidate> candidates;
  candidates.reserve(countPoints(blocks));
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    if (blocks[block].data->GetNumberOfPoints() > 0)
      addCandidates(blocks[block], block, hasIds, distinct, candidates);
  }
  const double least = leastMagnitude(ranks, candidates);
  const std::size_t before = candidates.size();
  // Nearly equal doubles on either side of a face of one lattice share a cell of the other.
  const bool hasDoubles = anyBlock([](vtkDataSet* data) { return isGrid(data) || hasDoublePoints(data); });
  for (const double phase : {0.21, 0.71}) {
    const std::vector<char> repeats = findRepeats(ranks, candidates, least, phase);
    std::size_t staying = 0;
    for (std::size_t index = 0; index < candidates.size(); ++index) {
      const Candidate candidate = candidates[index];
      if (repeats[index] != 0) {
        drop(distinct.isDropped[candidate.block], blocks[candidate.block].data, candidate.point);
      } else {
        candidates[staying++] = candidate;
      }
    }
    candidates.resize(staying);
    if (!hasDoubles) break;
  }
  // The pieces of a grid always share their faces, which needs no warning.
  if (!isOneGrid) distinct.mergedCount = std::int64_t(ranks.sum(double(before - candidates.size())));
}

}  // namespace

std::string DistinctPoints::warning(const char* owner) const {
  if (mergedCount == 0) return "";
  return concat(owner, " has ", mergedCount, mergedCount == 1 ? " point" : " points",
                " at the place of an earlier one, in a mesh or on another rank, and each place counts once. ",
                "Points that are meant to coincide must be a cloud on one rank, or a cloud with global ids.");
}

DistinctPoints findDistinctPoints(Ranks& ranks, const std::vector<PointBlock>& blocks) {
  DistinctPoints distinct;
  for (const PointBlock& block : blocks) distinct.isDropped.push_back(ghostsOf(block.data));
  distinct.isWholeOnEveryRank = isWholeOnEveryRank(ranks, blocks);
  mergeRepeats(distinct.isWholeOnEveryRank ? oneRank() : ranks, blocks, distinct);
  return distinct;
}

}  // namespace kinema
