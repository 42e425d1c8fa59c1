#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <random>

#include "core/portable.h"

namespace kinema {

/// Draws that a seed fixes with any standard library, which those of <random>'s distributions are not.
class Dice {
public:
  explicit Dice(std::uint64_t seed) : bits_(seed) {}

  int below(std::size_t count) { return int(bits_() % count); }
  bool oneIn(int count) { return below(count) == 0; }
  double fraction() { return double(bits_() >> 11U) * 0x1p-53; }

  template <class T>
  T among(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  double wildNumber() {
    return among({0.0, -1.0, 5e-324, 1e-300, 1e-40, 1e-12, 1e12, 1e19, 3e38, -1e30, 1e300, 1.7e308,
                  infinity<double>, -infinity<double>, notANumber<double>});
  }
  int wildInteger() {
    return among({0, -1, 1, 7, 1'000'000, std::numeric_limits<int>::max(), std::numeric_limits<int>::min()});
  }

private:
  std::mt19937_64 bits_;
};

}  // namespace kinema
