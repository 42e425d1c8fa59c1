// Datasets, sound and unsound, and a source that plays them over time.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "dice.h"
#include "vtkAlgorithm.h"
#include "vtkDataObject.h"
#include "vtkSmartPointer.h"

namespace kinema {

enum class Shape {
  Image,
  Rectilinear,
  Polygons,
  Structured,
  Unstructured,
  Table,
  Curvilinear,
  Tetrahedra,
  Surface
};

/// Whether it is a shaken lattice. The other meshes join random points, and are tangled.
inline bool isTidy(Shape shape) {
  return shape > Shape::Table;
}

/// Has the point arrays Velocity, Dye, Mass and Mask, and the cell arrays CellVelocity and CellDye.
struct Input {
  std::vector<vtkSmartPointer<vtkDataObject>> steps;
  std::vector<double> times;  ///< none if it is steady
  std::string description;
  bool hasWildValues = false;
  bool isLarge = false;

  vtkSmartPointer<vtkAlgorithm> makeSource() const;
};

/// Too large for a MemoryLimit of 1, and long enough to cut into slabs.
constexpr std::array<int, 3> largeGrid{10, 10, 1200};

/// Too large for the linear solver to eliminate directly.
constexpr std::array<int, 3> multigridSize{7, 7, 7};

/// The same every time.
Input goodInput(Shape shape, std::array<int, 3> size, int steps = 1);

/// Most often of the shape that the filter wants, so that most cases get past the first check.
Input randomInput(Dice& dice, Shape wanted);

}  // namespace kinema
