#include "textbook_particles.h"

#include "math/vec3.h"
#include "runtime/cuda_calls.cuh"

namespace kinema::bench {
namespace {

using Point = Vec3<float>;

__global__ void trace(Texture velocity, float scale, const Point* from, Point* to, int count, int steps) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const auto at = [&](Point p) {
    const auto v = tex3D<float4>(velocity, (p.x + 0.5F) * scale, (p.y + 0.5F) * scale, (p.z + 0.5F) * scale);
    return Point{v.x, v.y, v.z};
  };
  Point p = from[index];
  for (int step = 0; step < steps; ++step) {
    const Point k1 = at(p), k2 = at(p + 0.5F * k1), k3 = at(p + 0.5F * k2), k4 = at(p + k3);
    p += 1.F / 6 * (k1 + 2.F * (k2 + k3) + k4);
  }
  to[index] = p;
}

}  // namespace

void textbookParticles(Texture velocity, int size, const float* from, float* to, int count, int steps) {
  cudaResourceDesc resource{};
  checkCuda(cudaGetTextureObjectResourceDesc(&resource, velocity), "reading a texture");
  cudaTextureDesc sampling{};
  sampling.filterMode = cudaFilterModeLinear;
  sampling.normalizedCoords = 1;
  for (cudaTextureAddressMode& mode : sampling.addressMode) mode = cudaAddressModeWrap;
  cudaTextureObject_t wrapping = 0;
  checkCuda(cudaCreateTextureObject(&wrapping, &resource, &sampling, nullptr), "creating a texture");
  trace<<<(count + 255) / 256, 256, 0, cudaStream()>>>(
      wrapping, 1.F / size, reinterpret_cast<const Point*>(from), reinterpret_cast<Point*>(to), count, steps);
  checkCuda(cudaStreamSynchronize(cudaStream()), "tracing");
  cudaDestroyTextureObject(wrapping);
}

}  // namespace kinema::bench
