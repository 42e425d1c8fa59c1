// The CUDA calls that a Fault can strike. CMakeLists.txt reads their names from this file.
#ifdef KINEMA_WITH_CUDA

#include <cuda_runtime_api.h>

#include "faults.h"

/// The call is not made.
#define KINEMA_REFUSE(name, status, parameters, arguments)                                \
  extern "C" decltype(name) __real_##name, __wrap_##name;                                 \
  extern "C" cudaError_t __wrap_##name parameters {                                       \
    return kinema::Fault::strikes(kinema::Call::Cuda) ? status : __real_##name arguments; \
  }

/// The call is made, and says that earlier work failed.
#define KINEMA_MISREPORT(name, status, parameters, arguments)          \
  extern "C" decltype(name) __real_##name, __wrap_##name;              \
  extern "C" cudaError_t __wrap_##name parameters {                    \
    const cudaError_t real = __real_##name arguments;                  \
    return kinema::Fault::strikes(kinema::Call::Cuda) ? status : real; \
  }

KINEMA_REFUSE(cudaMalloc, cudaErrorMemoryAllocation, (void** memory, size_t bytes), (memory, bytes))
KINEMA_REFUSE(cudaMalloc3DArray, cudaErrorMemoryAllocation,
              (cudaArray_t * array, const cudaChannelFormatDesc* format, cudaExtent extent, unsigned flags),
              (array, format, extent, flags))
KINEMA_REFUSE(cudaHostRegister, cudaErrorMemoryAllocation, (void* memory, size_t bytes, unsigned flags),
              (memory, bytes, flags))
KINEMA_REFUSE(cudaMemGetInfo, cudaErrorUnknown, (size_t * unused, size_t* total), (unused, total))
KINEMA_REFUSE(cudaMemcpyAsync, cudaErrorInvalidValue,
              (void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream),
              (to, from, bytes, kind, stream))
KINEMA_REFUSE(cudaMemcpy2DAsync, cudaErrorInvalidValue,
              (void* to, size_t toPitch, const void* from, size_t fromPitch, size_t width, size_t height,
               cudaMemcpyKind kind, cudaStream_t stream),
              (to, toPitch, from, fromPitch, width, height, kind, stream))
KINEMA_REFUSE(cudaMemsetAsync, cudaErrorInvalidValue,
              (void* to, int value, size_t bytes, cudaStream_t stream), (to, value, bytes, stream))
KINEMA_REFUSE(cudaEventCreateWithFlags, cudaErrorMemoryAllocation, (cudaEvent_t * event, unsigned flags),
              (event, flags))
KINEMA_REFUSE(cudaCreateSurfaceObject, cudaErrorInvalidValue,
              (cudaSurfaceObject_t * surface, const cudaResourceDesc* resource), (surface, resource))
KINEMA_REFUSE(cudaCreateTextureObject, cudaErrorInvalidValue,
              (cudaTextureObject_t * texture, const cudaResourceDesc* resource,
               const cudaTextureDesc* sampling, const cudaResourceViewDesc* view),
              (texture, resource, sampling, view))
KINEMA_MISREPORT(cudaEventRecord, cudaErrorUnknown, (cudaEvent_t event, cudaStream_t stream), (event, stream))
KINEMA_MISREPORT(cudaStreamWaitEvent, cudaErrorUnknown,
                 (cudaStream_t stream, cudaEvent_t event, unsigned flags), (stream, event, flags))
KINEMA_MISREPORT(cudaStreamSynchronize, cudaErrorUnknown, (cudaStream_t stream), (stream))
KINEMA_MISREPORT(cudaGetLastError, cudaErrorLaunchOutOfResources, (), ())

#endif
