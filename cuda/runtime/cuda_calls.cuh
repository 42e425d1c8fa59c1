// For CUDA sources only.
#pragma once

#include <cuda_runtime.h>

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
