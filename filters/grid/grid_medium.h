// Reads from each time step of a grid what its fields or particles move through.
#pragma once

#include <optional>

#include "filters/arrays/array_selection.h"
#include "filters/grid/grid_layout.h"
#include "filters/grid/sample_reader.h"
#include "grid/medium.h"

namespace kinema {

/// An array that shows where solids are, in any dataset that has it.
struct SolidMarker {
  std::string name;
  bool onCells = false;
  SampleReader::Prepare solidToNan;
};

struct MediumSelection {
  std::optional<VectorSelection> velocity;
  ArraySelection mask;
  ArraySelection diffusivity;
  /// The names of the arrays that typed equations read.
  std::vector<std::string> maps{};
  /// Those of a Kinema filter upstream. They stand in for its mask where the medium is read from before it.
  std::vector<SolidMarker> inherited{};
};

/// The arrays of one time step that a medium is made from. It does not own them.
class GridMedium {
public:
  /// Throws Error if an array is missing or has the wrong form.
  GridMedium(vtkDataSet* grid, const GridShape& shape, const MediumSelection& selection);

  /// Those that the medium is made from.
  std::vector<FoundArray> arrays() const;

  const std::optional<VectorSource>& velocity() const { return velocity_; }
  /// Collective. Each gives NaN at the samples that one array marks as solid.
  std::vector<SampleReader> solidReaders(const GridLayout& layout) const;
  /// All that makes a sample solid in a run on this medium.
  std::vector<SolidMarker> markers(const std::vector<FoundArray>& evolved, const FillValues& fills) const;
  /// With the names for messages, and without `load`.
  MediumSource describe() const;

  template <class Real>
  MediumStep upload(Context& context, const GridLayout& layout, vtkMTimeType upstreamEditTime) const;

private:
  struct SolidMarks {
    FoundArray found;
    SampleReader::Prepare solidToNan;
    bool hidesCells = false;
    bool isInherited = false;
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
