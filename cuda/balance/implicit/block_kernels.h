// A grid is coarsened in blocks of two samples a side. Each part of a block that is connected becomes an
// aggregate, so pores on either side of a wall stay apart.
#pragma once

#include "balance/implicit/grid_stencil.h"
#include "spatial/morton.h"

namespace kinema {

/// The low bits of a block's Morton key, which are all that tell neighbours apart.
KINEMA_HOST_DEVICE std::uint32_t blockKey(int i, int j, int k) {
  return std::uint32_t(spreadBits(i & 0x7FF) | spreadBits(j & 0x7FF) << 1U | spreadBits(k & 0x7FF) << 2U);
}

struct GridBlocks {
  /// In a block's labels, which have four bits for each corner: a sample that is no unknown.
  static constexpr unsigned unlabelled = 15;

  Lattice lattice;
  int begin[3];
  std::uint32_t counts[3];
  std::uint32_t* labels;
  std::uint32_t* firsts;  ///< each block's first aggregate, and then their count

  KINEMA_HOST_DEVICE std::int64_t count() const { return std::int64_t(counts[0]) * counts[1] * counts[2]; }

  KINEMA_HOST_DEVICE Sample firstSample(std::int64_t block) const {
    const std::uint32_t row = std::uint32_t(block) / counts[0];
    const std::uint32_t k = row / counts[1];
    return lattice.sample(begin[0] + 2 * int(block - row * counts[0]),
                          begin[1] + 2 * int(row - k * counts[1]), begin[2] + 2 * int(k));
  }

  KINEMA_HOST_DEVICE Sample corner(const Sample& first, int n) const {
    return {{first.at[0] + (n & 1), first.at[1] + (n >> 1 & 1), first.at[2] + (n >> 2)},
            first.index + (n & 1) + (n >> 1 & 1) * lattice.stride[1] + (n >> 2) * lattice.stride[2]};
  }

  KINEMA_HOST_DEVICE static unsigned labelOf(std::uint32_t labels, int corner) {
    return labels >> 4 * corner & 15U;
  }
};

/// A stencil that is read a sample at a time.
template <class Real>
struct StencilRows : GridStencil<Real> {
  GridBlocks blocks;

  KINEMA_HOST_DEVICE std::int64_t neighbour(const Sample& s, int face) const {
    return blocks.lattice.neighbour<0>(s, face / 2, 2 * (face % 2) - 1);
  }

  KINEMA_HOST_DEVICE Real coupling(const Sample& s, int face) const {
    if (this->kind == Weights::Even) return this->evenWeights[face / 2];
    if (this->kind == Weights::Tables)
      return this->template weight<Weights::Tables>(s, face / 2, face % 2, 0);
    return this->template weight<Weights::Stored>(s, face / 2, face % 2, neighbour(s, face));
  }
};

/// Labels each block's samples, and counts its aggregates. Two samples are joined if their coupling is strong
/// for both. One that is left alone joins a neighbour if the coupling is strong for itself.
template <class Real>
struct LabelBlocks {
  static constexpr Real strong = Real(0.2);

  StencilRows<Real> rows;

  KINEMA_HOST_DEVICE void operator()(std::int64_t block) const {
    const GridBlocks& blocks = rows.blocks;
    const Sample first = blocks.firstSample(block);
    Links codes[8];
    KINEMA_UNROLL
    for (int n = 0; n < 8; ++n) {
      const Sample s = blocks.corner(first, n);
      const bool isInside = s.at[0] < blocks.lattice.size[0] && s.at[1] < blocks.lattice.size[1] &&
                            s.at[2] < blocks.lattice.size[2];
      codes[n] = isInside ? rows.codes[s.index] : 0;
    }
    if (labelSimply(block, codes)) return;

    unsigned members[8];  // a bit for each corner in the same aggregate; 0 if this one is no unknown
    Real strongest[8];
    Real inner[8][3];  // toward the block's other corner along each axis; -1 if they are not coupled
    KINEMA_UNROLL
    for (int n = 0; n < 8; ++n) {
      const Sample s = blocks.corner(first, n);
      const Links code = codes[n];
      members[n] = hasLink(code, isUnknownBit) ? 1U << n : 0;
      strongest[n] = 0;
      KINEMA_UNROLL
      for (int face = 0; face < 6; ++face) {
        const Real weight = hasLink(code, face) ? rows.coupling(s, face) : -1;
        strongest[n] = larger(strongest[n], weight);
        if (face % 2 != (n >> face / 2 & 1)) inner[n][face / 2] = weight;
      }
    }

    const auto strength = [&](int n, int axis) {
      const Real there = inner[n][axis];
      const Real back = inner[n ^ 1 << axis][axis];
      return there < 0 || back < 0 ? Real(-1) : (there + back) / 2;
    };
    const auto join = [&](unsigned joined) {
      KINEMA_UNROLL
      for (int n = 0; n < 8; ++n) members[n] = (joined >> n & 1U) != 0 ? joined : members[n];
    };
    KINEMA_UNROLL
    for (int edge = 0; edge < 24; ++edge) {
      const int n = edge / 3;
      const int other = n ^ 1 << edge % 3;
      if (other > n && members[n] != members[other] &&
          strength(n, edge % 3) >= strong * larger(strongest[n], strongest[other]))
        join(members[n] | members[other]);
    }
    KINEMA_UNROLL
    for (int n = 0; n < 8; ++n) {
      if (members[n] != 1U << n) continue;
      const Real leak = hasLink(codes[n], hasLeakBit) ? rows.leaks[blocks.corner(first, n).index] : 0;
      Real best = strong * larger(strongest[n], leak);
      unsigned joined = members[n];
      KINEMA_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        if (strength(n, axis) >= best) joined = 1U << n | members[n ^ 1 << axis];
        best = larger(best, strength(n, axis));
      }
      join(joined);
    }

