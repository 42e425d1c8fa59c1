// What a rank tells the others about its piece of a dataset.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/ranks.h"
#include "grid/index_box.h"
#include "vtkAbstractArray.h"
#include "vtkSmartPointer.h"

class vtkDataSet;

namespace kinema {

struct ArrayDescription {
  std::string name;
  bool onCells = false;
  int dataType = 0;
  int attribute = -1;
  /// One for each component; empty if it has no name.
  std::vector<std::string> componentNames;

  /// Makes an array of this description, with no tuples. Bits become bytes, which can be copied in rows.
  vtkSmartPointer<vtkAbstractArray> makeArray() const;
};

struct PieceDescription {
  std::vector<ArrayDescription> arrays;
  /// The field data that holds text, as alternating names and texts.
  std::vector<std::string> texts;

  // For a grid: its points, the points of its non-ghost cells, and its geometry.
  IndexBox points;
  IndexBox ownPoints;
  std::vector<double> imagePlacement;  ///< the origin, the spacing and the direction
  std::array<std::vector<double>, 3> coordinates;
  std::array<int, 3> coordinateTypes{};
};

/// Collective: each rank's piece, or none where `piece` is null. A ghost array counts only if it hides
/// something.
std::vector<std::optional<PieceDescription>> describePieces(Ranks& ranks, vtkDataSet* piece);

/// The arrays that any piece has, in the order in which they first appear.
std::vector<ArrayDescription> arraysOfAll(const std::vector<std::optional<PieceDescription>>& pieces);

}  // namespace kinema
