#include "concentration/concentration.h"

#include "core/error.h"
#include "core/transfers.h"

namespace kinema {

Concentration::Concentration(Ranks& ranks, CellBins& bins, Cloud cloud, GhostCells ghosts)
    : bins_(bins),
      cloud_(std::move(cloud)),
      hasWeights_(ranks.any(bool(cloud_.weights))),
      ghosts_(std::move(ghosts.cells)) {
  // One rank may get them all.
  const std::int64_t total = startsOfLists(ranks, cloud_.count).back();
  if (constexpr auto most = std::numeric_limits<std::int32_t>::max() - 1; total > most)
    throw Error("There are ", total, " particles, and the limit is ", most, ". Thin them with Mask Points.");
  if (!ranks.isAlone()) forParticles_.emplace(ranks, bins, cloud_);
  if (ranks.any(!ghosts_.empty()))
    forGhosts_.emplace(ranks, bins, Cloud{std::int64_t(ghosts_.size()), cpuDevice().upload(ghosts.centres)});
}

MemoryNeed Concentration::needOn(const Device& device) const {
  const auto most = double(std::max(forParticles_ ? forParticles_->mostArrivals() : cloud_.count,
                                    forGhosts_ ? forGhosts_->mostArrivals() : 0));
  const double cells = bins_.cellCount();
  const double held = most * (sizeof(Vec3d) + sizeof(CellPlacement) + (hasWeights_ ? sizeof(double) : 0));
  const double tallying = bins_.bytesOn(device, 0) + tallyBytes(most, cells, hasWeights_);
  return {held + std::max(bins_.bytesOn(device, most), tallying), 2 * cells * sizeof(double)};
}

CellTally Concentration::tallyAlone(Context& context) const {
  Device& device = context.device();
  const Buffer placements =
      bins_.place(context, {cloud_.count, readableOnDevice(device, cloud_.points), {}, cloud_.roundOff});
  context.setProgress(0.6);
  return tallyCells(context, bins_, placements,
                    hasWeights_ ? readableOnDevice(device, cloud_.weights) : Buffer(), cloud_.count);
}

CellTally Concentration::tallyOnRanks(Context& context, const RankSearch& search) const {
  Ranks& ranks = context.ranks();
  Device& device = context.device();
  const Homes homes = search.findHomes(context);
  context.setProgress(0.6);
  Strays strays{};
  std::vector<int> destinations;
  std::vector<CellPlacement> placements;
  std::vector<double> weights;
  for (std::int64_t n = 0; n < cloud_.count; ++n) {
    if (homes.placements[n].cell < 0) {
      ++strays.outside;
      continue;
    }
    destinations.push_back(homes.ranks[n]);
    placements.push_back(homes.placements[n]);
    if (hasWeights_) weights.push_back(cloud_.weights.as<double>()[n]);
  }
  const AllToAll delivery(ranks, destinations);
  placements = delivery.carry(placements.data());
  if (hasWeights_) weights = delivery.carry(weights.data());
  CellTally tally =
      tallyCells(context, bins_, device.upload(placements), hasWeights_ ? device.upload(weights) : Buffer(),
                 std::int64_t(placements.size()));
  strays.merge(std::exchange(tally.strays, {}));
  for (const Strays& some : ranks.gather(strays)) tally.strays.merge(some);
  return tally;
}

// A ghost's original is the cell that holds its centre.
void Concentration::fillGhosts(Context& context, const RankSearch& search, const CellTally& tally) const {
  constexpr float widestGap = 0.1F;
  auto* counts = tally.counts.as<double>();
  auto* concentrations = tally.concentrations.as<double>();
  const Homes homes = search.findHomes(context);
  const AllToAll delivery(context.ranks(), homes.ranks);
  std::vector<std::array<double, 2>> values;
  for (const CellPlacement& original : delivery.carry(homes.placements.data())) {
    values.emplace_back();
    if (original.cell >= 0 && original.gap < widestGap)
      values.back() = {counts[original.cell], concentrations[original.cell]};
  }
  values = delivery.carryBack(std::move(values));
  for (std::size_t n = 0; n < ghosts_.size(); ++n) {
    counts[ghosts_[n]] = values[n][0];
    concentrations[ghosts_[n]] = values[n][1];
  }
}

CellTally Concentration::compute(Context& context) const {
  bins_.moveTo(context);
  context.setProgress(0.2);
  CellTally tally = forParticles_ ? tallyOnRanks(context, *forParticles_) : tallyAlone(context);
  for (Buffer* values : {&tally.counts, &tally.concentrations})
    *values = readableOnHost(context.device(), *values);
  if (forGhosts_) fillGhosts(context, *forGhosts_, tally);
  return tally;
}

}  // namespace kinema
