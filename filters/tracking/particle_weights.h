#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

namespace kinema {

/// How much each particle stands for.
struct ParticleWeights {
  std::vector<double> ofSeeds;  ///< of every rank; empty if all are 1
  double halfLife = 0;          ///< 0 if nothing decays

  bool areAllOne() const { return ofSeeds.empty() && halfLife == 0; }
  double at(std::int64_t seed, double age) const {
    return (ofSeeds.empty() ? 1 : ofSeeds[seed]) * (halfLife > 0 ? std::exp2(-age / halfLife) : 1);
  }
};

}  // namespace kinema
