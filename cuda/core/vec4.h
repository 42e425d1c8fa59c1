#pragma once

#include "core/vec3.h"

namespace kinema {

/// A vector and one more number, fetched by one load.
template <class T>
struct alignas(16) Vec4 {
  T x, y, z, w;

  KINEMA_HOST_DEVICE Vec3<T> xyz() const { return {x, y, z}; }
  KINEMA_HOST_DEVICE T least() const { return smaller(smaller(x, y), smaller(z, w)); }
  KINEMA_HOST_DEVICE T operator[](int n) const { return n == 0 ? x : n == 1 ? y : n == 2 ? z : w; }
};

template <class T>
KINEMA_HOST_DEVICE Vec4<T> operator+(const Vec4<T>& a, const Vec4<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

template <class T>
KINEMA_HOST_DEVICE Vec4<T> operator-(const Vec4<T>& a, const Vec4<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}

template <class T>
KINEMA_HOST_DEVICE Vec4<T> operator*(T factor, const Vec4<T>& a) {
  return {factor * a.x, factor * a.y, factor * a.z, factor * a.w};
}

template <class T>
KINEMA_HOST_DEVICE Vec4<T> operator/(const Vec4<T>& a, T divisor) {
  return {a.x / divisor, a.y / divisor, a.z / divisor, a.w / divisor};
}

}  // namespace kinema
