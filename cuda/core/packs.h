// SIMD packs for the gravity sums. Include it after hwy/highway.h: it is read once for each instruction set.
#if defined(KINEMA_PACKS_TOGGLE) == defined(HWY_TARGET_TOGGLE)
#ifdef KINEMA_PACKS_TOGGLE
#undef KINEMA_PACKS_TOGGLE
#else
#define KINEMA_PACKS_TOGGLE
#endif

#include <hwy/highway.h>

#include <type_traits>

HWY_BEFORE_NAMESPACE();
namespace kinema::host::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr int packBytes = HWY_MIN(HWY_MAX(HWY_MAX_BYTES, 16), 64);

/// The compiler's own vectors, unlike Highway's, can be given to functions shared with the GPU code.
using FloatPack = float __attribute__((vector_size(packBytes)));
using DoublePack = double __attribute__((vector_size(packBytes)));

template <class Real>
using PackOf = std::conditional_t<std::is_same_v<Real, float>, FloatPack, DoublePack>;

template <class Real, class Pack>
HWY_INLINE Pack inverseRoot(const Pack& squares) {
  constexpr std::size_t lanes = sizeof(Pack) / sizeof(Real);
  const hn::CappedTag<Real, lanes> tag;
  Pack result;
  for (std::size_t lane = 0; lane < lanes; lane += hn::Lanes(tag)) {
    const auto square = hn::LoadU(tag, reinterpret_cast<const Real*>(&squares) + lane);
    Real* target = reinterpret_cast<Real*>(&result) + lane;
    // Only x86's estimate is good enough for one Newton step to finish.
    if constexpr (std::is_same_v<Real, float> && HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3) {
      const auto guess = hn::ApproximateReciprocalSqrt(square);
      const auto shortfall = hn::NegMulAdd(hn::Mul(square, guess), guess, hn::Set(tag, 1));
      hn::StoreU(hn::MulAdd(hn::Mul(hn::Set(tag, 0.5F), guess), shortfall, guess), tag, target);
    } else {
      hn::StoreU(hn::Div(hn::Set(tag, 1), hn::Sqrt(square)), tag, target);
    }
  }
  return result;
}

}  // namespace kinema::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
