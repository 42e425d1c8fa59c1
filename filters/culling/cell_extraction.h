#pragma once

#include <cstdint>
#include <vector>

#include "core/context.h"
#include "vtkType.h"

class vtkPolyData;

namespace kinema {

/// Copies some of a vtkPolyData's cells, in time proportional to how many they are.
class CellExtractor {
public:
  /// Gives `output` the cells `kept` (ascending, in the engine's numbering) and the points that they use, in
  /// the input's order and with all their arrays. `mixedIds` is from mixedCellIds.
  void extract(Context& context, vtkPolyData* input, const std::vector<std::uint32_t>& kept,
               const std::vector<vtkIdType>& mixedIds, vtkPolyData* output);

private:
  /// All zero between calls, so that no call has to clear it.
  std::vector<std::uint32_t> pointMarks_;
};

}  // namespace kinema
