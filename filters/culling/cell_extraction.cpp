#include "filters/culling/cell_extraction.h"

#include <algorithm>
#include <cstring>

#include "core/algorithms/sort.h"
#include "core/thread_pool.h"
#include "filters/arrays/attributes.h"
#include "filters/culling/cell_storage.h"
#include "filters/culling/poly_mesh.h"
#include "vtkCellArray.h"
#include "vtkCellData.h"
#include "vtkIdTypeArray.h"
#include "vtkNew.h"
#include "vtkPointData.h"
#include "vtkPoints.h"
#include "vtkPolyData.h"

namespace kinema {
namespace {

using Ids = std::vector<std::uint32_t>;

constexpr std::int64_t grain = 1 << 15;

void resize(vtkAbstractArray* array, std::int64_t tuples) {
  array->SetNumberOfTuples(tuples);
  if (array->GetNumberOfTuples() != tuples) throw std::bad_alloc();
}

/// A `Bytes` of 0 stands for any size; the others let the compiler copy without a call.
template <std::size_t Bytes>
void gatherBytes(const char* from, std::size_t tupleBytes, const Ids& ids, char* to) {
  parallelForRanges(std::int64_t(ids.size()), grain, [&](std::int64_t begin, std::int64_t end) {
    const std::size_t size = Bytes != 0 ? Bytes : tupleBytes;
    for (std::int64_t i = begin; i < end; ++i) std::memcpy(to + i * size, from + ids[i] * size, size);
  });
}

vtkSmartPointer<vtkAbstractArray> gather(Context& context, vtkAbstractArray* source, const Ids& ids) {
  auto array = vtk::TakeSmartPointer(source->NewInstance());
  array->SetName(source->GetName());
  array->SetNumberOfComponents(source->GetNumberOfComponents());
  array->CopyComponentNames(source);
  resize(array, std::int64_t(ids.size()));
  if (source->IsNumeric() != 0 && source->GetDataType() != VTK_BIT && source->HasStandardMemoryLayout()) {
    const std::size_t bytes = source->GetNumberOfComponents() * source->GetDataTypeSize();
    const auto copy = bytes == 4    ? gatherBytes<4>
                      : bytes == 8  ? gatherBytes<8>
                      : bytes == 12 ? gatherBytes<12>
                                    : gatherBytes<0>;
    copy(static_cast<char*>(source->GetVoidPointer(0)), bytes, ids,
         static_cast<char*>(array->GetVoidPointer(0)));
    return array;
  }
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (i % grain == 0) context.poll();
    array->SetTuple(vtkIdType(i), ids[i], source);
  }
  return array;
}

void gatherAttributes(Context& context, vtkDataSetAttributes* source, const char* items, std::int64_t count,
                      const Ids& ids, vtkDataSetAttributes* target) {
  requireWholeArrays(source, count, items);
  std::array<int, vtkDataSetAttributes::NUM_ATTRIBUTES> attributes{};
  source->GetAttributeIndices(attributes.data());
  for (int index = 0; index < source->GetNumberOfArrays(); ++index) {
    const int added = target->AddArray(gather(context, source->GetAbstractArray(index), ids));
    for (int attribute = 0; attribute < int(attributes.size()); ++attribute) {
      if (attributes[attribute] == index) target->SetActiveAttribute(added, attribute);
    }
  }
}

/// Copies the cells whose ids are in [begin, end) from one cell array, whose first cell has the id
/// `firstCell`. The copies still have the input's point ids.
vtkSmartPointer<vtkCellArray> copyCells(vtkCellArray* source, std::int64_t firstCell,
                                        const std::uint32_t* begin, const std::uint32_t* end) {
  const std::int64_t count = end - begin;
  const vtkNew<vtkIdTypeArray> offsets;
  const vtkNew<vtkIdTypeArray> connectivity;
  visitStorage(source, [&](auto sourceStarts, auto sourceIds) {
    resize(offsets, count + 1);
    vtkIdType* starts = offsets->GetPointer(0);
    starts[0] = 0;
    for (std::int64_t i = 0; i < count; ++i) {
      const std::int64_t cell = begin[i] - firstCell;
      starts[i + 1] = starts[i] + (sourceStarts[cell + 1] - sourceStarts[cell]);
    }
    resize(connectivity, starts[count]);
    vtkIdType* ids = connectivity->GetPointer(0);
    parallelForRanges(count, grain, [&](std::int64_t from, std::int64_t to) {
      for (std::int64_t i = from; i < to; ++i) {
        auto id = sourceIds + sourceStarts[begin[i] - firstCell];
        for (vtkIdType place = starts[i]; place < starts[i + 1]; ++place) ids[place] = *id++;
      }
    });
  });
  auto cells = vtkSmartPointer<vtkCellArray>::New();
  cells->SetData(offsets, connectivity);
  return cells;
}

using CellArrays = std::array<vtkSmartPointer<vtkCellArray>, 4>;

template <class Visitor>
void forEachPointId(Context& context, const CellArrays& arrays, const Visitor& visit) {
  for (vtkCellArray* cells : arrays) {
    if (cells == nullptr) continue;
    auto* ids = static_cast<vtkIdType*>(cells->GetConnectivityArray()->GetVoidPointer(0));
    const std::int64_t count = cells->GetNumberOfConnectivityIds();
    for (std::int64_t begin = 0; begin < count; begin += grain) {
      context.poll();
      std::for_each(ids + begin, ids + std::min(count, begin + grain), visit);
    }
  }
}

/// Returns the points in use, and makes the cells refer to places in that list. Leaves `marks` all zero.
Ids renumberPoints(Context& context, const CellArrays& arrays, Ids& marks) {
  Ids used;
  forEachPointId(context, arrays, [&](vtkIdType id) {
    if (std::exchange(marks[id], 1) == 0) used.push_back(std::uint32_t(id));
  });
  sortIds(context, used, std::int64_t(marks.size()));
  for (std::size_t place = 0; place < used.size(); ++place) marks[used[place]] = std::uint32_t(place);
  forEachPointId(context, arrays, [&](vtkIdType& id) { id = marks[id]; });
  for (const std::uint32_t id : used) marks[id] = 0;
  return used;
}

}  // namespace

