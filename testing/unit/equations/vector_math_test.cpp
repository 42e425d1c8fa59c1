// The CPU's transcendental functions, against libm's in long double.
#include "equations/vector_math.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>
#include <vector>

namespace kinema::equations {
namespace {

struct Function {
  Op op;
  const char* name;
  long double (*exact)(long double, long double);
  double mostUlps;
};

#define KINEMA_OF_ONE(function) #function, [](long double a, long double) { return std::function(a); }
const Function functions[] = {
    {Op::Power, "pow", [](long double a, long double b) { return std::pow(a, b); }, 1},
    {Op::Atan2, "atan2", [](long double a, long double b) { return std::atan2(a, b); }, 4},
    {Op::Exp, KINEMA_OF_ONE(exp), 1.5},
    {Op::Ln, KINEMA_OF_ONE(log), 2},
    {Op::Log10, KINEMA_OF_ONE(log10), 2},
    {Op::Sin, KINEMA_OF_ONE(sin), 4},
    {Op::Cos, KINEMA_OF_ONE(cos), 4},
    {Op::Tan, KINEMA_OF_ONE(tan), 6},
    {Op::Asin, KINEMA_OF_ONE(asin), 3},
    {Op::Acos, KINEMA_OF_ONE(acos), 3},
    {Op::Atan, KINEMA_OF_ONE(atan), 3},
    {Op::Sinh, KINEMA_OF_ONE(sinh), 4},
    {Op::Cosh, KINEMA_OF_ONE(cosh), 3},
    {Op::Tanh, KINEMA_OF_ONE(tanh), 4},
    {Op::Erf, KINEMA_OF_ONE(erf), 3}};
#undef KINEMA_OF_ONE

template <class Real>
struct Arguments {
  std::vector<Real> a;
  std::vector<Real> b;

  void add(long double first, long double second) {
    a.push_back(Real(first));
    b.push_back(Real(second));
  }

