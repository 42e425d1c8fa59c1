#include "particles/lines/streamlines.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/thread_pool.h"
#include "particles/lines/line_steps.h"

namespace kinema {
namespace {

constexpr std::int64_t segmentsPerTask = 1024;

/// `next` is where each line's next point goes, and moves by `way`.
void copyBlock(const LineBlock& block, std::uint32_t firstSeed, int way, std::vector<std::int64_t>& next,
               const std::vector<Buffer>& columns) {
  parallelForRanges(
      std::int64_t(block.segments.size()), segmentsPerTask, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t n = begin; n < end; ++n) {
          const LineSegment& segment = block.segments[n];
          std::int64_t& place = next[segment.seed - firstSeed];
          for (std::size_t c = 0; c < columns.size(); ++c) {
            const auto words = std::int64_t(block.columns[c].tupleBytes / sizeof(std::uint32_t));
            const auto* from = block.columns[c].tuples.as<std::uint32_t>() + segment.first * words;
            auto* to = columns[c].as<std::uint32_t>() + place * words;
            if (way > 0) std::memcpy(to, from, segment.count * words * sizeof(std::uint32_t));
            for (std::int64_t point = 0; point < segment.count && way < 0; ++point) {
              for (std::int64_t word = 0; word < words; ++word)
                to[word - point * words] = from[word + point * words];
            }
          }
          place += way * segment.count;
        }
      });
}

}  // namespace

// A line is its backward half, reversed, and then its forward half. Both begin at the seed, so they overlap
// there.
Streamlines traceStreamlines(Context& context, ParticleDomain& domain, const SeedOwners& owners,
                             LineSettings settings, LineDirection direction,
                             const std::vector<SampledArray>& arrays) {
  const SeedRange own = owners.own();
  Streamlines lines{std::vector<std::int64_t>(own.count + 1),
                    {},
                    std::vector<ParticleStatus>(own.count),
                    std::vector<std::int16_t>(own.count),
                    std::vector<LineEnd>(own.count)};
  // The blocks and the lines are in memory together.
  settings.budgetBytes /= direction == LineDirection::Both ? 4 : 2;
  std::vector<LineBlock> halves[2];
  std::vector<std::int64_t> counts[2];
  for (const bool isForward : {false, true}) {
    const bool isTraced = direction != (isForward ? LineDirection::Backward : LineDirection::Forward);
    counts[isForward].assign(own.count, isTraced ? 0 : 1);
    if (isTraced) halves[isForward] = domain.traceLines(settings, !isForward, owners, arrays);
    for (const LineBlock& block : halves[isForward]) {
      for (const LineSegment& segment : block.segments) {
        const std::uint32_t line = segment.seed - own.first;
        counts[isForward][line] += segment.count;
        lines.statuses[line] = segment.status;
        lines.exitPatches[line] = segment.exitPatch;
        lines.ends[line] = segment.end;
      }
    }
  }
  std::vector<std::int64_t> seedPlaces(own.count);
  for (std::uint32_t line = 0; line < own.count; ++line) {
    seedPlaces[line] = lines.starts[line] + counts[0][line] - 1;
    lines.starts[line + 1] = seedPlaces[line] + counts[1][line];
  }
  for (const ParticleColumn& column : halves[direction != LineDirection::Backward].at(0).columns)
    lines.columns.push_back(cpuDevice().pool().allocate(lines.starts.back() * column.tupleBytes));
  for (const bool isForward : {false, true}) {
    std::vector<std::int64_t> next = seedPlaces;
    for (LineBlock& block : halves[isForward]) {
      context.poll();
      copyBlock(std::exchange(block, {}), own.first, isForward ? 1 : -1, next, lines.columns);
    }
  }
  return lines;
}

double bytesPerRound(std::int64_t lines, int maximumSteps, double tupleBytes) {
  return double(lines) *
         (pointsPerRound(lines, maximumSteps) * tupleBytes + 2 * sizeof(LineHead<Particle<double>>));
}

}  // namespace kinema
