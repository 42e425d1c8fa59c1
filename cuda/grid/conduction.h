#pragma once

#include <array>

#include "core/buffer.h"

namespace kinema {

/// A diffusivity, or its inverse, over a grid. Either `planes[0]` alone holds it at the samples, or
/// `planes[a]` holds it at the face between each sample and the next along axis `a`.
struct Conduction {
  std::array<Buffer, 3> planes;

  explicit operator bool() const { return bool(planes[0]); }
  bool isOnFaces() const { return bool(planes[2]); }
};

}  // namespace kinema
