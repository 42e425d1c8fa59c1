#include "textbook_fields.h"

#include "core/devices/cuda_calls.cuh"

namespace kinema::bench {
namespace {

const dim3 threads(64, 4, 1);

dim3 blocksFor(int size) {
  return dim3((size + threads.x - 1) / threads.x, (size + threads.y - 1) / threads.y, size);
}

__device__ int wrap(int i, int n) {
  return i < 0 ? i + n : i >= n ? i - n : i;
}

__global__ void diffuse(const float* __restrict__ in, float* __restrict__ out, int n, float rate) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z;
  if (x >= n || y >= n) return;
  const auto at = [&](int i, int j, int k) { return in[(k * n + j) * n + i]; };
  const float around = at(wrap(x - 1, n), y, z) + at(wrap(x + 1, n), y, z) + at(x, wrap(y - 1, n), z) +
                       at(x, wrap(y + 1, n), z) + at(x, y, wrap(z - 1, n)) + at(x, y, wrap(z + 1, n));
  out[(z * n + y) * n + x] = at(x, y, z) + rate * (around - 6 * at(x, y, z));
}

__global__ void advect(const float* __restrict__ in, const float* __restrict__ u, const float* __restrict__ v,
                       const float* __restrict__ w, float* __restrict__ out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int z = blockIdx.z;
  if (x >= n || y >= n) return;
  const int index = (z * n + y) * n + x;
  const float px = x - u[index], py = y - v[index], pz = z - w[index];
  const float fx = floorf(px), fy = floorf(py), fz = floorf(pz);
  const int x0 = wrap(int(fx), n), y0 = wrap(int(fy), n), z0 = wrap(int(fz), n);
  const int x1 = wrap(x0 + 1, n), y1 = wrap(y0 + 1, n), z1 = wrap(z0 + 1, n);
  const auto lerp = [](float a, float b, float t) { return a + t * (b - a); };
  const auto row = [&](int j, int k) {
    return lerp(in[(k * n + j) * n + x0], in[(k * n + j) * n + x1], px - fx);
  };
  out[index] =
      lerp(lerp(row(y0, z0), row(y1, z0), py - fy), lerp(row(y0, z1), row(y1, z1), py - fy), pz - fz);
}

}  // namespace

void textbookDiffusion(const float* in, float* out, int size, float rate) {
  diffuse<<<blocksFor(size), threads, 0, cudaStream()>>>(in, out, size, rate);
  checkLaunch();
}

void textbookAdvection(const float* in, const float* u, const float* v, const float* w, float* out,
                       int size) {
  advect<<<blocksFor(size), threads, 0, cudaStream()>>>(in, u, v, w, out, size);
  checkLaunch();
}

void copyOnCard(const void* from, void* to, std::size_t bytes) {
  checkCuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, cudaStream()), "copying");
}

}  // namespace kinema::bench
