// Each function here covers the usual arguments, and gives NaN for the others. libm then does those.
#include "equations/vector_math.h"

#include <algorithm>
#include <array>

// Only instruction sets that fuse a multiply and an add: the accuracy depends on it. The others use libm.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS ~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR)

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "equations/vector_math.cpp"
#include <hwy/foreach_target.h>
// These two follow it.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace kinema::equations::HWY_NAMESPACE {
namespace {

#if HWY_TARGET == HWY_EMU128 || HWY_TARGET == HWY_SCALAR

template <class Real>
bool applyToUsual(Op, const Real*, const Real*, Real* out, int count) {
  std::fill_n(out, count, notANumber<Real>);
  return false;
}

#else

namespace hn = hwy::HWY_NAMESPACE;

/// The coefficients of a power series.
template <int count, class Term>
constexpr std::array<double, count> series(Term term) {
  std::array<double, count> coefficients{};
  for (int n = 0; n < count; ++n) coefficients[n] = term(n);
  return coefficients;
}

constexpr double factorial(int n) {
  return n == 0 ? 1 : n * factorial(n - 1);
}

template <class Real>
struct Functions {
  static constexpr hn::ScalableTag<Real> tag{};
  static constexpr hn::RebindToSigned<decltype(tag)> bitsTag{};
  using Vector = hn::Vec<decltype(tag)>;

  static constexpr bool isSingle = sizeof(Real) == 4;
  static constexpr double epsilon = std::numeric_limits<Real>::epsilon();
  static constexpr int fractionBits = std::numeric_limits<Real>::digits - 1;
  /// The exponential of anything within ± this is a normal number.
  static constexpr double widestExponent = isSingle ? 86 : 706;
  /// Beyond ± this it is 0 or infinite.
  static constexpr double hopelessExponent = isSingle ? 104 : 746;
  /// The most that Highway's sine and cosine take.
  static constexpr double widestAngle = 39000;

  static HWY_INLINE Vector all(double value) { return hn::Set(tag, Real(value)); }

  static HWY_INLINE Vector onlyIf(hn::Mask<decltype(tag)> isUsual, Vector value) {
    return hn::IfThenElse(isUsual, value, all(notANumber<double>));
  }

  static HWY_INLINE auto isPositiveNormal(Vector x) {
    return hn::And(x >= all(std::numeric_limits<Real>::min()), x < all(infinity<double>));
  }

  template <std::size_t count>
  static HWY_INLINE Vector polynomial(const std::array<double, count>& coefficients, Vector x) {
    Vector sum = all(coefficients.back());
    KINEMA_UNROLL
    for (int n = int(count) - 2; n >= 0; --n) sum = hn::MulAdd(sum, x, all(coefficients[n]));
    return sum;
  }

  /// A number of nearly twice the precision, as a sum. exp(b ln a) magnifies the error of ln a by up to 700.
  struct Wide {
    Vector high;
    Vector low;
  };

  static HWY_INLINE Wide wide(double high, double low) { return {all(high), all(high - Real(high) + low)}; }
  static HWY_INLINE Wide lnOfTwo() { return wide(M_LN2, 2.3190468138462996e-17); }

  static HWY_INLINE Wide exactSum(Vector larger, Vector smaller) {
    const Vector sum = larger + smaller;
    return {sum, smaller - (sum - larger)};
  }

  static HWY_INLINE Wide product(Wide a, Vector b) {
    const Vector high = a.high * b;
    return {high, hn::MulAdd(a.low, b, hn::MulSub(a.high, b, high))};
  }

  static HWY_INLINE Wide product(Wide a, Wide b) {
    const Wide most = product(a, b.high);
    return {most.high, hn::MulAdd(a.high, b.low, most.low)};
  }

  /// With x = 2^k m and m within √2 of 1, ln x = k ln 2 + 2 atanh s, where s = (m − 1)/(m + 1).
  static HWY_INLINE Wide wideLn(Vector x) {
    const auto bits = hn::BitCast(bitsTag, x);
    const auto k = hn::ShiftRight<fractionBits>(bits - hn::BitCast(bitsTag, all(M_SQRT1_2)));
    const Vector m = hn::BitCast(tag, bits - hn::ShiftLeft<fractionBits>(k));
    const Vector one = all(1);
    const Wide divisor = exactSum(one, m);
    const Vector inverse = one / divisor.high;
    const Vector s = (m - one) * inverse;
    const Vector lost = hn::NegMulAdd(s, divisor.low, hn::NegMulAdd(s, divisor.high, m - one)) * inverse;

    const Vector square = s * s;
    const Wide cube = product({square, hn::MulSub(s, s, square)}, s);
    const Wide second = product(cube, wide(1.0 / 3, 1.850371707708594e-17));
    static constexpr auto later = series<(isSingle ? 4 : 11)>([](int n) { return 1.0 / (2 * n + 5); });
    const Vector slope = hn::MulAdd(hn::MulAdd(square, square, square), lost, lost);
    const Vector rest = hn::MulAdd(cube.high * square, polynomial(later, square), second.low + slope);
    const Wide atanh = exactSum(s, second.high);

    const Wide octaves = product(lnOfTwo(), hn::ConvertTo(tag, k));
    const Wide sum = exactSum(octaves.high, atanh.high + atanh.high);
    return exactSum(sum.high, hn::MulAdd(all(2), atanh.low + rest, sum.low + octaves.low));
  }

