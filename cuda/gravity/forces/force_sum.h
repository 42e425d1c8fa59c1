// The ways to sum the pull of some bodies on others.
#pragma once

#include <cstdint>

#include "core/context.h"
#include "gravity/forces/gravity.h"

namespace kinema {

template <class Field>
class ForceSum {
public:
  virtual ~ForceSum() = default;

  /// Overwrites the problem's fields. The same problem on the same device gives the same bits.
  virtual void sum(Context& context, const GravityProblem<Field>& problem) const = 0;

  /// The peak scratch memory of `sum`, when the sources are among the targets.
  virtual double scratchBytes(const Device& device, std::int64_t targetCount,
                              std::int64_t sourceCount) const = 0;
};

/// Direct summation over every pair.
template <class Field>
class DirectSum final : public ForceSum<Field> {
public:
  void sum(Context& context, const GravityProblem<Field>& problem) const override;
  double scratchBytes(const Device& device, std::int64_t targetCount,
                      std::int64_t sourceCount) const override;
};

/// Barnes-Hut: distant bodies act as one, with a quadrupole. It gives no jerk.
template <class Real>
class TreeSum final : public ForceSum<Pull<Real>> {
public:
  explicit TreeSum(double openingAngle) : openingAngle_(openingAngle) {}

  /// If the targets start with the sources, they must include every source.
  void sum(Context& context, const GravityProblem<Pull<Real>>& problem) const override;
  double scratchBytes(const Device& device, std::int64_t targetCount,
                      std::int64_t sourceCount) const override;

private:
  double openingAngle_;
};

inline constexpr double defaultOpeningAngle = 0.5;

/// The number of sources from which TreeSum is the quicker at the default angle. The benchmark job
/// "tree-crossover" measures it.
inline constexpr std::int64_t treeCrossoverOnCpu = 2000;
inline constexpr std::int64_t treeCrossoverOnGpu = 28000;

inline std::int64_t treeCrossover(const Device& device) {
  return device.isGpu() ? treeCrossoverOnGpu : treeCrossoverOnCpu;
}

}  // namespace kinema
