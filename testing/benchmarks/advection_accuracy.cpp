// Error against time as the grid is refined: a Gaussian makes a quarter turn, at each scheme's automatic
// step.
#include "core/error.h"
#include "field_case.h"

namespace kinema::bench {
namespace {

/// In a cube of side 1 about the origin.
double gaussian(double x, double y, double z) {
  return std::exp(-((x - 0.22) * (x - 0.22) + y * y + z * z) / (2 * 0.06 * 0.06));
}

/// The seconds, and the error's root mean square over the answer's.
std::pair<double, double> quarterTurn(Context& context, Scheme scheme, int n) {
  Device& device = context.device();
  const Grid grid = Grid::uniform({n, n, n}, Boundary::ZeroGradient);
  const double middle = (n - 1) / 2.0;
  const auto at = [&](int i) { return (i - middle) / (n - 1); };
  const Field field{
      "c", sampled<float>(device, grid, [&](int i, int j, int k) { return gaussian(at(i), at(j), at(k)); })};
  const Velocity rotation{sampled<float>(device, grid, [&](int, int j, int) { return middle - j; }),
                          sampled<float>(device, grid, [&](int i, int, int) { return i - middle; }),
                          sampled<float>(device, grid, [](int, int, int) { return 0; })};
  const FieldRun run = timedRun<float>(
      context, steadyProblem(grid, field, {rotation, {}, {}}, {scheme, false, {}, 0, M_PI / 2}));

  const Buffer found = device.download(run.values);
  const Buffer exact =
      sampled<float>(cpuDevice(), grid, [&](int i, int j, int k) { return gaussian(at(j), -at(i), at(k)); });
  double error = 0;
  double size = 0;
  for (std::int64_t index = 0, count = grid.count(); index < count; ++index) {
    error += std::pow(found.as<float>()[index] - exact.as<float>()[index], 2);
    size += std::pow(exact.as<float>()[index], 2);
  }
  return {run.seconds, std::sqrt(error / size)};
}

void accuracy(Context& context) {
  const auto sizes =
      sized<std::vector<int>>(context, {64, 128, 256, 512}, {32, 48, 64, 96, 128}, {24, 32, 48});
  for (const Scheme scheme : {Scheme::SemiLagrangian, Scheme::MacCormack, Scheme::Conservative}) {
    double coarser = 1;
    for (const int n : sizes) {
      const auto [seconds, error] = quarterTurn(context, scheme, n);
      checkAgreement(concat(nameOf(scheme), " on ", n, "^3"), error, coarser);
      coarser = error;
      reportPoint(context, "Advection error by grid size, a quarter turn of a Gaussian", nameOf(scheme),
                  concat(n), seconds, error);
    }
  }
}

const bool added = addJob("advection-accuracy", accuracy);

}  // namespace
}  // namespace kinema::bench
