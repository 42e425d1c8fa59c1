// For CUDA sources only.
#pragma once

#include <cuda_runtime.h>

// Lets an out-of-line function read the kernel's arguments without a copy for each thread.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
#define KINEMA_GRID_CONSTANT __grid_constant__
#else
#define KINEMA_GRID_CONSTANT
#endif

namespace kinema {

/// The one stream that all of Kinema's work is queued on. Its order is what makes pooled reuse safe.
cudaStream_t cudaStream();

/// Throws Error unless `status` is success. `action` completes "CUDA failed while …".
void checkCuda(cudaError_t status, const char* action);

inline void checkLaunch() {
  checkCuda(cudaGetLastError(), "starting a kernel");
}

const cudaDeviceProp& cudaCardProperties();

}  // namespace kinema
