// A grid's samples as the voxels of a segmented image.
#pragma once

#include "filters/grid/grid_medium.h"

namespace kinema {

/// A layout whose samples are cells to the engine, even if they are the dataset's points.
GridLayout voxelLayout(const GridShape& shape, bool onCells);

/// The labels that conduct, and how well.
class Phases {
public:
  /// Throws Error if the two lists do not suit each other.
  Phases(const std::vector<double>& labels, const std::vector<double>& diffusivities);

  /// Makes the medium's solids and diffusivity from an array of labels. Returns the factor on that
  /// diffusivity.
  double select(const ArraySelection& labels, MediumSelection& medium) const;

  /// Collective. Looks at a subsample of the labels. Returns a warning, or "", and sets the error for when no
  /// voxel conducts.
  std::string review(Ranks& ranks, vtkDataSet* grid, const GridShape& shape, const FoundArray& labels,
                     std::string& whenNoneConducts) const;

private:
  std::vector<double> labels_;
  std::vector<double> diffusivities_;
};

}  // namespace kinema
