#include "linear/aggregation.h"

#include "core/algorithms/sort.h"
#include "linear/aggregation_kernels.h"
#include "linear/vectors.h"

namespace kinema {
namespace {

constexpr int pairings = 3;
constexpr int handshakes = 3;
/// On an even grid, every pair up to a box of eight costs 3, and the next costs 6.
constexpr double usualHighestCost = 5;

/// Fills in the parents of this rank's own rows, and their count.
template <class Real>
Aggregates pairRows(Context& context, const SparseMatrix<Real>& matrix, const Buffer& masses,
                    double highestCost) {
  Device& device = context.device();
  const std::int64_t size = matrix.size;
  const Buffer mates = device.allocate<std::int32_t>(size);
  const Buffer choices = device.allocate<std::int32_t>(size);
  forEachItem(context, size, FillItems<std::int32_t>{mates.as<std::int32_t>(), unpaired});
  ChooseMates<Real> choose{matrix.rows(),
                           masses.as<Real>(),
                           matrix.keys.template as<std::uint32_t>(),
                           mates.as<std::int32_t>(),
                           matrix.isSymmetric,
                           false,
                           Real(highestCost),
                           2,
                           choices.as<std::int32_t>()};
  // Without a limit the point is to make progress, and the cheapest pair of all always shakes hands.
  if (highestCost == std::numeric_limits<Real>::max()) choose.slack = 1;
  for (int round = 0; round < handshakes; ++round) {
    forEachItem(context, size, choose, {32});
    forEachItem(context, size, Handshake{choices.as<std::int32_t>(), mates.as<std::int32_t>()});
  }
  choose.joinsPairs = true;
  forEachItem(context, size, choose, {32});

  Aggregates pairs{0, device.allocate<std::int32_t>(size)};
  Counts leaders(context, size);
  forEachItem(context, size,
              FindLeaders<Real>{masses.as<Real>(), mates.as<std::int32_t>(), choices.as<std::int32_t>(),
                                pairs.parents.as<std::int32_t>(), leaders.data()});
  pairs.count = leaders.scan();
  forEachItem(context, size,
              LookUpParents{leaders.buffer().as<std::int32_t>(), pairs.parents.as<std::int32_t>()});
  return pairs;
}

void findChildren(Context& context, std::int64_t size, Aggregates& aggregates) {
  Device& device = context.device();
  const auto count = std::uint32_t(aggregates.count);
  Buffer keys = device.allocate<std::uint64_t>(size);
  aggregates.childRows = device.allocate<std::int32_t>(size);
  forEachItem(context, size,
              KeyByParent{aggregates.parents.as<std::int32_t>(), count, keys.as<std::uint64_t>(),
                          aggregates.childRows.as<std::int32_t>()});
  radixSort(context, keys, aggregates.childRows, size, bitsToCount(count));
  aggregates.childStarts = device.allocate<std::uint32_t>(count + 1);
  forEachItem(
      context, size + 1,
      FindChildStarts{keys.as<std::uint64_t>(), size, count, aggregates.childStarts.as<std::uint32_t>()});
}

template <class Real>
SparseMatrix<Real> matrixOf(Context& context, const SparseMatrix<Real>& fine, const Aggregates& aggregates) {
  Device& device = context.device();
  const std::int64_t count = aggregates.count;
  SparseMatrix<Real> coarse;
  coarse.isSymmetric = fine.isSymmetric;
  coarse.ghosts = fine.ghosts.coarsened(context, aggregates.parents.as<std::int32_t>(), count);
  coarse.size = count + coarse.ghosts.ghostCount();
  coarse.leaks = zeroedVector<Real>(context, coarse.size);
  coarse.keys = zeroedVector<std::uint32_t>(context, coarse.size);

  Counts bounds(context, count);
  forEachItem(context, count, BoundCoarseRows{aggregates.children(), fine.rows().starts, bounds.data()});
  const Buffer room = device.allocate<Coupling<Real>>(bounds.scan());
  Counts lengths(context, coarse.size);
  forEachItem(context, coarse.size - count, FillItems<std::uint32_t>{lengths.data() + count, 0});
  forEachItem(context, count,
              SumCoarseRows<Real>{fine.rows(), fine.keys.template as<std::uint32_t>(),
                                  aggregates.parents.as<std::int32_t>(), aggregates.children(), bounds.data(),
                                  room.as<Coupling<Real>>(), lengths.data(), coarse.leaks.template as<Real>(),
                                  coarse.keys.template as<std::uint32_t>()},
              {64});
  coarse.couplings = device.allocate<Coupling<Real>>(lengths.scan());
  coarse.starts = lengths.buffer();
  forEachItem(context, count,
              PackRows<Real>{bounds.data(), room.as<Coupling<Real>>(), lengths.data(),
                             coarse.couplings.template as<Coupling<Real>>()});
  return coarse;
}

}  // namespace

template <class Real>
SparseMatrix<Real> aggregate(Context& context, const SparseMatrix<Real>& fine, Aggregates& aggregates) {
  SparseMatrix<Real> matrix = fine;
  Buffer masses = context.device().allocate<Real>(fine.size);
  forEachItem(context, fine.size, FindMasses<Real>{fine.rows(), masses.as<Real>()});
  for (int pairing = 0; pairing < pairings; ++pairing) {
    Aggregates pairs = pairRows(context, matrix, masses, usualHighestCost);
    // Poor pairs converge slowly, but a level that hardly shrinks would be worse.
    const auto ownRows = double(matrix.size - matrix.ghosts.ghostCount());
    if (pairing == 0 && double(pairs.count) > 0.8 * ownRows)
      pairs = pairRows(context, matrix, masses, std::numeric_limits<Real>::max());
    findChildren(context, matrix.size, pairs);
    matrix = matrixOf(context, matrix, pairs);

    const Buffer lighter = std::exchange(masses, zeroedVector<Real>(context, matrix.size));
    forEachItem(context, pairs.count,
                SumChildren<Real>{pairs.children(), lighter.as<Real>(), masses.as<Real>()});
    if (pairing == 0) {
      aggregates.parents = pairs.parents;
    } else {
      forEachItem(context, fine.size,
                  LookUpParents{pairs.parents.as<std::int32_t>(), aggregates.parents.as<std::int32_t>()});
    }
    aggregates.count = pairs.count;
  }
  findChildren(context, fine.size, aggregates);
  return matrix;
}

template SparseMatrix<float> aggregate(Context&, const SparseMatrix<float>&, Aggregates&);
template SparseMatrix<double> aggregate(Context&, const SparseMatrix<double>&, Aggregates&);

}  // namespace kinema
