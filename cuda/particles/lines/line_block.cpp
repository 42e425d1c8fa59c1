#include "particles/lines/line_block.h"

#include <algorithm>

#include "core/device.h"
#include "core/error.h"
#include "core/rank_lists.h"

namespace kinema {

double LineBlock::bytes() const {
  auto total = double(segments.size() * sizeof(LineSegment));
  for (const ParticleColumn& column : columns) total += double(column.tuples.bytes());
  return total;
}

LineBlock sendToOwners(Ranks& ranks, const SeedOwners& owners, const LineBlock& block) {
  std::vector<int> ofSegments;
  std::vector<int> ofPoints;
  for (const LineSegment& segment : block.segments) {
    ofSegments.push_back(owners.ownerOf(segment.seed));
    ofPoints.insert(ofPoints.end(), segment.count, ofSegments.back());
  }
  LineBlock arrived{AllToAll(ranks, ofSegments).carry(block.segments.data()), {}};
  std::int64_t first = 0;
  for (LineSegment& segment : arrived.segments) segment.first = std::exchange(first, first + segment.count);

  const AllToAll delivery(ranks, ofPoints);
  for (const auto& [tuples, bytes] : block.columns) {
    std::vector<char> packed(ofPoints.size() * bytes);
    char* next = packed.data();
    for (const LineSegment& segment : block.segments)
      next = std::copy_n(tuples.as<char>() + segment.first * bytes, segment.count * bytes, next);
    arrived.columns.push_back({delivery.carryBytes(packed.data(), bytes), bytes});
  }
  return arrived;
}

void checkLinesFit(double bytes, const LineSettings& settings) {
  if (bytes <= settings.budgetBytes) return;
  throw Error("The streamlines have passed ", toMebibytes(std::size_t(bytes)), " MiB, and ",
              toMebibytes(std::size_t(settings.budgetBytes)),
              " MiB is available for them. Use fewer seeds, lower MaximumLength or MaximumSteps, or raise "
              "MemoryLimit if it is set.");
}

}  // namespace kinema