    std::uint32_t labels = ~0U;
    unsigned count = 0;
    KINEMA_UNROLL
    for (int n = 0; n < 8; ++n) {
      if (members[n] == 0 || (members[n] & ((1U << n) - 1)) != 0) continue;
      KINEMA_UNROLL
      for (int m = 0; m < 8; ++m)
        labels ^= (members[n] >> m & 1U) * (GridBlocks::unlabelled ^ count) << 4 * m;
      ++count;
    }
    blocks.labels[block] = labels;
    blocks.firsts[block] = count;
  }

private:
  /// Most blocks have no unknown, or are joined throughout by even couplings. Returns whether this one is so.
  KINEMA_HOST_DEVICE bool labelSimply(std::int64_t block, const Links* codes) const {
    const Real* even = rows.evenWeights;
    bool isWhole = rows.kind == Weights::Even && smaller(smaller(even[0], even[1]), even[2]) >=
                                                     strong * larger(larger(even[0], even[1]), even[2]);
    bool isEmpty = true;
    KINEMA_UNROLL
    for (int n = 0; n < 8; ++n) {
      const Links inward = (n & 1 ? 1U : 2U) | (n & 2 ? 4U : 8U) | (n & 4 ? 16U : 32U);
      isWhole = both(isWhole, (codes[n] & inward) == inward);
      isEmpty = both(isEmpty, codes[n] == 0);
    }
    if (!isWhole && !isEmpty) return false;
    rows.blocks.labels[block] = isWhole ? 0 : ~0U;
    rows.blocks.firsts[block] = isWhole ? 1 : 0;
    return true;
  }
};

struct WriteParents {
  GridBlocks blocks;
  std::int32_t* parents;

  KINEMA_HOST_DEVICE void operator()(std::int64_t block) const {
    const Sample first = blocks.firstSample(block);
    KINEMA_UNROLL
    for (int n = 0; n < 8; ++n) {
      const unsigned label = GridBlocks::labelOf(blocks.labels[block], n);
      if (label != GridBlocks::unlabelled)
        parents[blocks.corner(first, n).index] = std::int32_t(blocks.firsts[block] + label);
    }
  }
};

/// Counts the couplings of each block's aggregates, or with `couplings` writes their rows.
template <class Real>
struct SumBlockRows {
  StencilRows<Real> rows;
  const std::int32_t* parents;
  std::uint32_t* starts;
  Coupling<Real>* couplings;
  Real* leaks;
  std::uint32_t* keys;

