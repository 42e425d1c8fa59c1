#pragma once

#include <array>
#include <memory>

#include "core/context.h"
#include "grid/interpolation.h"

namespace kinema::device {

/// A CUDA 3D array of floats, read through a texture with hardware trilinear filtering.
class FilteredVolume {
public:
  /// Whether the card has 3D arrays this large.
  static bool fits(const Lattice& lattice);

  /// There is no three-component texel, so a vector takes four.
  FilteredVolume(const Lattice& lattice, bool holdsVectors);
  ~FilteredVolume();
  FilteredVolume(const FilteredVolume&) = delete;
  FilteredVolume& operator=(const FilteredVolume&) = delete;

  /// Repacks the components in one pass; a null one is 0. Returns the texture.
  Texture load(Context& context, const std::array<const float*, 3>& components);

private:
  struct Handles;
  Lattice lattice_;
  bool holdsVectors_;
  std::unique_ptr<Handles> handles_;
};

}  // namespace kinema::device
