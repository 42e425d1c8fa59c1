#pragma once

namespace kinema {

/// Whether this build has device/. Under `if constexpr`, calls to it are checked without CUDA, but not
/// linked.
#ifdef KINEMA_WITH_CUDA
inline constexpr bool hasKernels = true;
#else
inline constexpr bool hasKernels = false;
#endif

}  // namespace kinema
