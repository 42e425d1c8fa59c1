#include "core/devices/cuda_calls.cuh"
#include "gravity/forces/gravity_gpu.cuh"
#include "gravity_peers.h"

namespace kinema::bench {
namespace {

constexpr int tileLength = 256;
constexpr int bodiesPerThread = 4;

__global__ void tiledKernel(const float4* bodies, int count, float softeningSquared, float3* accelerations) {
  __shared__ float4 tile[tileLength];
  const int first = blockIdx.x * tileLength * bodiesPerThread + threadIdx.x;
  float4 own[bodiesPerThread];
  float3 sums[bodiesPerThread] = {};
  for (int k = 0; k < bodiesPerThread; ++k) own[k] = bodies[first + k * tileLength];
  for (int start = 0; start < count; start += tileLength) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
#pragma unroll 8
    for (int j = 0; j < tileLength; ++j) {
      const float4 other = tile[j];
#pragma unroll
      for (int k = 0; k < bodiesPerThread; ++k) {
        const float dx = other.x - own[k].x;
        const float dy = other.y - own[k].y;
        const float dz = other.z - own[k].z;
        // What -use_fast_math makes of rsqrtf.
        const float inverse = device::inverseRoot(softeningSquared + dx * dx + dy * dy + dz * dz);
        const float strength = other.w * inverse * inverse * inverse;
        sums[k].x += strength * dx;
        sums[k].y += strength * dy;
        sums[k].z += strength * dz;
      }
    }
    __syncthreads();
  }
  for (int k = 0; k < bodiesPerThread; ++k) accelerations[first + k * tileLength] = sums[k];
}

}  // namespace

void textbookGravity(const PointMass<float>* bodies, int count, float softeningSquared,
                     Vec3<float>* accelerations) {
  tiledKernel<<<count / (tileLength * bodiesPerThread), tileLength, 0, cudaStream()>>>(
      reinterpret_cast<const float4*>(bodies), count, softeningSquared,
      reinterpret_cast<float3*>(accelerations));
  checkLaunch();
}

}  // namespace kinema::bench
