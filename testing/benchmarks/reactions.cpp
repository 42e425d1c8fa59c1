// Typed Gray-Scott through the solver that the filter calls, with the data already on the device. A run's
// time includes its set-up. reaction_peers.py compares it with other programs.
#include "../unit/reaction_problems.h"
#include "bench.h"

namespace kinema::bench {
namespace {

void typedGrayScott(Context& context) {
  Device& device = context.device();
  const int size = device.isGpu() ? 8192 : 1024;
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

const bool added = addJob("reactions", typedGrayScott);

}  // namespace
}  // namespace kinema::bench
