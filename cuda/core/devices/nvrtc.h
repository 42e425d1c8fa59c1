// NVIDIA's run-time compiler. It is loaded when first needed, so that the plugin loads without it.
#pragma once

#include <string>

#include "core/devices/kernel_cache.h"

namespace kinema {

/// Why NVRTC cannot be used, worded to follow "because"; empty if NVRTC is there and compiles. KINEMA_NVRTC
/// names the library to use, or its folder.
std::string whyNoNvrtc(int cudaMajorVersion);

/// Machine code for a compute capability such as 90, or PTX if NVRTC is older than the card. Multiplies and
/// adds are not contracted into FMAs, so the same arithmetic gives the same bits in every kernel. Code that
/// `cache` has is not compiled again. Throws Error.
std::string compileWithNvrtc(const std::string& source, int cudaMajorVersion, int capability,
                             const KernelCache& cache = KernelCache());

}  // namespace kinema
