// The passes that pair the rows of a matrix, and form the matrix of the pairs.
#pragma once

#include "linear/sparse_kernels.h"

namespace kinema {

/// A row's mate, before it has one.
inline constexpr std::int32_t unpaired = -1;

/// The sum of a row's positive weights, and its leak if that is larger: such a row would pin an island that
/// it was joined to. It is 0 for a ghost, and for a row that nothing is joined to.
template <class Real>
struct FindMasses {
  SparseRows<Real> rows;
  Real* masses;

  KINEMA_HOST_DEVICE void operator()(std::int64_t row) const {
    Real mass = 0;
    for (const auto* next = rows.begin(row); next != rows.end(row); ++next) {
      // A row that only feeds others has weights of 0, and must still be joined to them.
      if (next->weight >= 0) mass += larger(next->weight, std::numeric_limits<Real>::min());
    }
    masses[row] = mass > 0 && rows.leaks[row] > mass ? mass + rows.leaks[row] : mass;
  }
};

/// Each unpaired row chooses a neighbour: one that is also unpaired, or with `joinsPairs` one that is not.
///
/// A pair's cost is the harmonic sum of its masses over the weight between them, which bounds how slowly
/// multigrid would converge there (Napov and Notay 2012). Any neighbour near the least cost will do, and the
/// nearest key decides, so that an even grid is coarsened into even boxes.
template <class Real>
struct ChooseMates {
  SparseRows<Real> rows;
  const Real* masses;
  const std::uint32_t* keys;
  const std::int32_t* mates;
  bool isSymmetric;
  bool joinsPairs;
  Real highestCost;
  Real slack;  ///< how many times the least cost is near enough
  std::int32_t* choices;

  KINEMA_HOST_DEVICE Real costOf(std::int64_t row, const Coupling<Real>& coupling) const {
    const std::int32_t other = coupling.column;
    Real weight = coupling.weight;
    if (!isSymmetric) {
      for (const auto* back = rows.begin(other); back != rows.end(other); ++back) {
        if (back->column == row) weight = (weight + back->weight) / 2;
      }
    }
    if (!(weight >= 0 && masses[other] > 0)) return infinity<Real>;
    // Two rows that both mostly leak are well smoothed, however weak their coupling.
    if (2 * rows.leaks[row] > masses[row] && 2 * rows.leaks[other] > masses[other])
      weight += smaller(rows.leaks[row], rows.leaks[other]) / 8;
    const Real light = smaller(masses[row], masses[other]);
    // A row that joins a pair answers for its own mass. Otherwise two heavy rows could meet through a light
    // one.
    const Real cost =
        (joinsPairs ? masses[row] : light) / (weight * (1 + light / larger(masses[row], masses[other])));
    return cost < infinity<Real> ? cost : std::numeric_limits<Real>::max();
  }

  KINEMA_HOST_DEVICE void operator()(std::int64_t row) const {
    choices[row] = unpaired;
    if (mates[row] != unpaired || !(masses[row] > 0)) return;
    Real least = infinity<Real>;
    for (const auto* next = rows.begin(row); next != rows.end(row); ++next)
      least = smaller(least, costOf(row, *next));
    const Real allowed = smaller(least * slack, highestCost);
    std::uint64_t nearest = ~std::uint64_t(0);
    for (const auto* next = rows.begin(row); next != rows.end(row); ++next) {
      const std::int32_t other = next->column;
      const std::uint64_t distance =
          std::uint64_t(keys[row] ^ keys[other]) << 32U | std::uint32_t(row ^ other);
      if (distance > nearest || (mates[other] != unpaired) != joinsPairs || !(costOf(row, *next) <= allowed))
        continue;
      nearest = distance;
      choices[row] = other;
    }
  }
};

/// Pairs the rows that chose each other.
struct Handshake {
  const std::int32_t* choices;
  std::int32_t* mates;

  KINEMA_HOST_DEVICE void operator()(std::int64_t row) const {
    if (choices[row] != unpaired && choices[choices[row]] == row) mates[row] = choices[row];
  }
};

/// Finds the row that stands for each row's aggregate. A row without mass has none: smoothing solves it.
template <class Real>
struct FindLeaders {
  const Real* masses;
  const std::int32_t* mates;
  const std::int32_t* choices;  ///< of the rows that join a pair
  std::int32_t* leaders;
  std::uint32_t* isLeader;

