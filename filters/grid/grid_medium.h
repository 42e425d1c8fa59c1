// Reads the medium that fields or particles move through (velocity, solids and coefficients) from one time
// step of a grid.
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

/// How a mask marks solids.
void zeroToNan(double* values, int count);

/// Adds the arrays whose fill values mark solids.
void addFillMarkers(const std::vector<FoundArray>& evolved, const std::optional<VectorSource>& velocity,
                    const FillValues& fills, std::vector<SolidMarker>& markers);

/// An array that typed text reads, and the property to name if it cannot be found.
struct MapSelection {
  ArraySelection array;
  const char* property;
};

struct MediumSelection {
  std::optional<VectorSelection> velocity;
  ArraySelection mask;
  ArraySelection diffusivity;
  std::vector<MapSelection> maps{};
  /// The solid markers of a Kinema filter upstream. They replace the mask that it writes when the medium is
  /// read from that filter's input, which lacks the mask.
  std::vector<SolidMarker> inherited{};
  /// For a segmented image: the labels, which of them are solid, and how `diffusivity` follows from them.
  ArraySelection labels{};
  SampleReader::Prepare labelSolidToNan{};
  SampleReader::Prepare toDiffusivity{};
};

/// The arrays of one time step that a medium is made from. This class does not own the arrays.
class GridMedium {
public:
  /// Throws Error if an array is missing or has the wrong form.
  GridMedium(vtkDataSet* grid, const GridShape& shape, const MediumSelection& selection);

  /// The arrays that the medium is made from.
  std::vector<FoundArray> arrays() const;

  const std::optional<VectorSource>& velocity() const { return velocity_; }
  /// Collective. Each reader gives NaN at the samples that one array marks as solid.
  std::vector<SampleReader> solidReaders(const GridLayout& layout) const;
  /// Every array that can make a sample solid in a run on this medium.
  std::vector<SolidMarker> markers(const std::vector<FoundArray>& evolved, const FillValues& fills) const;
  /// A MediumSource that has the arrays' names, for messages, but no `load`.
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
  SampleReader::Prepare toDiffusivity_;
  std::vector<FoundArray> maps_;
  std::vector<SolidMarks> solids_;
};

}  // namespace kinema
