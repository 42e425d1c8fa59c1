// A grid's velocity, however it is stored, as the engine wants it.
#pragma once

#include <optional>

#include "filters/grid/grid_layout.h"
#include "filters/grid/sample_reader.h"
#include "grid/medium.h"

namespace kinema {

/// The active vectors, else an array named like a velocity, else the first with three or two components. It
/// is never one whose name shows it to be something else, such as a momentum.
FoundArray defaultGridVelocity(vtkDataSet* grid);

/// Resolves an automatic selection, and throws Error if there is no velocity.
VectorSource findGridVelocity(vtkDataSet* grid, const GridShape& shape, VectorSelection selection);

/// Throws an Error that says what to choose.
[[noreturn]] void refuseNoVelocity(vtkDataSet* grid);

bool isMomentum(const std::string& name);

/// A warning if the chosen velocity looks like a momentum; else empty.
std::string reviewVelocityName(const VectorSource& source);

/// Converts the velocity to mean spacings per unit of time along the engine's axes. Missing values become
/// NaN.
class VelocityReader {
public:
  VelocityReader(const GridShape& shape, const GridLayout& layout, const VectorSource& source);

  /// At most SampleReader::block samples. A null plane is skipped.
  template <class Real>
  void read(std::int64_t first, int count, const std::array<Real*, 3>& planes) const;

  /// Converts and uploads in one pass, or returns the cached device copy.
  template <class Real>
  Velocity upload(Context& context, vtkMTimeType upstreamEditTime) const;

private:
  std::string conversion(std::size_t valueBytes) const;

  const GridLayout& layout_;
  const VectorSource source_;
  std::array<std::optional<SampleReader>, 3> readers_;
  /// For longitude, how much faster than at the equator each parallel is crossed.
  std::vector<double> stretch_;
  std::int64_t parallelStride_ = 1;
};

/// About how long the flow takes to cross half the grid, estimated from a subsample; 0 if the flow is still.
double crossingTime(Ranks& ranks, const GridShape& shape, const GridOptions& options,
                    const VectorSource& source);

}  // namespace kinema