  /// With x = k ln 2 + r, exp x = 2^k exp r. It is near enough before its last rounding to hit exact values.
  static HWY_INLINE Vector wideExp(Wide x) {
    // Adding this rounds to a whole number, and leaves that in the low bits.
    const Vector rounder = all(1.5 / epsilon);
    const Vector shifted = hn::MulAdd(x.high, all(M_LOG2E), rounder);
    const Vector k = shifted - rounder;
    const Vector r = hn::NegMulAdd(k, lnOfTwo().high, x.high);
    const Vector lost = hn::NegMulAdd(k, lnOfTwo().low, x.low);
    static constexpr auto later = series<(isSingle ? 7 : 13)>([](int n) { return 1 / factorial(n + 2); });
    const Wide first = exactSum(all(1), r);
    const Vector rest = hn::MulAdd(r * r, polynomial(later, r), first.low);
    const Vector value = first.high + hn::MulAdd(lost, first.high + rest, rest);
    return hn::BitCast(
        tag, hn::BitCast(bitsTag, value) + hn::ShiftLeft<fractionBits>(hn::BitCast(bitsTag, shifted)));
  }

  static HWY_INLINE Vector power(Vector base, Vector exponent) {
    const Vector size = hn::Abs(base);
    const Wide ln = product(wideLn(size), exponent);
    const Vector usual = onlyIf(hn::Abs(ln.high) <= all(widestExponent), wideExp(ln));
    // Fields are often 0, or nearly so, over much of the grid.
    Vector value =
        onlyIf(isPositiveNormal(size), hn::IfThenZeroElse(ln.high < all(-hopelessExponent), usual));
    value = hn::IfThenZeroElse(hn::And(base == all(0), exponent > all(0)), value);

    const auto isWhole = hn::Round(exponent) == exponent;
    const Vector half = exponent * all(0.5);
    value = hn::IfThenElse(hn::AndNot(hn::Round(half) == half, isWhole), hn::CopySign(value, base), value);
    return onlyIf(hn::Or(isWhole, base >= all(0)), value);
  }

  static HWY_INLINE Vector exp(Vector x) {
    return hn::IfThenElse(x > all(hopelessExponent), all(infinity<double>),
                          onlyIf(x <= all(widestExponent), hn::Exp(tag, x)));
  }

  static HWY_INLINE Vector log10(Vector x) {
    const Wide value = product(wideLn(x), wide(M_LOG10E, 1.098319650216765e-17));
    return onlyIf(isPositiveNormal(x), value.high + value.low);
  }

  /// Highway's may miss a peak by a few units, or overshoot it, and then sqrt(1 − sin²) is NaN.
  static HWY_INLINE Vector offPeak(Vector angle, Vector value) {
    const auto isBelow = hn::Abs(value) < all(1 - 2 * epsilon);
    return onlyIf(hn::And(isBelow, hn::Abs(angle) <= all(widestAngle)), value);
  }

  static HWY_INLINE Vector sin(Vector x) {
    return hn::IfThenElse(x == all(0), x, offPeak(x, hn::Sin(tag, x)));  // keeps the sign of 0
  }

  static HWY_INLINE Vector cos(Vector x) {
    return hn::IfThenElse(x * x < all(epsilon / 2), all(1), offPeak(x, hn::Cos(tag, x)));
  }

  static HWY_INLINE Vector atan2(Vector y, Vector x) {
    const Vector angle = hn::Atan(tag, y / x);
    return hn::IfThenElse(hn::CopySign(all(1), x) < all(0), angle + hn::CopySign(all(M_PI), y), angle);
  }

  static HWY_INLINE Vector cosh(Vector x) {
    const Vector growth = exp(hn::Abs(x));
    return hn::MulAdd(all(0.5), growth, all(0.5) / growth);
  }

  /// Taylor's series up to 1. From there to where erf rounds to 1, a Chebyshev fit of exp(x²) erfc x, as a
  /// polynomial in (x − 2)/(x + 2).
  static HWY_INLINE Vector erf(Vector x) {
    static constexpr auto taylor = series<(isSingle ? 10 : 18)>(
        [](int n) { return (n % 2 == 0 ? M_2_SQRTPI : -M_2_SQRTPI) / (factorial(n) * (2 * n + 1)); });
    static constexpr auto fit = [] {
      if constexpr (isSingle) {
        return std::array{0.25539564, -0.427185888, 0.241664025, -0.0789719523, 0.0035926707, 0.00683736679};
      } else {
        return std::array{0.25539567631050575,     -0.4271858474139579,    0.24165819424246987,
                          -0.07897858101585253,    0.00373289240349224,    0.006997461747753573,
                          -0.0008471431980760424,  -0.0009819773208131022, 4.3554202452705896e-05,
                          0.00017436697232946864,  2.754312818566672e-05,  -2.7647305443610053e-05,
                          -1.4067532694582058e-05, 1.820143195975009e-06,  3.917059299925389e-06};
      }
    }();
    const Vector size = hn::Min(hn::Abs(x), all(isSingle ? 4 : 6));
    const Vector scaled = polynomial(fit, (size - all(2)) / (size + all(2)));
    const Vector far = hn::NegMulAdd(hn::Exp(tag, hn::Neg(size * size)), scaled, all(1));
    return hn::IfThenElse(hn::Abs(x) >= all(1), hn::CopySign(far, x), x * polynomial(taylor, x * x));
  }

