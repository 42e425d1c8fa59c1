#pragma once

#include "core/portable.h"

namespace kinema {

/// T is a number, or on the host a SIMD pack of numbers.
template <class T>
struct Vec3 {
  T x, y, z;

  KINEMA_HOST_DEVICE T& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  KINEMA_HOST_DEVICE const T& operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }

  template <class Other>
  KINEMA_HOST_DEVICE Vec3<Other> as() const {
    return {Other(x), Other(y), Other(z)};
  }
};

using Vec3d = Vec3<double>;

template <class T>
KINEMA_HOST_DEVICE Vec3<T> operator+(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

/// The types may differ, so that a SIMD pack can be subtracted from a plain number.
template <class S, class T>
KINEMA_HOST_DEVICE Vec3<T> operator-(const Vec3<S>& a, const Vec3<T>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class T>
KINEMA_HOST_DEVICE Vec3<T> operator*(const T& factor, const Vec3<T>& a) {
  return {factor * a.x, factor * a.y, factor * a.z};
}

template <class T>
KINEMA_HOST_DEVICE Vec3<T>& operator+=(Vec3<T>& a, const Vec3<T>& b) {
  return a = a + b;
}

template <class T>
KINEMA_HOST_DEVICE T dot(const Vec3<T>& a, const Vec3<T>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
KINEMA_HOST_DEVICE Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
KINEMA_HOST_DEVICE T largestMagnitude(const Vec3<T>& a) {
  return larger(larger(std::fabs(a.x), std::fabs(a.y)), std::fabs(a.z));
}

template <class T>
KINEMA_HOST_DEVICE T lengthOf(const Vec3<T>& a) {
  return std::sqrt(dot(a, a));
}

/// Gives 0 for a vector that is too short to have a direction.
template <class T>
KINEMA_HOST_DEVICE Vec3<T> unitVector(const Vec3<T>& a) {
  const T length = lengthOf(a);
  return length > 0 ? 1 / length * a : Vec3<T>{};
}

}  // namespace kinema
