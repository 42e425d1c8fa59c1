#pragma once

#include <vector>

#include "grid/windows/pass_executor.h"

namespace kinema {

/// The layers of a rank's box that other ranks copy, each as a small grid of its own. They are computed
/// first, so that they travel while the whole window is computed.
class Rims {
public:
  /// The most samples that they hold, over the window's. Thicker rims would cost more than they hide.
  static constexpr double largestShare = 0.25;

  /// `window` is one that windowOfRank made.
  Rims(Context& context, const Grid& window);

  /// How many samples they hold; 0 if the box is too small for them.
  static double samplesOf(const Grid& window);

  /// Collective. As PassExecutor::apply.
  PassExecutor::Buffers apply(PassExecutor::Buffers inputs, const PassExecutor::Work& work,
                              std::size_t lasting);

private:
  struct Rim {
    Grid grid;
    PassExecutor::Buffers lasting{};
  };

  static std::vector<Rim> rimsOf(const Grid& window);

  Context& context_;
  Context alone_;
  const Grid& window_;
  std::vector<Rim> rims_;
  PassExecutor::Buffers lasting_;  ///< what each rim's `lasting` were cut from
};

}  // namespace kinema