void CellExtractor::extract(Context& context, vtkPolyData* input, const Ids& kept,
                            const std::vector<vtkIdType>& mixedIds, vtkPolyData* output) {
  const std::array<std::int64_t, 5> firsts = firstCellsOf(input);
  CellArrays arrays;
  for (int kind = 0; kind < 4; ++kind) {
    const auto* begin = std::lower_bound(kept.data(), kept.data() + kept.size(), firsts[kind]);
    const auto* end = std::lower_bound(begin, kept.data() + kept.size(), firsts[kind + 1]);
    if (begin != end) arrays[kind] = copyCells(cellArraysOf(input)[kind], firsts[kind], begin, end);
  }

  // The marks are moved out while in use, so that an abort cannot leave pointMarks_ with nonzero entries.
  Ids marks = std::exchange(pointMarks_, {});
  marks.resize(std::max<std::size_t>(marks.size(), input->GetNumberOfPoints()));
  const Ids used = renumberPoints(context, arrays, marks);
  pointMarks_ = std::move(marks);

  const vtkNew<vtkPoints> points;
  if (input->GetPoints() != nullptr) {
    points->SetData(vtkDataArray::SafeDownCast(gather(context, input->GetPoints()->GetData(), used)));
  }
  output->SetPoints(points);
  output->SetVerts(arrays[0]);
  output->SetLines(arrays[1]);
  output->SetPolys(arrays[2]);
  output->SetStrips(arrays[3]);
  gatherAttributes(context, input->GetPointData(), "points", input->GetNumberOfPoints(), used,
                   output->GetPointData());

  Ids unmixed;
  if (!mixedIds.empty()) {
    for (const std::uint32_t cell : kept) unmixed.push_back(std::uint32_t(mixedIds[cell]));
  }
  const Ids& cellIds = mixedIds.empty() ? kept : unmixed;
  gatherAttributes(context, input->GetCellData(), "cells", firsts.back(), cellIds, output->GetCellData());
  const vtkNew<vtkIdTypeArray> originalIds;
  originalIds->SetName("vtkOriginalCellIds");
  resize(originalIds, std::int64_t(cellIds.size()));
  std::copy(cellIds.begin(), cellIds.end(), originalIds->GetPointer(0));
  output->GetCellData()->AddArray(originalIds);
}

}  // namespace kinema
