// What a byte costs on awkward grids, against a periodic cube in Single. A step's bytes are the field read
// and written and the velocity read; a mask's are not counted.
#include "core/error.h"
#include "field_case.h"

namespace kinema::bench {
namespace {

template <class Real>
double picosecondsPerByte(FieldJob job, const Grid& grid, const FieldRun& run) {
  const int arrays = 2 + (!job ? 0 : grid.isFlat() ? 2 : 3);
  return 1e3 / (run.gigacellsPerSecond(grid) * arrays * sizeof(Real));
}

double rmsDifference(Device& device, const Grid& grid, const Buffer& inSingle, const Buffer& inDouble) {
  const Buffer one = device.download(inSingle);
  const Buffer other = device.download(inDouble);
  double sum = 0;
  const std::int64_t count = grid.count();
  for (std::int64_t n = 0; n < count; ++n) sum += std::pow(one.as<float>()[n] - other.as<double>()[n], 2);
  return std::sqrt(sum / double(count));
}

void cliffs(Context& context, FieldJob job) {
  const int n = sized(context, 512, 256, 32);
  const Grid cube = Grid::uniform({n, n, n}, Boundary::Periodic);
  const FieldRun plain = runOnWaves<float>(context, job, cube, n);
  const auto row = [&](const std::string& name, double cost) {
    report(context, {concat(nameOf(job), " cliff, ", name), "ps/B", cost, concat("plain ", n, "^3"),
                     picosecondsPerByte<float>(job, cube, plain), "<= 2"});
    context.device().pool().releaseIdle();
  };
  const auto compare = [&](const std::string& name, const Grid& grid, bool isMasked = false) {
    row(name, picosecondsPerByte<float>(job, grid, runOnWaves<float>(context, job, grid, n, isMasked)));
  };

  compare(concat(n - 3, "^3"), Grid::uniform({n - 3, n - 3, n - 3}, Boundary::Periodic));
  compare("masked", cube, true);
  compare("Zero Gradient", Grid::uniform({n, n, n}, Boundary::ZeroGradient));
  Grid fixed = Grid::uniform({n, n, n}, Boundary::FixedValue);
  compare("Fixed Value", fixed);
  for (Axis& axis : fixed.axes) axis.cellCentred = true;
  compare("Fixed Value on cells", fixed);

  constexpr int thin = 8;
  const int wide = n * int(std::lround(std::sqrt(double(n) / thin)));
  for (int axis = 0; axis < 3; ++axis) {
    std::array sizes{wide, wide, wide};
    sizes[axis] = thin;
    compare(concat("slab ", sizes[0], "x", sizes[1], "x", sizes[2]),
            Grid::uniform(sizes, Boundary::Periodic));
  }
  const int side = n * int(std::lround(std::sqrt(n)));
  compare(concat("2D ", side, "^2"), Grid::uniform({side, 1, side}, Boundary::Periodic));

  const FieldRun precise = runOnWaves<double>(context, job, cube, n);
  checkAgreement("Single", rmsDifference(context.device(), cube, plain.values, precise.values), 1e-3);
  row("Double", picosecondsPerByte<double>(job, cube, precise));
}

const bool added =
    addJob("cliffs-diffusion", [](Context& context) { cliffs(context, {}); }) &&
    addJob("cliffs-semi-lagrangian", [](Context& context) { cliffs(context, Scheme::SemiLagrangian); }) &&
    addJob("cliffs-maccormack", [](Context& context) { cliffs(context, Scheme::MacCormack); }) &&
    addJob("cliffs-conservative", [](Context& context) { cliffs(context, Scheme::Conservative); });

}  // namespace
}  // namespace kinema::bench