  std::vector<Real> resultsOf(Op op) const {
    std::vector<Real> results(a.size());
    applyTranscendental(op, a.data(), b.data(), results.data(), int(a.size()));
    return results;
  }
};

/// Every pair of special values, then random ones of every size and near each function's hard places.
template <class Real>
Arguments<Real> hardArguments() {
  using Limits = std::numeric_limits<Real>;
  std::vector<Real> special;
  for (const Real size : std::initializer_list<Real>{
           0, Limits::denorm_min(), Limits::min() / 3, Limits::min(), Limits::epsilon(), 0.5,
           1 - Limits::epsilon() / 2, 1, 1 + Limits::epsilon(), 2, 2.5, 3, 89, 710, 1 / Limits::epsilon() + 1,
           2 / Limits::epsilon(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()}) {
    special.insert(special.end(), {size, -size});
  }
  Arguments<Real> arguments;
  for (const Real a : special) {
    for (const Real b : special) arguments.add(a, b);
  }
  std::mt19937_64 random(21);
  const auto within = [&](double limit) { return std::uniform_real_distribution(-limit, limit)(random); };
  const auto anySize = [&] { return within(1) * std::exp2l(within(Limits::max_exponent + Limits::digits)); };
  const double widestExponent = 1.1 * std::log(Limits::max());
  for (int n = 0; n < 2000; ++n) {
    arguments.add(anySize(), anySize());
    arguments.add(anySize(), within(2));
    arguments.add(within(1), within(1));
    arguments.add(within(7), std::round(within(40)));
    arguments.add(within(widestExponent), within(20));
    arguments.add(std::round(within(std::exp2(8 + within(8)))) * M_PIl / 2, within(4));
    const Real nearOne = 1 + within(1) * std::exp2(-std::abs(within(n % 2 == 0 ? 1 : Limits::digits)));
    arguments.add(nearOne, within(widestExponent) / std::log(nearOne));
  }
  return arguments;
}

/// Infinite if the sign is wrong, or only one of the two is a finite number.
template <class Real>
double ulpsBetween(Real found, long double exact) {
  using Limits = std::numeric_limits<Real>;
  if (std::isnan(exact) || std::isnan(found)) return std::isnan(exact) && std::isnan(found) ? 0 : HUGE_VAL;
  if (std::signbit(found) != std::signbit(exact)) return HUGE_VAL;
  if (found == Real(exact)) return 0;
  const int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
  return double(std::abs(found - exact) / std::ldexp((long double)Limits::epsilon(), exponent));
}

template <class Real>
void expectAccuracy() {
  const Arguments<Real> arguments = hardArguments<Real>();
  for (const Function& function : functions) {
    const std::vector<Real> found = arguments.resultsOf(function.op);
    for (std::size_t n = 0; n < found.size(); ++n) {
      const Real a = arguments.a[n];
      const Real b = arguments.b[n];
      ASSERT_LE(ulpsBetween(found[n], function.exact(a, b)), function.mostUlps)
          << std::hexfloat << function.name << " of " << a << " and " << b << " is " << found[n];
      if (function.op == Op::Sin || function.op == Op::Cos) {
        ASSERT_FALSE(std::abs(found[n]) > 1) << function.name << " of " << a;
      }
    }
  }
}

template <class Real>
void expectExactValues() {
  Arguments<Real> powers;
  std::vector<Real> expected;
  const auto expect = [&](Real base, Real exponent, Real power) {
    powers.add(base, exponent);
    expected.push_back(power);
  };
  for (int base = -255; base <= 255; ++base) {
    Real power = 1;
    for (int n = 0; n < 60 && std::abs(power) < 1 / std::numeric_limits<Real>::epsilon(); ++n, power *= base)
      expect(base, n, power);
    expect(base * base, 0.5, std::abs(base));
    expect(base * base, 1.5, std::abs(base * base * base));
  }
  for (int n = -120; n <= 120; ++n) expect(2, n, std::ldexp(Real(1), n));
  for (const Real any : hardArguments<Real>().a) {
    expect(any, 0, 1);
    expect(1, any, 1);
    if (!std::isnan(any)) expect(any, 1, any);
  }
  const std::vector<Real> found = powers.resultsOf(Op::Power);
  for (std::size_t n = 0; n < found.size(); ++n)
    ASSERT_EQ(found[n], expected[n]) << powers.a[n] << "^" << powers.b[n];

  Arguments<Real> decades;
  for (int n = -30; n <= 30; ++n) decades.add(std::pow(10.0L, n), n);
  EXPECT_EQ(decades.resultsOf(Op::Log10), decades.b);

  const Arguments<Real> zero{{0}, {0}};
  for (const Op op : {Op::Exp, Op::Cos, Op::Cosh}) EXPECT_EQ(zero.resultsOf(op)[0], 1);
  const Arguments<Real> turns{{Real(M_PI), Real(-2 * M_PI)}, {-1, 1}};
  EXPECT_EQ(turns.resultsOf(Op::Cos), turns.b);
  const Arguments<Real> quarters{{Real(M_PI_2), Real(3 * M_PI_2)}, {1, -1}};
  EXPECT_EQ(quarters.resultsOf(Op::Sin), quarters.b);
}

template <class Real>
void expectTheSameBitsInAnyBlock() {
  const Arguments<Real> arguments = hardArguments<Real>();
  const int count = int(arguments.a.size());
  for (const Function& function : functions) {
    const std::vector<Real> together = arguments.resultsOf(function.op);
    std::vector<Real> apart(count);
    for (int first = 0, length = 1; first < count; first += length, length = length % 37 + 1) {
      applyTranscendental(function.op, &arguments.a[first], &arguments.b[first], &apart[first],
                          std::min(length, count - first));
    }
    EXPECT_EQ(std::memcmp(apart.data(), together.data(), count * sizeof(Real)), 0) << function.name;
  }
}

void onEachInstructionSet(void (*inSingle)(), void (*inDouble)()) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    inSingle();
    inDouble();
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(VectorMath, IsWithinAFewUlpsForAnyArguments) {
  onEachInstructionSet(expectAccuracy<float>, expectAccuracy<double>);
}

TEST(VectorMath, GivesExactValuesExactly) {
  onEachInstructionSet(expectExactValues<float>, expectExactValues<double>);
}

TEST(VectorMath, GivesTheSameBitsInAnyBlock) {
  onEachInstructionSet(expectTheSameBitsInAnyBlock<float>, expectTheSameBitsInAnyBlock<double>);
}

}  // namespace
}  // namespace kinema::equations
