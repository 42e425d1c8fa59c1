// The passes that make a ParticleGrid's texels, and measure them.
#pragma once

#include "particles/grid/particle_grid.h"

namespace kinema {

/// Converts speeds in longitude to their values at the equator, which stretchAt scales back.
template <class Real>
struct UnstretchParallels {
  const Real* stretched;
  const Real* shrinkage;
  std::int64_t stride;
  int parallels;
  Real* atEquator;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    atEquator[index] = stretched[index] * shrinkage[index / stride % parallels];
  }
};

/// Interleaves a velocity's components into texels. The second plane may be null.
template <class Real>
struct PackVelocity {
  const Real* planes[3];
  const Links* links;
  std::int64_t stride[3];
  int size[3];
  Texel<Real>* texels;

  KINEMA_HOST_DEVICE void operator()(std::int64_t index) const {
    Texel<Real> texel{{planes[0][index], planes[1] != nullptr ? planes[1][index] : 0, planes[2][index], 0}};
    if (links != nullptr && !isRepeatedEnd(index) && links[index] == 0) texel.along[0] = notANumber<Real>;
    texels[index] = texel;
  }

  /// The repeated last sample of a periodic axis has no links, but is not solid.
  KINEMA_HOST_DEVICE bool isRepeatedEnd(std::int64_t index) const {
    return index % stride[1] == size[0] || index % stride[2] / stride[1] == size[1] ||
           index / stride[2] == size[2];
  }
};

struct TexelScales {
  Vec3<float> fastest;
  float shear;

  KINEMA_HOST_DEVICE void merge(const TexelScales& other) {
    fastest = {larger(fastest.x, other.fastest.x), larger(fastest.y, other.fastest.y),
               larger(fastest.z, other.fastest.z)};
    shear = larger(shear, other.shear);
  }
};

/// In mean spacings at the equator, so that the poles do not decide them. It reads a whole grid.
template <class Real>
struct FindTexelScales {
  using Result = TexelScales;
  ParticleGrid<Real> grid;
  const Texel<Real>* texels;

  KINEMA_HOST_DEVICE Vec3<float> at(std::int64_t index) const {
    const Texel<Real> texel = texels[index];
    return {float(texel.along[0]), float(texel.along[1]), float(texel.along[2])};
  }

  KINEMA_HOST_DEVICE Result operator()(std::int64_t index) const {
    const Vec3<float> own = at(index);
    if (isNan(own.x + own.y + own.z)) return {};
    Result found{{std::fabs(own.x), std::fabs(own.y), std::fabs(own.z)}, 0};
    KINEMA_UNROLL
    for (int a = 0; a < 3; ++a) {
      const auto sample = int((a < 2 ? index % grid.stride[a + 1] : index) / grid.stride[a]);
      if (sample + 1 >= grid.axes[a].size) continue;
      const Vec3<float> change = at(index + grid.stride[a]) - own;
      if (!isNan(change.x + change.y + change.z))
        found.shear = larger(found.shear, largestMagnitude(change) / float(grid.axes[a].gap[sample]));
    }
    return found;
  }
};

}  // namespace kinema
