#include "core/counter_random.h"

#include <gtest/gtest.h>

namespace kinema {
namespace {

constexpr int draws = 1 << 20;

TEST(CounterRandom, NormalsInSingleAreNormal) {
  const double bounds[] = {-4, -2, -0.5, 0, 1, 3};
  int below[std::size(bounds)] = {};
  CounterRandom random(1, 2);
  for (int n = 0; n < draws; ++n) {
    const float value = random.normalInSingle();
    for (std::size_t b = 0; b < std::size(bounds); ++b) below[b] += int(value < bounds[b]);
  }
  for (std::size_t b = 0; b < std::size(bounds); ++b) {
    const double fraction = std::erfc(-bounds[b] / std::sqrt(2.0)) / 2;
    EXPECT_NEAR(below[b], fraction * draws, 4 * std::sqrt(fraction * (1 - fraction) * draws)) << bounds[b];
  }
}

// So a Seed gives one walk, whatever the Precision.
TEST(CounterRandom, NormalsInSingleFollowThoseInDouble) {
  CounterRandom inSingle(3, 4);
  CounterRandom inDouble(3, 4);
  double squares = 0;
  for (int n = 0; n < draws; ++n) squares += std::pow(inSingle.normalInSingle() - inDouble.normal(), 2);
  EXPECT_LT(std::sqrt(squares / draws), 1e-6);
}

}  // namespace
}  // namespace kinema
