// Typed Gray-Scott through the solver that the filter calls, with the data already on the device. A run's
// time includes its set-up. reaction_peers.py compares it with other programs.
#include "bench.h"
#include "core/error.h"
#include "growth.h"
#include "unit/support/reaction_problems.h"

namespace kinema::bench {
namespace {

void typedGrayScott(Context& context) {
  Device& device = context.device();
  const int size = sized(context, 8192, 1024, 64);
  constexpr int steps = 512;
  const Grid grid = Grid::uniform({size, 1, size}, Boundary::Periodic);
  const ReactionProblem problem =
      scatteredReaction(device, grid, grayScott(), {Stepping::Euler, 0, 0.5, 0, 0.5 * steps});
  State end;
  const double seconds = bestSeconds(context, [&] { end = reacted(context, problem); });
  checkAgreement("The number of steps", std::abs(double(end.steps - steps)), 0);
  const double gigacells = double(grid.count()) / 1e9;
  Row row{"typed Gray-Scott, " + std::to_string(size) + "^2", "Gcell/s", gigacells * steps / seconds,
          "copy limit"};
  row.theirs = gigacells / bestSeconds(context, [&] {
                 for (const Buffer& field : end.buffers) device.duplicate(field);
               });
  report(context, row);
}

Trial grown(Context& context, double scale) {
  const int size = int(sized(context, 8192, 1024, 64) * std::sqrt(scale));
  constexpr int steps = 128;
  const Grid grid = Grid::uniform({size, 1, size}, Boundary::Periodic);
  const ReactionProblem problem =
      scatteredReaction(context.device(), grid, grayScott(), {Stepping::Euler, 0, 0.5, 0, 0.5 * steps});
  const double seconds = bestSeconds(
      context, [&] { reacted(context, problem); }, 2);
  return {concat("typed Gray-Scott, ", size, "^2"), "Gcell/s", 1e-9 * size * size * steps / seconds};
}

const bool added = addJob("reactions", typedGrayScott) && addGrowth("reactions", grown);

}  // namespace
}  // namespace kinema::bench
