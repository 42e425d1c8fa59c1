#include "filters/fields/model_inputs.h"

#include <algorithm>

#include "core/counter_random.h"
#include "core/error.h"
#include "filters/grid/sample_reader.h"
#include "vtkCellData.h"
#include "vtkDataArray.h"
#include "vtkDataSet.h"
#include "vtkPointData.h"

namespace kinema {
namespace {

using equations::Input;

template <class Real, class Value>
Buffer uploadEach(Context& context, const Grid& grid, const Value& valueAt) {
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    for (std::int64_t n = 0; n < count; ++n) static_cast<Real*>(planes[0])[n] = valueAt(first + n);
  };
  return uploadWindow(context, grid, 1, sizeof(Real), fill).front();
}

/// What each sample along each index axis adds to a world coordinate.
std::array<std::vector<double>, 3> coordinateParts(const GridShape& shape, bool onCells, int worldAxis) {
  std::array<std::vector<double>, 3> parts;
  for (int a = 0; a < 3; ++a) {
    const GridShape::IndexAxis& axis = shape.axes[a];
    for (int i = 0; i < axis.samples(onCells); ++i) {
      const double position =
          onCells && axis.points > 1 ? (axis.node(i) + axis.node(i + 1)) / 2 : axis.node(i);
      parts[a].push_back((a == 0 ? shape.firstPoint[worldAxis] : 0) +
                         position * axis.spacing * axis.direction[worldAxis]);
    }
  }
  return parts;
}

}  // namespace

equations::Surroundings surroundingsOf(vtkDataSet* grid, const GridShape& shape, const GridOptions& options) {
  equations::Surroundings found;
  for (vtkFieldData* arrays : std::array<vtkFieldData*, 2>{grid->GetPointData(), grid->GetCellData()}) {
    for (int n = 0; n < arrays->GetNumberOfArrays(); ++n) {
      if (const char* name = arrays->GetArrayName(n)) found.arrays.emplace_back(name);
    }
  }
  double widest = 0;
  for (const Axis& axis : GridLayout(shape, false, options).grid.axes) {
    if (axis.size > 1) widest = std::max(widest, axis.unitLength);
  }
  found.patches.assign(sideNames.begin(), sideNames.end());
  found.spacing = widest > 0 ? widest : 1;
  return found;
}

ModelArrays findModelArrays(vtkDataSet* grid, const equations::Model& model, const ConditionsRequest& posed) {
  ModelArrays result;
  FoundArray firstStart;
  std::array<int, 2> readOn{};
  for (const FoundArray& found : posed.arraysIn(grid)) {
    ++readOn[found.onCells ? 1 : 0];
    result.readsDouble |= anyIsDouble({found});
  }
  for (const Input& input : model.inputs) {
    const bool isReplaced = input.kind == Input::Kind::Start;
    if ((input.kind != Input::Kind::Array && !isReplaced) || !(input.inRates || input.inInitialValues))
      continue;
    const FoundArray found = isReplaced ? posed.arrayOfField(grid, posed.conditions.indexOf(input.name))
                                        : findArray(grid, {input.name}, "Equations", 1, 1);
    if (!found) continue;
    ++readOn[found.onCells ? 1 : 0];
    if (input.inRates) result.maps.push_back({{input.name}, "Equations"});
    result.readsDouble |= found.array->GetDataType() == VTK_DOUBLE;
    if (!input.startsAField && !isReplaced) continue;
    result.starts.push_back(found);
    if (!firstStart) firstStart = found;
    if (found.onCells != firstStart.onCells) {
      throw Error("The fields '", firstStart.name(), "' and '", input.name,
                  "' start from a point array and a cell array, and must share their samples. Apply Cell "
                  "Data To Point Data first.");
    }
  }
  result.onCells = firstStart ? firstStart.onCells : readOn[0] == 0 && readOn[1] > 0;
  if (readOn[0] + readOn[1] == 0 && !posed.conditions.fields.empty())
    result.onCells = belongsOnCells(grid, {});
  return result;
}

template <class Real>
Buffer uploadModelInput(Context& context, vtkDataSet* grid, const GridShape& shape, const GridLayout& layout,
                        const Input& input, int seed) {
  if (input.kind == Input::Kind::Array) {
    return uploadSamples<Real>(context, shape, layout, findArray(grid, {input.name}, "Equations", 1, 1))
        .front();
  }
  if (input.kind == Input::Kind::Random) {
    const std::uint64_t stream = std::uint64_t(std::uint32_t(seed)) << 32U | std::uint32_t(input.index);
    return uploadEach<Real>(context, layout.grid, [&](std::int64_t sample) {
      // Truncated to a float's 24 bits, the number never rounds up to 1, and is the same in either precision.
      return Real(std::int32_t(CounterRandom(stream, sample).uniform() * 0x1p24) * 0x1p-24);
    });
  }
  const auto parts = coordinateParts(shape, layout.onCells, input.index);
  const auto width = std::int64_t(parts[0].size());
  const auto height = std::int64_t(parts[1].size());
  return uploadEach<Real>(context, layout.grid, [&](std::int64_t sample) {
    return Real(parts[0][sample % width] + parts[1][sample / width % height] +
                parts[2][sample / width / height]);
  });
}

template Buffer uploadModelInput<float>(Context&, vtkDataSet*, const GridShape&, const GridLayout&,
                                        const Input&, int);
template Buffer uploadModelInput<double>(Context&, vtkDataSet*, const GridShape&, const GridLayout&,
                                         const Input&, int);

}  // namespace kinema
