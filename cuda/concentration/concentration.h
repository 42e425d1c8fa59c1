// Counts the particles of all ranks in the cells of all ranks. Everything that takes Ranks or a Context is
// collective.
#pragma once

#include <optional>

#include "concentration/rank_search.h"
#include "concentration/tally.h"
#include "core/devices/device_choice.h"

namespace kinema {

/// Cells that are copies of others, on this rank or another, and show their values.
struct GhostCells {
  std::vector<std::int32_t> cells;
  std::vector<Vec3d> centres;
};

class Concentration {
public:
  /// The cloud is on the host. It has weights on every rank that has particles, or on none.
  Concentration(Ranks& ranks, CellBins& bins, Cloud cloud, GhostCells ghosts);

  MemoryNeed needOn(const Device& device) const;

  /// This rank's cells, on the host, and the strays of all ranks.
  CellTally compute(Context& context) const;

private:
  CellTally tallyAlone(Context& context) const;
  CellTally tallyOnRanks(Context& context, const RankSearch& search) const;
  void fillGhosts(Context& context, const RankSearch& search, const CellTally& tally) const;

  CellBins& bins_;
  Cloud cloud_;
  bool hasWeights_;
  std::vector<std::int32_t> ghosts_;
  std::optional<RankSearch> forParticles_;  ///< none on one rank
  std::optional<RankSearch> forGhosts_;     ///< none if no rank has any
};

}  // namespace kinema
