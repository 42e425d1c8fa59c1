// The Wisdom-Holman integrator, for planets and asteroids round one heavy body. It runs on one rank.
#pragma once

#include <cstdint>
#include <memory>

#include "gravity/nbody.h"

namespace kinema {

/// Throws Error if no body outweighs the rest, or if the settings ask for what the method does not do.
std::unique_ptr<NBody> makeWisdomHolman(Context& context, const Bodies& bodies,
                                        const NBodySettings& settings);

MemoryNeed wisdomHolmanMemoryNeed(const Device& device, std::int64_t count, const NBodySettings& settings);

}  // namespace kinema