  KINEMA_HOST_DEVICE void operator()(std::int64_t block) const {
    const GridBlocks& blocks = rows.blocks;
    const Sample first = blocks.firstSample(block);
    for (std::uint32_t parent = blocks.firsts[block]; parent < blocks.firsts[block + 1]; ++parent) {
      Coupling<Real> row[32];
      int count = 0;
      Real leak = 0;
      const std::uint32_t labels = blocks.labels[block];
      const unsigned label = parent - blocks.firsts[block];
      Links codes[8];
      KINEMA_UNROLL
      for (int n = 0; n < 8; ++n) {
        const std::int64_t index = blocks.corner(first, n).index;
        codes[n] = GridBlocks::labelOf(labels, n) == label ? rows.codes[index] : 0;
        if (hasLink(codes[n], hasLeakBit)) leak += rows.leaks[index];
      }
      // The samples on one side mostly meet one aggregate, so their run is summed before the row is searched.
      Coupling<Real> run{-1, 0};
      KINEMA_UNROLL
      for (int face = 0; face < 6; ++face) {
        const std::int64_t outward = rows.neighbour(blocks.corner(first, face % 2 << face / 2), face) -
                                     blocks.corner(first, face % 2 << face / 2).index;
        KINEMA_UNROLL
        for (int n = 0; n < 8; ++n) {
          const bool staysInBlock = face % 2 != (n >> face / 2 & 1);
          if ((staysInBlock && labels == 0) || !hasLink(codes[n], face)) continue;
          const Sample s = blocks.corner(first, n);
          const std::int32_t column = parents[staysInBlock ? rows.neighbour(s, face) : s.index + outward];
          if (column == std::int32_t(parent)) continue;
          if (column != run.column) {
            if (run.column >= 0) addCoupling(row, count, run.column, run.weight);
            run = {column, 0};
          }
          if (couplings != nullptr) run.weight += rows.coupling(s, face);
        }
      }
      if (run.column >= 0) addCoupling(row, count, run.column, run.weight);
      if (couplings == nullptr) {
        starts[parent] = count;
        continue;
      }
      for (int n = 0; n < count; ++n) couplings[starts[parent] + n] = row[n];
      leaks[parent] = leak;
      keys[parent] = blockKey((first.at[0] - blocks.begin[0]) / 2, (first.at[1] - blocks.begin[1]) / 2,
                              (first.at[2] - blocks.begin[2]) / 2);
    }
  }
};

template <class Real>
struct SumBlocks {
  GridBlocks blocks;
  const Real* fine;
  Real* coarse;

  KINEMA_HOST_DEVICE void operator()(std::int64_t block) const {
    const std::uint32_t labels = blocks.labels[block];
    if (labels == ~0U) return;
    const Sample first = blocks.firstSample(block);
    if (labels == 0) {
      Real sum = 0;
      KINEMA_UNROLL
      for (int n = 0; n < 8; ++n) sum += fine[blocks.corner(first, n).index];
      coarse[blocks.firsts[block]] = sum;
      return;
    }
    Real values[8];
    KINEMA_UNROLL
    for (int n = 0; n < 8; ++n) {
      const bool counts = GridBlocks::labelOf(labels, n) != GridBlocks::unlabelled;
      values[n] = choose<Real>(counts, fine[counts ? blocks.corner(first, n).index : first.index], 0);
    }
    const std::uint32_t begin = blocks.firsts[block];
    for (std::uint32_t parent = begin; parent < blocks.firsts[block + 1]; ++parent) {
      Real sum = 0;
      KINEMA_UNROLL
      for (int n = 0; n < 8; ++n)
        sum += choose<Real>(GridBlocks::labelOf(labels, n) == parent - begin, values[n], 0);
      coarse[parent] = sum;
    }
  }
};

template <class Real>
struct TakeFromBlocks {
  GridBlocks blocks;
  const Real* coarse;
  Real weight;
  Real keep;
  Real* fine;

  KINEMA_HOST_DEVICE void operator()(std::int64_t block) const {
    const std::uint32_t labels = blocks.labels[block];
    if (labels == ~0U) return;
    const Sample first = blocks.firstSample(block);
    const Real* own = coarse + blocks.firsts[block];
    // Every load comes before the first store, so that they are all in flight at once.
    Real values[8] = {};
    if (labels == 0) {
      KINEMA_UNROLL
      for (int n = 0; n < 8; ++n) values[n] = keep * fine[blocks.corner(first, n).index] + weight * own[0];
      KINEMA_UNROLL
      for (int n = 0; n < 8; ++n) fine[blocks.corner(first, n).index] = values[n];
      return;
    }
    KINEMA_UNROLL
    for (int n = 0; n < 8; ++n) {
      const unsigned label = GridBlocks::labelOf(labels, n);
      if (label != GridBlocks::unlabelled)
        values[n] = keep * fine[blocks.corner(first, n).index] + weight * own[label];
    }
    KINEMA_UNROLL
    for (int n = 0; n < 8; ++n) {
      if (GridBlocks::labelOf(labels, n) != GridBlocks::unlabelled)
        fine[blocks.corner(first, n).index] = values[n];
    }
  }
};

}  // namespace kinema
