#include "textbook_particles.h"

#include "core/devices/cuda_calls.cuh"
#include "core/vec3.h"

namespace kinema::bench {
namespace {

using Point = Vec3<float>;

constexpr int threadsPerBlock = 128;

/// The place in a lattice, stored in rows, of the nth point in Morton order.
__device__ int inBricks(int n, int bits) {
  int index = 0;
  for (int bit = 0; bit < 3 * bits; ++bit) index |= (n >> bit & 1) << (bit % 3 * bits + bit / 3);
  return index;
}

__global__ void trace(Texture velocity, float scale, const Point* from, Point* to, int count, int steps,
                      float h, int latticeBits) {
  const auto at = [&](Point p) {
    const auto v = tex3D<float4>(velocity, (p.x + 0.5F) * scale, (p.y + 0.5F) * scale, (p.z + 0.5F) * scale);
    return Point{v.x, v.y, v.z};
  };
  for (int n = blockIdx.x * blockDim.x + threadIdx.x; n < count; n += gridDim.x * blockDim.x) {
    const int index = latticeBits > 0 ? inBricks(n, latticeBits) : n;
    Point p = from[index];
    for (int step = 0; step < steps; ++step) {
      const Point k1 = at(p), k2 = at(p + h / 2 * k1), k3 = at(p + h / 2 * k2), k4 = at(p + h * k3);
      p += h / 6 * (k1 + 2.F * (k2 + k3) + k4);
    }
    to[index] = p;
  }
}

}  // namespace

void textbookParticles(Texture velocity, int size, const float* from, float* to, int count, int steps,
                       float timeStep, ParticleLaunch launch) {
  cudaResourceDesc resource{};
  checkCuda(cudaGetTextureObjectResourceDesc(&resource, velocity), "reading a texture");
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  sampling.normalizedCoords = 1;
  for (cudaTextureAddressMode& mode : sampling.addressMode) mode = cudaAddressModeWrap;
  cudaTextureObject_t wrapping = 0;
  checkCuda(cudaCreateTextureObject(&wrapping, &resource, &sampling, nullptr), "creating a texture");
  const int threads =
      launch.residentThreads > 0 ? launch.residentThreads * cudaCardProperties().multiProcessorCount : count;
  trace<<<(threads + threadsPerBlock - 1) / threadsPerBlock, threadsPerBlock, 0, cudaStream()>>>(
      wrapping, 1.F / size, reinterpret_cast<const Point*>(from), reinterpret_cast<Point*>(to), count, steps,
      timeStep, launch.latticeBits);
  checkLaunch();
  checkCuda(cudaStreamSynchronize(cudaStream()), "tracing");
  cudaDestroyTextureObject(wrapping);
}

}  // namespace kinema::bench
