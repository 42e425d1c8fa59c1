#include "core/devices/nvrtc.h"
#include "core/error.h"
#include "equations/compiled_module.h"
#include "reaction/grid/grid_domain.h"
#include "reaction/grid/grid_kernel_source.h"
#include "unit/support/each_device.h"
#include "unit/support/reaction_problems.h"

namespace kinema {
namespace {

using namespace equations;

class Reaction : public EachDevice {};
KINEMA_ON_EACH_DEVICE(Reaction);

TEST_P(Reaction, DiffusionKeepsTheSumOnAwkwardGrids) {
  for (const std::array<int, 3> sizes :
       {std::array{1, 1, 1}, {300, 1, 1}, {124, 1, 33}, {17, 1, 16}, {18, 1, 16}, {5, 6, 7}}) {
    const Grid grid = Grid::uniform(sizes, sizes[0] % 2 == 0 ? Boundary::Periodic : Boundary::ZeroGradient);
    const auto sum = [&](const Buffer& buffer) {
      return GridGeometry(context(), grid, {}).totalOf(buffer.as<float>(), {}) / double(grid.count());
    };
    const Buffer solids =
        sampled<std::uint8_t>(device(), grid, [](int i, int, int k) { return (i + k) % 5 == 3; });
    for (const Stepping stepping : {Stepping::Adaptive, Stepping::Euler}) {
      const auto problem = scatteredReaction(device(), grid, "u' = diffuse(u, u)",
                                             {stepping, 1e-3, 0.1, 0, 0.9}, {{}, solids, {}});
      EXPECT_NEAR(sum(reacted(context(), problem).buffers[0]), sum(problem.inputs[0]), 1e-6);
    }
  }
}

TEST_P(Reaction, AnAbortedRunContinuesToTheSameBits) {
  const auto problem = scatteredReaction(device(), Grid::uniform({40, 1, 30}, Boundary::ZeroGradient),
                                         grayScott(), {Stepping::Adaptive, 1e-4, 0, 0, 5});
  bool aborts = false;
  Context aborting(device(), [&](double) { return !aborts; });
  ReactionSystem<float> system(aborting, problem);
  const auto solver = makeReactionSolver(system);
  Timeline timeline(aborting, *solver);
  const State start = timeline.stateAt(0);
  aborts = true;
  aborting.beginUpdate();
  EXPECT_THROW(solver->stepEnd(start), Aborted);
  aborts = false;
  EXPECT_EQ(valuesOf<float>(device(), timeline.stateAt(5).buffers[1]),
            valuesOf<float>(device(), reacted(context(), problem).buffers[1]));
}

std::string sourceOf(const std::string& text, const KernelOptions& options = {}) {
  const ReactionProblem problem =
      scatteredReaction(cpuDevice(), Grid::uniform({4, 1, 4}, Boundary::FixedValue), text, {});
  GridDomain domain(problem, true, {});
  const std::vector<Id> rates = domain.lower(problem.model.graph, problem.model.rates);
  return kernelSource(
      {domain.graph(), rates, options.columnsPerThread > 1 ? std::vector<Id>() : rates, slot::count},
      options);
}

TEST(KernelSource, DependsOnNeitherNumbersNorNames) {
  const std::string source = sourceOf("k = 1\nu' = k*laplacian(u) + 1*u^k");
  EXPECT_EQ(sourceOf("secret = 2 # }\nv' = secret*laplacian(v) + 0*v^secret"), source);
  EXPECT_NE(sourceOf("k = 1\nu' = k*laplacian(u) - 1*u^k"), source);
}

TEST(DeviceChoice, AnObstacleSendsAutoToTheCpuAndStopsCuda) {
  std::string reason;
  if (findGpu(reason) == nullptr) GTEST_SKIP() << reason;
  const auto need = [](const Device& device) {
    return MemoryNeed{1, 1, device.isGpu() ? "a tool is missing" : ""};
  };
  EXPECT_EQ(chooseDevice(DeviceRequest::Auto, 0, need).description,
            cpuDevice().name() + ", because a tool is missing");
  EXPECT_THROW(chooseDevice(DeviceRequest::Cuda, 0, need), Error);
}

#ifdef KINEMA_WITH_CUDA

TEST(KernelSource, CompilesWithoutACard) {
  if (const std::string reason = device::whyNoCompiler(); !reason.empty()) GTEST_SKIP() << reason;
  for (const KernelOptions& options : {KernelOptions{4, {}, 4, true}, {8, {true, false, true}, 1, false}}) {
    for (const int capability : {75, 90})
      EXPECT_FALSE(compileWithNvrtc(sourceOf(grayScott(), options), 0, capability).empty());
  }
}

TEST_P(Reaction, EditingAConstantCompilesNothing) {
  const auto runWith = [&](const char* feed) {
    const Grid grid = Grid::uniform({32, 1, 32}, Boundary::Periodic);
    const auto problem =
        scatteredReaction(device(), grid, grayScott(feed), {Stepping::Adaptive, 1e-3, 0, 0, 1});
    return valuesOf<float>(device(), reacted(context(), problem).buffers[0]);
  };
  const std::vector<float> first = runWith("0.04");
  const int compiled = device::compilationCount();
  EXPECT_NE(runWith("0.06"), first);
  EXPECT_EQ(device::compilationCount(), compiled);
}

#endif

}  // namespace
}  // namespace kinema
