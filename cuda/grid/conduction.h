#pragma once

#include <array>

#include "core/buffer.h"

namespace kinema {

/// A diffusivity, or its inverse, over a grid: at the samples, in the first plane alone, or for each axis at
/// the face between each sample and the next.
struct Conduction {
  std::array<Buffer, 3> planes;

  explicit operator bool() const { return bool(planes[0]); }
  bool isOnFaces() const { return bool(planes[2]); }
};

}  // namespace kinema
