// Finds the rank and the cell that each point counts in. Everything here is collective.
#pragma once

#include "concentration/bins.h"
#include "core/rank_lists.h"

namespace kinema {

struct Homes {
  std::vector<CellPlacement> placements;
  std::vector<int> ranks;  ///< this one for a point that has no cell
};

/// A point is sent to the ranks that have cells near it, and the best answer wins. Only a point that is far
/// from a surface goes to every rank.
class RankSearch {
public:
  /// The cloud is on the host.
  RankSearch(Ranks& ranks, const CellBins& bins, const Cloud& cloud);

  /// The most points that this rank may be asked to place, or be home to.
  std::int64_t mostArrivals() const { return mostArrivals_; }

  Homes findHomes(Context& context) const;

private:
  /// Which point is sent to which rank.
  struct Questions {
    std::vector<std::int32_t> points;
    std::vector<int> ranks;
  };

  void ask(Context& context, const Questions& questions, Homes& homes) const;

  const CellBins& bins_;
  Cloud cloud_;
  Questions near_;
  std::int64_t mostArrivals_ = 0;
};

}  // namespace kinema
