#include <algorithm>

#include "core/error.h"
#include "core/simd.h"
#include "unit/support/each_device.h"
#include "unit/support/field_problems.h"

namespace kinema {
namespace {

/// One point in the space of kernel variants.
struct Variant {
  std::optional<Scheme> scheme;
  bool flat;
  bool masked;
  bool onCells;  ///< with ghosts, an uneven axis and a diffusivity that varies
  bool hardware;
};

std::vector<Variant> allVariants() {
  std::vector<Variant> variants;
  for (const std::optional<Scheme> scheme : std::initializer_list<std::optional<Scheme>>{
           std::nullopt, Scheme::MacCormack, Scheme::SemiLagrangian, Scheme::Conservative}) {
    for (int bits = 0; bits < 8; ++bits) {
      variants.push_back({scheme, (bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0, false});
    }
  }
  return variants;
}

template <class Real>
std::vector<Real> solve(Device& device, const Variant& variant) {
  Grid grid = Grid::uniform({37, variant.flat ? 1 : 6, 21}, Boundary::Periodic);
  grid.axes[0].faces = {Boundary::FixedValue, Boundary::ZeroGradient};
  grid.axes[2].endRepeats = !variant.onCells;
  for (Axis& axis : grid.axes) axis.cellCentred = variant.onCells;
  for (int i = 0; i <= 37 && variant.onCells; ++i) grid.axes[0].nodes.push_back(i + 0.3 * std::sin(i));

  MediumStep medium;
  for (int axis = 0; axis < 3 && variant.scheme; axis += variant.flat ? 2 : 1) {
    medium.velocity[axis] = sampled<Real>(
        device, grid, [&](int i, int j, int k) { return std::sin(0.3 * (i + j + k) + axis) + 0.2; });
  }
  if (variant.masked) {
    medium.solids =
        sampled<std::uint8_t>(device, grid, [](int i, int j, int k) { return scatter(k, i, j) < 0.1; });
  }
  for (int axis = 0; axis < (variant.masked ? 3 : 1) && variant.onCells; ++axis) {
    medium.diffusivity.planes[axis] = sampled<Real>(device, grid, scatter);
  }
  const Field field{"c", sampled<Real>(device, grid, scatter), variant.scheme ? 0.004 : 2, {{{0.5, 0.5}}}};
  Context context(device);
  const FieldMethod method{variant.scheme, variant.hardware, {}, variant.scheme ? 1.3 : 0, 3};
  return valuesOf<Real>(device, solved<Real>(context, steadyProblem(grid, field, medium, method)));
}

template <class One, class Other>
double largestDifference(const std::vector<One>& one, const std::vector<Other>& other) {
  double largest = 0;
  for (std::size_t n = 0; n < one.size(); ++n) {
    const double difference = std::abs(double(one[n]) - other[n]);
    largest = std::isnan(difference) ? infinity<double> : std::max(largest, difference);
  }
  return largest;
}

class FieldKernels : public EachDevice {};
KINEMA_ON_EACH_DEVICE(FieldKernels);

#if HWY_ARCH_X86
TEST_P(FieldKernels, EveryVariantAgreesWithDoubleOnAPlainProcessor) {
  const std::int64_t supported = host::simdTargets();
  int number = 0;
  for (const Variant& variant : allVariants()) {
    SCOPED_TRACE(number++);
    host::simdTargets() = 0;
    const std::vector<double> reference = solve<double>(cpuDevice(), variant);
    for (const std::int64_t targets : {std::int64_t(0), std::int64_t(supported & HWY_AVX2), supported}) {
      host::simdTargets() = targets;
      if (device().isGpu() && targets != supported) continue;
      EXPECT_LT(largestDifference(solve<double>(device(), variant), reference), 1e-12);
      EXPECT_LT(largestDifference(solve<float>(device(), variant), reference), 2e-5);
    }
  }
}
#endif

/// The grid is large enough that a card fuses MacCormack's two passes, and that most warps meet no boundary.
/// The fastest flow is `speed` exactly.
template <class Real>
std::vector<Real> carriedOnALargeGrid(Device& device, Scheme scheme, Boundary boundary, bool guarded,
                                      double speed) {
  Grid grid = Grid::uniform({130, 93, 88}, boundary);
  grid.axes[1].endRepeats = boundary == Boundary::Periodic;
  for (Axis& axis : grid.axes) axis.cellCentred = guarded && boundary == Boundary::FixedValue;
  MediumStep medium;
  for (int axis = 0; axis < 3; ++axis) {
    medium.velocity[axis] = sampled<Real>(device, grid, [&](int i, int j, int k) {
      return speed * std::clamp(1.2 * std::sin(0.04 * (i + j + k) + axis), -1.0, 1.0);
    });
  }
  if (guarded) {
    medium.solids =
        sampled<std::uint8_t>(device, grid, [](int i, int j, int k) { return scatter(k, i, j) < 0.02; });
  }
  const Field field{"c", sampled<Real>(device, grid, scatter), 0, {{{0.5, 0.1}, {0.2, 0.7}, {0.9, 0.4}}}};
  Context context(device);
  const double step = scheme == Scheme::Conservative ? 0.125 : 1;
  const FieldMethod method{scheme, false, {}, step, 2 * step};
  return valuesOf<Real>(device, solved<Real>(context, steadyProblem(grid, field, medium, method)));
}

void expectTheCpusAnswerOnALargeGrid(Device& device, Scheme scheme, Boundary boundary, bool guarded) {
  SCOPED_TRACE(concat("scheme ", int(scheme), ", boundary ", int(boundary), guarded ? ", guarded" : ""));
  // Among solids a path that ends halfway between two samples could round either way.
  const double speed = guarded ? 1.9137 : 2;
  const auto reference = carriedOnALargeGrid<double>(cpuDevice(), scheme, boundary, guarded, speed);
  EXPECT_LT(
      largestDifference(carriedOnALargeGrid<double>(device, scheme, boundary, guarded, speed), reference),
      1e-12);
  const auto single = carriedOnALargeGrid<float>(device, scheme, boundary, guarded, speed);
  // In Single a few paths in a million do round the other way, or are lost at a face on one back end only.
  std::size_t apart = 0;
  for (std::size_t n = 0; n < single.size(); ++n) apart += std::abs(single[n] - reference[n]) < 2e-5 ? 0 : 1;
  EXPECT_LT(apart, guarded ? single.size() / 10000 : 1);
}

TEST_P(FieldKernels, ACardsShortcutsOnALargeGridChangeNoAnswer) {
  if (!device().isGpu()) GTEST_SKIP() << "the CPU is the reference";
  for (const Scheme scheme : {Scheme::MacCormack, Scheme::SemiLagrangian, Scheme::Conservative}) {
    for (const Boundary boundary : {Boundary::Periodic, Boundary::ZeroGradient, Boundary::FixedValue}) {
      for (const bool guarded : {false, true})
        expectTheCpusAnswerOnALargeGrid(device(), scheme, boundary, guarded);
    }
  }
}

TEST_P(FieldKernels, HardwareFilteringIsWithinItsEightBits) {
  for (const Scheme scheme : {Scheme::MacCormack, Scheme::SemiLagrangian}) {
    for (const bool flat : {false, true}) {
      const double difference =
          largestDifference(solve<float>(device(), {scheme, flat, false, false, true}),
                            solve<float>(device(), {scheme, flat, false, false, false}));
      EXPECT_LT(difference, 0.05);
      EXPECT_EQ(difference > 0, device().isGpu());
    }
  }
}

TEST_P(FieldKernels, StayWithinTheMemoryThatTheyState) {
  const Grid grid = Grid::uniform({64, 64, 64}, Boundary::Periodic);
  for (const Variant& variant : allVariants()) {
    if (variant.flat || variant.onCells) continue;
    device().pool().takePeakBytes();
    MediumStep medium;
    for (int axis = 0; axis < 3 && variant.scheme; ++axis)
      medium.velocity[axis] = sampled<float>(device(), grid, scatter);
    if (variant.masked)
      medium.solids = sampled<std::uint8_t>(device(), grid, [](int i, int, int) { return i == 9; });
    const FieldMethod method{variant.scheme, false, {}, 1.3, 3};
    solved<float>(context(),
                  steadyProblem(grid, {"c", sampled<float>(device(), grid, scatter), 1}, medium, method));
    const double stated = fieldMemoryNeed(grid, method, {sizeof(float), 1, true}, device().isGpu()).working;
    const auto used = double(device().pool().takePeakBytes());
    EXPECT_LE(used, stated);
    EXPECT_GT(used, stated / 2);
  }
}

TEST_P(FieldKernels, IndicesPastTwoToThe31) {
  const Grid grid = Grid::uniform({2048, 1024, 1025}, Boundary::Periodic);
  if (!device().isGpu() || device().freeBytes() < 33 * std::size_t(grid.count()))
    GTEST_SKIP() << "needs a 70 GB GPU";
  const Buffer speed = sampled<float>(device(), grid, [](int, int, int) { return 1; });
  const Field field{"c", sampled<float>(device(), grid, scatter)};
  for (const Scheme scheme : {Scheme::SemiLagrangian, Scheme::Conservative}) {
    const FieldMethod method{scheme, false, {}, 1, 1};
    const Buffer moved = device().download(
        solved<float>(context(), steadyProblem(grid, field, {{speed, speed, speed}, {}, {}}, method)));
    for (std::int64_t index = grid.count() - 1; index >= 0; index -= 4099) {
      const auto expected =
          scatter((index + 2047) % 2048, (index / 2048 + 1023) % 1024, ((index >> 21) + 1024) % 1025);
      ASSERT_NEAR(moved.as<float>()[index], expected, 1e-6) << index;
    }
  }
}

}  // namespace
}  // namespace kinema
