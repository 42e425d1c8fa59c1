// The linear algebra of stiff reactions at one sample, as expressions that a pass can evaluate.
#pragma once

#include "equations/analysis/slopes.h"
#include "equations/model.h"

namespace kinema {

/// Row by row, the slope of each rate with respect to each field at the sample itself; none for 0.
/// Derivatives and means count as given.
std::vector<equations::Id> jacobianOf(equations::Graph& graph, const std::vector<equations::Id>& rates);

/// The slope of each rate with respect to the time.
std::vector<equations::Id> slopesInTime(equations::Graph& graph, const equations::Model& model,
                                        bool inputChanges);

/// The LU factors of W = 1 − time·Jacobian. Pivots are on the diagonal, in an order that keeps the factors
/// sparse.
class KineticsMatrix {
public:
  using Ids = std::vector<equations::Id>;

  KineticsMatrix(equations::Graph& graph, const Ids& jacobian, int count, equations::Id time);

  /// W⁻¹·values
  Ids solve(Ids values);

  /// (2W⁻¹ − W⁻²)·rates, which differs from the rates by the square of the time, and whose Jacobian has no
  /// eigenvalue past −2/time. An explicit method is thus stable on it, and stays of second order. This is a
  /// TASE operator (Bassenne, Fu and Mani 2021). It keeps the steady states and the conserved sums.
  Ids tamed(const Ids& rates, const Ids& slopesInTime);

  /// 1 if an odd number of modes grow faster than 1/time and one of their fields is moving, and else 0.
  equations::Id hasFastGrowth(const Ids& rates);

private:
  equations::Id& at(int row, int column) { return entries_[row * count_ + column]; }
  int cheapestPivot(const std::vector<int>& left);

  equations::Graph& graph_;
  equations::ChainRule rule_;
  const int count_;
  const equations::Id time_;
  Ids entries_;  ///< those on the diagonal are inverted
  std::vector<int> order_;
};

/// How many times the cost of a plain stage a tamed one is; infinite if its program would be too large.
double costOfTaming(const equations::Model& model);

}  // namespace kinema
