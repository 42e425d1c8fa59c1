#include "volumes/sample_search.h"

#include "core/transfers.h"
#include "mesh/simplex_mesh.h"

namespace kinema {
namespace {

double squareTo(const BvhNode& node, const Vec3d& place) {
  double sum = 0;
  for (int a = 0; a < 3; ++a)
    sum += std::pow(std::max({node.low[a] - place[a], place[a] - node.high[a], 0.0}), 2);
  return sum;
}

Vec3d placeToSeek(const ControlVolumes& volumes, const Vec3d& point) {
  const JoinedCells& cells = volumes.cells();
  return std::isfinite(largestMagnitude(point) + point.x + point.y + point.z) ? cells.metric().toMesh(point)
                                                                              : Vec3d{};
}

}  // namespace

std::vector<std::int32_t> nearestOwnSamples(Context& context, const ControlVolumes& volumes,
                                            const std::vector<Vec3d>& places) {
  std::vector<std::int32_t> nearest(places.size(), -1);
  if (places.empty() || volumes.ownCount() == 0) return nearest;
  // Every point of a vertex is listed, since one on a periodic face is in two places.
  const JoinedCells& cells = volumes.cells();
  std::vector<std::pair<std::int32_t, Vec3d>> targets;
  const double scale = 1 / cells.spacing();
  targets.reserve(volumes.ownCount());
  for (std::int32_t sample = 0; sample < volumes.ownCount(); ++sample)
    targets.emplace_back(sample, scale * volumes.place(sample));
  const bool hasImages = !volumes.onCells() && largestMagnitude(cells.periods()) > 0;
  for (std::int64_t point = 0; hasImages && point < cells.source().cells.pointCount; ++point) {
    const std::int32_t sample = cells.vertexOf(point) >= 0 ? volumes.sampleOf(cells.vertexOf(point)) : -1;
    if (sample >= 0 && sample < volumes.ownCount())
      targets.emplace_back(sample, scale * cells.placeOfPoint(point));
  }
  const auto count = std::int64_t(targets.size());
  const Buffer boxes = uploadEach<BoundingBox>(cpuDevice(), count, [&](std::int64_t n) {
    return boxAround(targets[n].second, targets[n].second, 0.0);
  });
  const Bvh bvh = buildBvh(context, boxes.as<BoundingBox>(), count);
  const BvhView tree = bvh.view();
  forEachWith<char>(context, std::int64_t(places.size()), [&](std::int64_t n, char) {
    const Vec3d place = scale * places[n];
    const auto squareOf = [&](std::int32_t target) {
      return dot(targets[target].second - place, targets[target].second - place);
    };
    // Going straight down gives a near sample, which lets the walk pass over most of the tree.
    std::int32_t index = rootNode(tree.count);
    while (!isLeafNode(index)) {
      const std::int32_t left = tree.node(index).child;
      const std::int32_t right = tree.node(left).skip;
      index = squareTo(tree.node(left), place) <= squareTo(tree.node(right), place) ? left : right;
    }
    std::int32_t best = tree.node(index).child;
    walkBvh(tree, [&](const BvhNode& node, const LeafRange& leaves) {
      if (!(squareTo(node, place) < squareOf(best))) return false;
      if (leaves.end - leaves.first == 1 && squareOf(node.child) < squareOf(best)) best = node.child;
      return true;
    });
    nearest[n] = targets[best].first;
  });
  return nearest;
}

NearestSamples::NearestSamples(Context& context, const ControlVolumes& volumes,
                               const std::vector<Vec3d>& points) {
  Ranks& ranks = context.ranks();
  const MeshSource& source = volumes.cells().source();
  const std::vector<std::int64_t> counts = ranks.gather(volumes.ownCount());
  std::vector<int> asked;
  std::vector<Vec3d> places;
  std::vector<std::size_t> ends;
  for (const Vec3d& point : points) {
    std::vector<int> near =
        source.halo ? source.halo->ranksAt(source.survey.chart.toMesh(point)) : std::vector<int>();
    const bool isFar = std::none_of(near.begin(), near.end(), [&](int rank) { return counts[rank] > 0; });
    for (int rank = 0; rank < ranks.size(); ++rank) {
      if (counts[rank] > 0 && (isFar || std::binary_search(near.begin(), near.end(), rank)))
        asked.push_back(rank);
    }
    places.resize(asked.size(), placeToSeek(volumes, point));
    ends.push_back(asked.size());
  }

  struct Answer {
    double distance;
    std::int32_t sample;
  };
  const AllToAll questions(ranks, asked);
  places = questions.carry(places.data());
  std::vector<Answer> answers;
  for (const std::int32_t sample : nearestOwnSamples(context, volumes, places))
    answers.push_back(
        {lengthOf(volumes.cells().between(places[answers.size()], volumes.place(sample))), sample});
  answers = questions.carryBack(std::move(answers));

  std::vector<int> owners;
  std::size_t first = 0;
  for (const std::size_t end : ends) {
    std::size_t best = first;
    for (; first < end; ++first) best = answers[first].distance < answers[best].distance ? first : best;
    owners.push_back(asked[best]);
    asked_.push_back(answers[best].sample);
  }
  delivery_ = std::make_unique<AllToAll>(ranks, owners);
  asked_ = delivery_->carry(asked_.data());
}

}  // namespace kinema
