#include "textbook_walk.h"

#include "core/devices/cuda_calls.cuh"

namespace kinema::bench {
namespace {

using Point = Vec3<float>;

constexpr int threadsPerBlock = 128;

__device__ Point velocityAt(const PlainTetrahedra& mesh, Point p, int& cell) {
  for (int hop = 0;; ++hop) {
    const Vec4<int> at = mesh.corners[cell];
    const Vec4<float> corners[4] = {mesh.points[at.x], mesh.points[at.y], mesh.points[at.z],
                                    mesh.points[at.w]};
    const Point first = corners[0].xyz();
    const Point a = corners[1].xyz() - first, b = corners[2].xyz() - first, c = corners[3].xyz() - first,
                d = p - first;
    const float inverse = __fdividef(1, dot(a, cross(b, c)));
    Vec4<float> w{0, inverse * dot(d, cross(b, c)), inverse * dot(d, cross(c, a)),
                  inverse * dot(d, cross(a, b))};
    w.x = 1 - w.y - w.z - w.w;
    const float least = w.least();
    if (least < -1e-5F && hop < 100) {
      const Vec4<int> beside = mesh.neighbours[cell];
      const int next = least == w.x ? beside.x : least == w.y ? beside.y : least == w.z ? beside.z : beside.w;
      if (next >= 0) {
        cell = next;
        continue;
      }
    }
    const Vec4<float> v[4] = {mesh.velocities[at.x], mesh.velocities[at.y], mesh.velocities[at.z],
                              mesh.velocities[at.w]};
    return (w.x * v[0] + w.y * v[1] + w.z * v[2] + w.w * v[3]).xyz();
  }
}

__global__ void walk(PlainTetrahedra mesh, const Point* from, const int* cells, Point* to, int count,
                     int steps, float h) {
  const int n = blockIdx.x * blockDim.x + threadIdx.x;
  if (n >= count) return;
  Point p = from[n];
  int cell = cells[n];
  for (int step = 0; step < steps; ++step) {
    const Point k1 = velocityAt(mesh, p, cell);
    const Point k2 = velocityAt(mesh, p + h / 2 * k1, cell);
    const Point k3 = velocityAt(mesh, p + h / 2 * k2, cell);
    const Point k4 = velocityAt(mesh, p + h * k3, cell);
    p += h / 6 * (k1 + 2.F * (k2 + k3) + k4);
  }
  to[n] = p;
}

}  // namespace

void textbookWalk(const PlainTetrahedra& mesh, const Point* from, const std::int32_t* cells, Point* to,
                  int count, int steps, float timeStep) {
  walk<<<(count + threadsPerBlock - 1) / threadsPerBlock, threadsPerBlock, 0, cudaStream()>>>(
      mesh, from, cells, to, count, steps, timeStep);
  checkLaunch();
}

}  // namespace kinema::bench