  template <Op op>
  static HWY_INLINE Vector formula(Vector a, [[maybe_unused]] Vector b) {
    if constexpr (op == Op::Power) return power(a, b);
    if constexpr (op == Op::Exp) return exp(a);
    if constexpr (op == Op::Ln) return onlyIf(isPositiveNormal(a), hn::Log(tag, a));
    if constexpr (op == Op::Log10) return log10(a);
    if constexpr (op == Op::Sin) return sin(a);
    if constexpr (op == Op::Cos) return cos(a);
    if constexpr (op == Op::Tan) return sin(a) / cos(a);
    if constexpr (op == Op::Asin) return hn::Asin(tag, a);
    if constexpr (op == Op::Acos) return hn::Acos(tag, a);
    if constexpr (op == Op::Atan) return hn::Atan(tag, a);
    if constexpr (op == Op::Atan2) return atan2(a, b);
    if constexpr (op == Op::Sinh) return onlyIf(hn::Abs(a) <= all(widestExponent), hn::Sinh(tag, a));
    if constexpr (op == Op::Cosh) return cosh(a);
    if constexpr (op == Op::Tanh) return hn::Tanh(tag, a);
    if constexpr (op == Op::Erf) return erf(a);
  }

  /// Takes whole vectors. It is compiled only once, so that every sample meets the same instructions.
  template <Op op>
  static HWY_NOINLINE bool applyToVectors(const Real* a, const Real* b, Real* out, int count) {
    auto isLeft = hn::FirstN(tag, 0);
    for (int i = 0; i < count; i += int(hn::Lanes(tag))) {
      const Vector value = formula<op>(hn::LoadU(tag, a + i), hn::LoadU(tag, b + i));
      isLeft = hn::Or(isLeft, hn::IsNaN(value));
      hn::StoreU(value, tag, out + i);
    }
    return hn::AllFalse(tag, isLeft);
  }

  static bool applyToVectors(Op op, const Real* a, const Real* b, Real* out, int count) {
    switch (op) {
#define KINEMA_CASE(name) \
  case Op::name:          \
    return applyToVectors<Op::name>(a, b, out, count);
      KINEMA_TRANSCENDENTALS(KINEMA_CASE)
#undef KINEMA_CASE
      default:
        return true;
    }
  }
};

/// Returns whether all the arguments were usual.
template <class Real>
bool applyToUsual(Op op, const Real* a, const Real* b, Real* out, int count) {
  constexpr int lanes = int(hn::MaxLanes(hn::ScalableTag<Real>()));
  const int whole = count - count % lanes;
  bool isDone = Functions<Real>::applyToVectors(op, a, b, out, whole);
  if (whole == count) return isDone;
  Real last[3][lanes];
  for (int i = 0; i < lanes; ++i) {
    last[0][i] = a[std::min(whole + i, count - 1)];
    last[1][i] = b[std::min(whole + i, count - 1)];
  }
  isDone &= Functions<Real>::applyToVectors(op, last[0], last[1], last[2], lanes);
  std::copy_n(last[2], count - whole, out + whole);
  return isDone;
}

#endif

}  // namespace

// Highway dispatches to functions, not to templates.
bool applyInSingle(Op op, const float* a, const float* b, float* out, int count) {
  return applyToUsual(op, a, b, out, count);
}

bool applyInDouble(Op op, const double* a, const double* b, double* out, int count) {
  return applyToUsual(op, a, b, out, count);
}

}  // namespace kinema::equations::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kinema::equations {
namespace {

HWY_EXPORT(applyInSingle);
HWY_EXPORT(applyInDouble);

}  // namespace

template <class Real>
void applyTranscendental(Op op, const Real* a, const Real* b, Real* out, int count) {
  if constexpr (std::is_same_v<Real, float>) {
    if (HWY_DYNAMIC_DISPATCH(applyInSingle)(op, a, b, out, count)) return;
  } else {
    if (HWY_DYNAMIC_DISPATCH(applyInDouble)(op, a, b, out, count)) return;
  }
  withFormula<Real>(op, [=](auto formula) {
    for (int i = 0; i < count; ++i) {
      if (isNan(out[i])) out[i] = formula(a[i], b[i], 0, 0);
    }
  });
}

template void applyTranscendental(Op, const float*, const float*, float*, int);
template void applyTranscendental(Op, const double*, const double*, double*, int);

}  // namespace kinema::equations
#endif
