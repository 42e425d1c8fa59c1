#include "concentration/rank_search.h"

#include "core/heartbeat.h"
#include "core/transfers.h"

namespace kinema {

RankSearch::RankSearch(Ranks& ranks, const CellBins& bins, const Cloud& cloud) : bins_(bins), cloud_(cloud) {
  constexpr std::int32_t pointsPerBeat = 1 << 15;
  std::vector<int> near{0};
  for (std::int32_t point = 0; point < cloud.count; ++point) {
    if (point % pointsPerBeat == 0) Heartbeat::beatIfDue();
    if (!ranks.isAlone()) bins.findRanksNear(cloud.points.as<Vec3d>()[point], cloud.roundOff, near);
    near_.ranks.insert(near_.ranks.end(), near.begin(), near.end());
    near_.points.resize(near_.ranks.size(), point);
  }
  mostArrivals_ = bins.takesNearest() ? startsOfLists(ranks, cloud.count).back()
                                      : AllToAll(ranks, near_.ranks).arrivalStarts().back();
}

void RankSearch::ask(Context& context, const Questions& questions, Homes& homes) const {
  Device& device = context.device();
  const AllToAll delivery(context.ranks(), questions.ranks);
  std::vector<Vec3d> points;
  points.reserve(questions.points.size());
  for (const std::int32_t point : questions.points) points.push_back(cloud_.points.as<Vec3d>()[point]);
  points = delivery.carry(points.data());
  const Cloud arrived{std::int64_t(points.size()), device.upload(points), {}, cloud_.roundOff};
  const std::vector<CellPlacement> answers =
      delivery.carryBack(listOnHost<CellPlacement>(device, bins_.place(context, arrived)));
  for (std::size_t n = 0; n < answers.size(); ++n) {
    const std::int32_t point = questions.points[n];
    if (answers[n].score >= homes.placements[point].score) continue;
    homes.placements[point] = answers[n];
    homes.ranks[point] = questions.ranks[n];
  }
}

Homes RankSearch::findHomes(Context& context) const {
  Ranks& ranks = context.ranks();
  Homes homes{std::vector<CellPlacement>(cloud_.count), std::vector<int>(cloud_.count, ranks.rank())};
  ask(context, near_, homes);
  if (ranks.isAlone()) return homes;
  Questions everywhere;
  for (std::int32_t point = 0; point < cloud_.count; ++point) {
    if (bins_.isFinal(homes.placements[point])) continue;
    for (int rank = 0; rank < ranks.size(); ++rank) everywhere.ranks.push_back(rank);
    everywhere.points.resize(everywhere.ranks.size(), point);
  }
  ask(context, everywhere, homes);
  return homes;
}

}  // namespace kinema
