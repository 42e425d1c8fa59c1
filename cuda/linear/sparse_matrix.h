// Every matrix here is a network: row i of A·x is leak_i·x_i + Σ weight_ij·(x_i − x_j). Differences lose no
// digits where x is nearly level, and a part of the network without a leak is exactly singular.
#pragma once

#include <cstdint>

#include "core/algorithms/counts.h"
#include "linear/ghost_exchange.h"

namespace kinema {

template <class Real>
struct alignas(2 * sizeof(Real)) Coupling {
  std::int32_t column;
  Real weight;
};

/// Adds to a row that holds each column once.
template <class Real>
KINEMA_HOST_DEVICE void addCoupling(Coupling<Real>* row, int& count, std::int32_t column, Real weight) {
  int place = 0;
  while (place < count && row[place].column != column) ++place;
  row[place] = {column, place < count ? row[place].weight + weight : weight};
  count += int(place == count);
}

template <class Real>
struct SparseRows {
  const std::uint32_t* starts;
  const Coupling<Real>* couplings;
  const Real* leaks;

  KINEMA_HOST_DEVICE const Coupling<Real>* begin(std::int64_t row) const { return couplings + starts[row]; }
  KINEMA_HOST_DEVICE const Coupling<Real>* end(std::int64_t row) const { return begin(row + 1); }
};

/// Compressed rows on a device. Row j lists column i whenever row i lists column j, if only with a weight of
/// 0. A ghost's row is empty, and has no leak.
template <class Real>
struct SparseMatrix {
  std::int64_t size = 0;  ///< ghosts included
  Buffer starts{};
  Buffer couplings{};
  Buffer leaks{};
  /// A 32-bit Morton key for each row. Where couplings are alike, rows with near keys are joined first.
  Buffer keys{};
  GhostExchange ghosts{};
  bool isSymmetric = true;

  SparseRows<Real> rows() const {
    return {starts.as<std::uint32_t>(), couplings.as<Coupling<Real>>(), leaks.as<Real>()};
  }
};

/// Turns the lengths of rows into their starts, and returns the total. Throws Error if that passes 32 bits.
std::int64_t placeRows(Context& context, Counts& lengths, std::int64_t rows);

/// Throws Error if a rank has more rows than 32-bit indices can number.
void checkRowCount(std::int64_t rows);

}  // namespace kinema
