#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>

#include "filters/arrays/array_selection.h"
#include "filters/grid/grid_layout.h"
#include "grid/medium.h"

namespace kinema {

struct ArrayPart;

/// Reads one component of a grid's array at the layout's samples, interpolating between points and cells if
/// the array is stored on the other.
class SampleReader {
public:
  /// The most samples that one call reads.
  static constexpr int block = 1024;

  /// Changes stored values in place before they are interpolated. A NaN spreads to every sample that it
  /// touches, so marking solids with it keeps a thin wall closed.
  using Prepare = std::function<void(double* values, int count)>;

  /// Collective if the grid is distributed over ranks. Only the samples that this rank owns can then be read.
  SampleReader(const GridShape& shape, const GridLayout& layout, FoundArray found, int component,
               Prepare prepare = nullptr);

  /// Only for a point array read at cells, or the reverse. Each sample then gives the mean over the face
  /// between it and the next sample along a VTK axis. That face lies in one layer of the array, so a thin
  /// layer is not smeared.
  void readFacesAlong(int axis) { faceAxis_ = axis; }

  /// Samples are counted in the whole grid. Safe on several threads.
  void read(std::int64_t first, int count, double* values) const;

  /// Calls `take(place, values, count)` for each block of the samples [first, first + count).
  template <class Take>
  void readInBlocks(std::int64_t first, std::int64_t count, const Take& take) const {
    double values[block];
    for (std::int64_t done = 0; done < count; done += block) {
      const int length = int(std::min<std::int64_t>(block, count - done));
      read(first + done, length, values);
      take(done, values, length);
    }
  }

private:
  /// The two stored samples on either side of a wanted sample, along an axis.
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
  std::shared_ptr<const ArrayPart> part_;  ///< null unless the array is distributed over ranks
};

SampleReader::Prepare fillValuesToNan(const FillValues& fills);

/// For a vector's fill values: one component is often 0, so a 0 there does not mark a solid by itself.
std::vector<double> withoutZero(std::vector<double> fillValues);

/// Collective. One buffer for each reader, over the layout's grid.
template <class Real>
std::vector<Buffer> uploadSamples(Context& context, const GridLayout& layout,
                                  const std::vector<SampleReader>& readers);

/// Collective. One buffer for each component, at the layout's samples, wherever the array is stored.
template <class Real>
std::vector<Buffer> uploadSamples(Context& context, const GridShape& shape, const GridLayout& layout,
                                  const FoundArray& found, const SampleReader::Prepare& prepare = nullptr);

/// Visits the contiguous runs that this rank owns among the whole grid's samples [first, first + count).
void forEachOwnedRun(const Ranks& ranks, const GridLayout& layout, std::int64_t first, int count,
                     const std::function<void(std::int64_t first, int count)>& visit);

}  // namespace kinema
