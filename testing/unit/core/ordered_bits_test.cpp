#include "core/algorithms/ordered_bits.h"

#include <gtest/gtest.h>

#include <vector>

namespace kinema {
namespace {

template <class Real>
std::vector<Real> ascending() {
  using Limits = std::numeric_limits<Real>;
  std::vector<Real> values;
  for (const Real size : {Real(0), Limits::denorm_min(), Limits::min(), Real(1), 1 + Limits::epsilon(),
                          Limits::max(), Limits::infinity()}) {
    values.insert(values.begin(), -size);
    values.push_back(size);
  }
  return values;
}

template <class Real>
void expectOrderKept() {
  std::uint64_t before = 0;
  for (const Real value : ascending<Real>()) {
    EXPECT_GT(orderedBits(value), before) << value;
    before = orderedBits(value);
  }
}

TEST(OrderedBits, GrowWithTheNumberAndAreNeverZero) {
  expectOrderKept<float>();
  expectOrderKept<double>();
}

TEST(OrderedBits, GiveTheNumberBackWithItsSign) {
  for (const double value : ascending<double>()) {
    EXPECT_EQ(fromOrderedBits(orderedBits(value)), value);
    EXPECT_EQ(std::signbit(fromOrderedBits(orderedBits(value))), std::signbit(value)) << value;
  }
}

}  // namespace
}  // namespace kinema
