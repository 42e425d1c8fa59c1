// Reads from each time step of a grid what its fields or particles move through.
#pragma once

#include <optional>

#include "bridge/array_selection.h"
#include "bridge/grid_layout.h"
#include "solvers/medium.h"

namespace kinema {

struct MediumSelection {
  std::optional<VectorSelection> velocity;
  ArraySelection mask;
  ArraySelection diffusivity;
  /// The names of the arrays that typed equations read.
  std::vector<std::string> maps{};
};

/// The arrays of one time step that a medium is made from. It does not own them.
class GridMedium {
public:
  /// Throws Error if an array is missing or has the wrong form.
  GridMedium(vtkDataSet* grid, const GridShape& shape, const MediumSelection& selection);

  /// Those that the medium is made from.
  std::vector<FoundArray> arrays() const;

  /// With the names for messages, and without `load`.
  MediumSource describe() const;

  template <class Real>
  MediumStep upload(Context& context, const GridLayout& layout, vtkMTimeType upstreamEditTime) const;

private:
  struct SolidMarks {
    FoundArray found;
    void (*solidToNan)(double* values, int count);
  };

  void findSolids(vtkDataSet* grid, const ArraySelection& mask);
  Buffer uploadSolids(Context& context, const GridLayout& layout) const;

  const GridShape& shape_;
  std::optional<VectorSource> velocity_;
  FoundArray diffusivity_;
  std::vector<FoundArray> maps_;
  std::vector<SolidMarks> solids_;
};

}  // namespace kinema
