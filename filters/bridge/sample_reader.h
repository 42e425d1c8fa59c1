#pragma once

#include <cstdint>

#include "bridge/array_selection.h"
#include "bridge/grid_shape.h"

namespace kinema {

/// Reads one component of a grid's array at its points or its cells, whichever the array is on.
class SampleReader {
public:
  /// The most samples that one call reads.
  static constexpr int block = 1024;

  /// Changes stored values in place before they are interpolated. A NaN spreads to every sample that it
  /// touches, so marking solids with it keeps a thin wall closed.
  using Prepare = void (*)(double* values, int count);

  SampleReader(const GridShape& shape, bool onCells, FoundArray found, int component,
               Prepare prepare = nullptr)
      : shape_(shape), onCells_(onCells), found_(found), component_(component), prepare_(prepare) {}

  /// From the other association only: reads, in the place of each sample, the mean over the face between
  /// it and the next along a VTK axis. That face lies in one layer of the array, so a thin layer stays whole.
  void readFacesAlong(int axis) { faceAxis_ = axis; }

  /// Safe on several threads.
  void read(std::int64_t first, int count, double* values) const;

private:
  /// The two stored samples on either side of one that is wanted, along an axis.
  struct Neighbours {
    int low;
    int high;
    double weightOfHigh;
  };

  void readStored(std::int64_t first, int count, double* values) const;
  Neighbours neighboursOf(int axis, int at) const;
  void interpolateRow(const std::array<int, 3>& first, int count, double* values) const;

  const GridShape& shape_;
  bool onCells_;
  FoundArray found_;
  int component_;
  Prepare prepare_;
  int faceAxis_ = -1;
};

}  // namespace kinema
