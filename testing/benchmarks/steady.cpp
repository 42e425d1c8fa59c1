// The steady solver, and what conditions and implicit steps do to the cost of a run. Times include set-up.
#include "field_case.h"
#include "unit/support/steady_problems.h"

namespace kinema::bench {
namespace {

double largestDifference(Device& device, const Buffer& one, const Buffer& other) {
  const std::vector<float> first = listOnHost<float>(device, one);
  const std::vector<float> second = listOnHost<float>(device, other);
  double largest = 0;
  for (std::size_t n = 0; n < first.size(); ++n)
    largest = std::max<double>(largest, std::abs(first[n] - second[n]));
  return largest;
}

void poisson(Context& context) {
  constexpr double tolerance = 1e-5;
  constexpr double centre = 0.0562128;  // from the sine series
  const char* conditions = "source(u) = 1; u = 0 on boundary";
  Device& device = context.device();
  const int n = sized(context, 512, 256, 48);
  const Grid grid = unitBox({n, n, n});
  const auto cells = double(grid.count());
  SteadyField found;
  device.pool().takePeakBytes();
  const double seconds = bestSeconds(context, [&] {
    found = {};
    found = settled(context, grid, conditions, tolerance);
  });
  const double bytes = double(device.pool().takePeakBytes()) / cells;
  const double copy = bestSeconds(
      context, [&] { device.duplicate(found.values); }, 10);

  const std::vector<float> values = listOnHost<float>(device, found.values);
  checkAgreement("The centre", std::abs(*std::max_element(values.begin(), values.end()) - centre),
                 0.2 / n / n + 1e-6);
  const double error =
      largestDifference(device, found.values, settled(context, grid, conditions, 1e-8).values) / centre;
  checkAgreement("The solution", error, tolerance);
  const std::string job = concat("Poisson, ", n, "^3");
  report(context, {job, "ms", 1e3 * seconds, "copy of the field", 1e3 * copy, "",
                   concat("error ", error, " of the range")});
  const int small = std::min(n, 64);
  const SteadyField onSmall = settled(context, unitBox({small, small, small}), conditions, tolerance);
  report(context, {job + ", iterations", "", double(found.report.iterations), "small grid",
                   double(onSmall.report.iterations), "", concat("which is ", small, "^3")});
  report(context, {job + ", memory", "B/cell", bytes, "budget", 48});
}

/// Each job runs with and without its conditions, with the steps that the solver chooses.
void withConditions(Context& context) {
  Device& device = context.device();
  const int n = sized(context, 512, 256, 24);
  Grid grid = Grid::uniform({n, n, n}, Boundary::ZeroGradient);
  const Waves waves(grid, n);
  const Buffer start =
      sampled<float>(device, grid, [&](int i, int j, int k) { return waves.product(i, j, k); });
  const MediumStep flow{waves.flow<float>(device, grid, 2), {}, {}};
  const auto compare = [&](FieldJob job, const char* name, const std::string& conditions) {
    FieldMethod method{job};
    method.duration = job ? sized(context, 60.0, 12.0, 4.0) : sized(context, 400.0, 100.0, 20.0);
    const auto rate = [&](const std::string& text) {
      const FieldProblem problem =
          conditionedProblem(grid, {"c", start, job ? 0.0 : 1.0}, job ? flow : MediumStep(), method, text);
      const FieldRun run = timedRun<float>(context, problem);
      // A step of diffusion is many passes, so its rate is that at which time goes by.
      return job ? run.gigacellsPerSecond(grid) : 6e-9 * double(grid.count()) * method.duration / run.seconds;
    };
    report(context,
           {concat(nameOf(job), " with ", name), "Gcell/s", rate(conditions), "no conditions", rate("")});
  };
  compare({}, "a heater and convective walls",
          "flux(c) = 0.1*(0 - c) on boundary; flux(c) = 1 on XMin; c = 1 on ZMax");
  compare({}, "a source and decay", "source(c) = 0.01*(x < 10) - 0.001*c");
  for (const Scheme scheme : {Scheme::MacCormack, Scheme::Conservative}) {
    compare(scheme, "an inlet", "c = 0 on inflow");
    compare(scheme, "an inlet, a leak and decay",
            "c = 0 on inflow; source(c) = 1 at (9, 9, 9); source(c) = -0.001*c");
  }
}

void longDiffusion(Context& context) {
  const int n = sized(context, 256, 96, 16);
  const Grid grid = Grid::uniform({n, n, n}, Boundary::ZeroGradient);
  const Field field{"c", sampled<float>(context.device(), grid, [&](int i, int, int) { return i < n / 3; }),
                    1};
  const auto run = [&](double duration, bool mayBeImplicit) {
    FieldMethod method;
    method.duration = duration;
    method.mayStepImplicitly = mayBeImplicit;
    return timedRun<float>(context, steadyProblem(grid, field, {}, method));
  };
  const double crossing = double(n) * n;
  const FieldRun implicit = run(30 * crossing, true);
  const FieldRun explicitOnly = run(30 * crossing, false);
  checkAgreement("Implicit steps", largestDifference(context.device(), implicit.values, explicitOnly.values),
                 1e-3);
  const std::string job = concat("diffusion, ", n, "^3, for ");
  report(context, {job + "30 crossings", "s", implicit.seconds, "super-steps alone", explicitOnly.seconds});
  report(context, {job + "3e7 crossings", "s", run(3e7 * crossing, true).seconds, "30 crossings",
                   implicit.seconds, "<= 1.5"});
}

const bool added = addJob("poisson", poisson) && addJob("conditions", withConditions) &&
                   addJob("long-diffusion", longDiffusion);

}  // namespace
}  // namespace kinema::bench