  KINEMA_HOST_DEVICE void operator()(std::int64_t row) const {
    const std::int32_t member = choices[row] != unpaired ? choices[row] : std::int32_t(row);
    const std::int32_t leader = mates[member] != unpaired ? smaller(member, mates[member]) : member;
    leaders[row] = masses[row] > 0 ? leader : -1;
    isLeader[row] = std::uint32_t(leaders[row] == row);
  }
};

/// Replaces each entry that is not -1 with the table's entry there.
struct LookUpParents {
  const std::int32_t* table;
  std::int32_t* parents;

  KINEMA_HOST_DEVICE void operator()(std::int64_t row) const {
    if (parents[row] >= 0) parents[row] = table[parents[row]];
  }
};

/// Rows that have no owned parent sort last.
struct KeyByParent {
  const std::int32_t* parents;
  std::uint32_t parentCount;
  std::uint64_t* keys;
  std::int32_t* rows;

  KINEMA_HOST_DEVICE void operator()(std::int64_t row) const {
    keys[row] = smaller(std::uint32_t(parents[row]), parentCount);
    rows[row] = std::int32_t(row);
  }
};

/// Takes one item more than there are keys. Every parent has a child.
struct FindChildStarts {
  const std::uint64_t* keys;
  std::int64_t count;
  std::uint32_t parentCount;
  std::uint32_t* starts;

  KINEMA_HOST_DEVICE void operator()(std::int64_t place) const {
    const std::uint64_t key = place < count ? keys[place] : parentCount;
    if (place == 0 || keys[place - 1] != key) starts[key] = std::uint32_t(place);
  }
};

/// The most couplings that each aggregate can have.
struct BoundCoarseRows {
  Children children;
  const std::uint32_t* fineStarts;
  std::uint32_t* bounds;

  KINEMA_HOST_DEVICE void operator()(std::int64_t parent) const {
    std::uint32_t bound = 0;
    for (std::uint32_t n = children.starts[parent]; n < children.starts[parent + 1]; ++n)
      bound += fineStarts[children.rows[n] + 1] - fineStarts[children.rows[n]];
    bounds[parent] = bound;
  }
};

/// The Galerkin product, with room to spare in each row. A coupling to a row without a parent becomes a leak.
template <class Real>
struct SumCoarseRows {
  SparseRows<Real> fine;
  const std::uint32_t* fineKeys;
  const std::int32_t* parents;
  Children children;
  const std::uint32_t* roomStarts;
  Coupling<Real>* room;
  std::uint32_t* lengths;
  Real* leaks;
  std::uint32_t* keys;

  KINEMA_HOST_DEVICE void operator()(std::int64_t parent) const {
    // A card's threads search rows of their own far more quickly in local memory.
    constexpr std::uint32_t longestLocalRow = 32;
    Coupling<Real>* place = room + roomStarts[parent];
    if (roomStarts[parent + 1] - roomStarts[parent] > longestLocalRow) return sumInto(place, parent);
    Coupling<Real> row[longestLocalRow];
    sumInto(row, parent);
    for (std::uint32_t n = 0; n < lengths[parent]; ++n) place[n] = row[n];
  }

  KINEMA_HOST_DEVICE void sumInto(Coupling<Real>* sums, std::int64_t parent) const {
    int count = 0;
    Real leak = 0;
    for (std::uint32_t n = children.starts[parent]; n < children.starts[parent + 1]; ++n) {
      const std::int32_t row = children.rows[n];
      leak += fine.leaks[row];
      for (const auto* next = fine.begin(row); next != fine.end(row); ++next) {
        const std::int32_t column = parents[next->column];
        if (column < 0) {
          leak += next->weight;
        } else if (column != parent) {
          addCoupling(sums, count, column, next->weight);
        }
      }
    }
    lengths[parent] = count;
    leaks[parent] = leak;
    keys[parent] = fineKeys[children.rows[children.starts[parent]]];
  }
};

template <class Real>
struct PackRows {
  const std::uint32_t* roomStarts;
  const Coupling<Real>* room;
  const std::uint32_t* starts;
  Coupling<Real>* couplings;

  KINEMA_HOST_DEVICE void operator()(std::int64_t row) const {
    const Coupling<Real>* from = room + roomStarts[row];
    for (std::uint32_t n = starts[row]; n < starts[row + 1]; ++n) couplings[n] = *from++;
  }
};

}  // namespace kinema
