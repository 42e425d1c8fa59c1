#include "filters/mesh/mesh_digest.h"

#include <array>
#include <string_view>

#include "core/counter_random.h"
#include "core/thread_pool.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/points.h"
#include "vtkDataSetAttributes.h"
#include "vtkPolyData.h"
#include "vtkUnstructuredGrid.h"

namespace kinema {
namespace {

constexpr std::int64_t tuplesPerTask = 1 << 15;

void add(std::uint64_t& digest, std::uint64_t value) {
  digest = CounterRandom::scramble(digest + 1) ^ value;
}

std::uint64_t hashOf(const void* bytes, std::size_t count) {
  return std::hash<std::string_view>()({static_cast<const char*>(bytes), count});
}

template <class HashOfRange>
void addRanges(std::uint64_t& digest, std::int64_t count, const HashOfRange& hashOfRange) {
  std::vector<std::uint64_t> parts(divideRoundingUp(count, tuplesPerTask));
  parallelForRanges(count, tuplesPerTask, [&](std::int64_t begin, std::int64_t end) {
    parts[begin / tuplesPerTask] = hashOfRange(begin, end);
  });
  add(digest, count);
  for (const std::uint64_t part : parts) add(digest, part);
}

void add(std::uint64_t& digest, vtkDataArray* array) {
  if (array == nullptr || array->GetNumberOfTuples() == 0) return;
  const int components = array->GetNumberOfComponents();
  const bool isPlain = array->HasStandardMemoryLayout() && array->GetDataType() != VTK_BIT;
  const auto* bytes = isPlain ? static_cast<const char*>(array->GetVoidPointer(0)) : nullptr;
  const std::size_t tupleBytes = std::size_t(components) * array->GetDataTypeSize();
  addRanges(digest, array->GetNumberOfTuples(), [&](std::int64_t begin, std::int64_t end) {
    if (isPlain) return hashOf(bytes + begin * tupleBytes, (end - begin) * tupleBytes);
    std::vector<double> values((end - begin) * components);
    for (int c = 0; c < components; ++c)
      readComponent(array, c, begin, end - begin, &values[c * (end - begin)]);
    return hashOf(values.data(), values.size() * sizeof(double));
  });
}

void add(std::uint64_t& digest, vtkCellArray* cells) {
  if (cells == nullptr) return;
  add(digest, cells->GetOffsetsArray());
  add(digest, cells->GetConnectivityArray());
}

void addCells(std::uint64_t& digest, vtkDataSet* data) {
  add(digest, data->GetNumberOfPoints());
  add(digest, data->GetNumberOfCells());
  for (const bool onCells : {false, true})
    add(digest, attributesOf(data, onCells)->GetArray(vtkDataSetAttributes::GhostArrayName()));
  if (std::array<int, 3> size{}; structuredSizeOf(data, size.data()))
    return add(digest, hashOf(&size, sizeof size));
  if (auto* poly = vtkPolyData::SafeDownCast(data)) {
    for (vtkCellArray* cells : {poly->GetLines(), poly->GetPolys(), poly->GetStrips()}) add(digest, cells);
    return;
  }
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(data)) {
    add(digest, grid->GetCells());
    return add(digest, listedCellTypesOf(grid));
  }
  data->GetCellPoints(0, vtkNew<vtkIdList>());  // only later calls are safe on several threads
  addRanges(digest, data->GetNumberOfCells(), [&](std::int64_t begin, std::int64_t end) {
    std::vector<vtkIdType> values;
    const vtkNew<vtkIdList> points;
    for (vtkIdType cell = begin; cell < end; ++cell) {
      values.push_back(data->GetCellType(cell));
      data->GetCellPoints(cell, points);
      values.insert(values.end(), points->begin(), points->end());
    }
    return hashOf(values.data(), values.size() * sizeof(vtkIdType));
  });
}

}  // namespace

MeshDigest digestOf(const std::vector<MeshBlock>& blocks) {
  MeshDigest digest;
  for (const MeshBlock& block : blocks) {
    add(digest.points, coordinatesOf(block.data));
    addCells(digest.cells, block.data);
    add(digest.cells, block.patch + block.covered.size());
  }
  return digest;
}

}  // namespace kinema
