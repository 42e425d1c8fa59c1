#pragma once

namespace kinema {

/// An axis's geometry in units of its mean spacing. Each table may be read `padding` samples past either
/// end, where it continues periodically or repeats the outermost entry.
template <class Real>
struct AxisTables {
  static constexpr int padding = 4;

  const Real* gap;         ///< from sample i to sample i + 1
  const Real* fraction;    ///< the part of that gap that lies in sample i's own cell
  const Real* volume;      ///< of sample i's cell
  const Real* area;        ///< of the face between samples i and i + 1
  const Real* inverseGap;  ///< 1 / the narrowest gap within three samples of i
};

}  // namespace kinema
