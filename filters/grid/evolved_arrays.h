// The arrays of a grid that a run changes, on their way to the device and back.
#pragma once

#include <string>
#include <vector>

#include "filters/arrays/array_selection.h"
#include "filters/grid/grid_layout.h"
#include "vtkDataArray.h"

namespace kinema {

/// The active scalars, else the first one-component array, leaving out any array that `isTaken`.
FoundArray defaultScalars(vtkDataSet* grid, const std::function<bool(const vtkDataArray*)>& isTaken);

/// The grid that a frame shows on this rank.
struct ShownGrid {
  vtkDataSet* piece;  ///< null if this rank has none
  vtkDataSet* whole;  ///< the input; on several ranks, the distributed grid
};

/// A byte for each sample in host memory: 1 where it is fluid, and else 0.
Buffer fluidMarksOf(Context& context, const Grid& grid, const Buffer& links);

/// Writes `vtkValidPointMask` at the layout's samples, unless `links` is empty. Collective.
void writeValidMask(Context& context, const GridLayout& layout, const Buffer& links, const ShownGrid& output);

class EvolvedArray {
public:
  explicit EvolvedArray(const FoundArray& found);
  /// An array that need not exist in the input.
  EvolvedArray(std::string name, bool onCells, int components = 1)
      : name_(std::move(name)), onCells_(onCells), componentNames_(components) {}

  const std::string& name() const { return name_; }
  const char* nameOrNull() const { return name_.empty() ? nullptr : name_.c_str(); }
  bool onCells() const { return onCells_; }
  int components() const { return int(componentNames_.size()); }

  /// Names the components of `array`, and puts it in the place of the dataset's own.
  void attach(vtkDataArray* array, vtkDataSet* data) const;

  /// Uploads one buffer for each component, or returns the cached device copies.
  template <class Real>
  static std::vector<Buffer> upload(Context& context, const GridShape& shape, const GridLayout& layout,
                                    const FoundArray& found, vtkMTimeType upstreamEditTime);

  /// Replaces the input's array in `output` with one made of `components`, and caches the device copies for
  /// the next filter. Returns the array's tuples over the layout's grid, on the host.
  template <class Real>
  Buffer writeToOutput(Context& context, const GridLayout& layout, const Buffer* components,
                       const ShownGrid& output) const;

private:
  std::string name_;
  bool onCells_;
  std::vector<std::string> componentNames_;
};

}  // namespace kinema
