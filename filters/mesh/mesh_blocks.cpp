#include "filters/mesh/mesh_blocks.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <map>

#include "core/algorithms/for_each_cpu.h"
#include "core/error.h"
#include "core/rank_lists.h"
#include "filters/arrays/arrays.h"
#include "filters/arrays/attributes.h"
#include "filters/arrays/composite.h"
#include "filters/arrays/points.h"
#include "vtkDataSetAttributes.h"
#include "vtkImageData.h"
#include "vtkInformation.h"
#include "vtkMultiBlockDataSet.h"
#include "vtkPartitionedDataSet.h"
#include "vtkPartitionedDataSetCollection.h"
#include "vtkPolyData.h"
#include "vtkRectilinearGrid.h"
#include "vtkStructuredGrid.h"
#include "vtkUnsignedCharArray.h"
#include "vtkUnstructuredGrid.h"
#include "vtkVersionMacros.h"

namespace kinema {
namespace {

struct Leaf {
  MeshBlock block;
  int order;  ///< the same on every rank
  int dimension;
};

struct CellTypes {
  std::bitset<256> isUsed;
  void merge(const CellTypes& other) { isUsed |= other.isUsed; }
};

int dimensionOf(const MeshBlock& block) {
  vtkDataSet* data = block.data;
  if (std::array<int, 3> size{}; structuredSizeOf(data, size.data()))
    return int(size[0] > 1) + int(size[1] > 1) + int(size[2] > 1);
  if (auto* poly = vtkPolyData::SafeDownCast(data))
    return poly->GetNumberOfPolys() + poly->GetNumberOfStrips() > 0 ? 2 : int(poly->GetNumberOfLines() > 0);
  const vtkIdType count = data->GetNumberOfCells();
  if (auto* grid = vtkUnstructuredGrid::SafeDownCast(data); grid != nullptr && count > 0) {
    if (listedCellTypesOf(grid) == nullptr || listedCellTypesOf(grid)->GetNumberOfTuples() < count)
      throw Error("", block.subject(), " has a damaged list of cells. Check that the file is complete.");
  }
  if (count > 0) data->GetCellType(0);  // only later calls are safe on several threads
  vtkDataArray* listed = listedCellTypesOf(data);
  constexpr vtkIdType run = 256;
  const CellTypes types = host::reduceItems(divideRoundingUp(count, run), [&](std::int64_t n) {
    CellTypes some;
    const vtkIdType length = std::min(run, count - vtkIdType(n) * run);
    std::array<float, run> values{};
    if (listed != nullptr) readComponent(listed, 0, n * run, length, values.data());
    for (vtkIdType cell = 0; cell < length; ++cell)
      some.isUsed.set((listed != nullptr ? int(values[cell]) : data->GetCellType(n * run + cell)) & 255);
    return some;
  });
  int dimension = 0;
  for (int type = 0; type < 256; ++type) {
    if (!types.isUsed[type]) continue;
    if (dimensionOfCellType(type) < 0) {
      throw Error("", block.subject(), " has cells of type ", type,
                  ", which VTK does not know. Check that the file is complete.");
    }
    dimension = std::max(dimension, dimensionOfCellType(type));
  }
  return dimension;
}

void collect(vtkDataObject* data, const std::string& name, int& order, std::vector<Leaf>& leaves) {
  const auto descend = [&](auto* parent, unsigned index, vtkDataObject* child) {
    const char* own =
        parent->HasMetaData(index) ? parent->GetMetaData(index)->Get(vtkCompositeDataSet::NAME()) : nullptr;
    ++order;
    collect(child, textOf(own).empty() ? concat("Block ", order) : own, order, leaves);
  };
  if (auto* blocks = vtkMultiBlockDataSet::SafeDownCast(data)) {
    for (unsigned n = 0; n < blocks->GetNumberOfBlocks(); ++n) descend(blocks, n, blocks->GetBlock(n));
  } else if (auto* sets = vtkPartitionedDataSetCollection::SafeDownCast(data)) {
    for (unsigned n = 0; n < sets->GetNumberOfPartitionedDataSets(); ++n)
      descend(sets, n, sets->GetPartitionedDataSet(n));
  } else if (data != nullptr) {
    for (vtkDataSet* piece : blocksOf(data)) {
      if (piece->GetNumberOfPoints() > 0)
        leaves.push_back({{piece, name}, order, dimensionOf({piece, name})});
    }
  }
}

/// Collective. In the order of the blocks, each name once.
std::vector<std::string> namesOfAll(Ranks& ranks, const std::vector<Leaf>& leaves, int dimension) {
  std::string own;
  for (const Leaf& leaf : leaves) {
    if (leaf.dimension == dimension)
      own += concat(leaf.order, " ", leaf.block.name.empty() ? "Patch" : leaf.block.name) + '\0';
  }
  std::map<int, std::string> byOrder;
  for (const std::string& text : ranks.gatherBytes(own)) {
    std::istringstream stream(text);
    for (int order = 0; stream >> order;) std::getline(stream.ignore(), byOrder[order], '\0');
  }
  std::vector<std::string> names;
  for (const auto& [order, name] : byOrder) {
    if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  }
  return names;
}

struct AmrBox {
  Bounds bounds;
  double spacing;
};

double spacingOf(vtkDataSet* data) {
  std::array<double, 6> ends{};
  data->GetCellBounds(0, ends.data());
  return ends[1] - ends[0] + ends[3] - ends[2] + ends[5] - ends[4];
}

AmrBox amrBoxOf(vtkDataSet* data) {
  AmrBox box{{}, spacingOf(data)};
  const auto add = [&](const double* ends) {
    box.bounds.merge({{ends[0], ends[2], ends[4]}, {ends[1], ends[3], ends[5]}});
  };
  std::array<double, 6> ends{};
  vtkUnsignedCharArray* ghosts = data->GetCellGhostArray();
  if (ghosts == nullptr || ghosts->GetNumberOfTuples() != data->GetNumberOfCells()) {
    add(data->GetBounds());
    return box;
  }
  for (vtkIdType cell = 0; cell < data->GetNumberOfCells(); ++cell) {
    if ((ghosts->GetValue(cell) & vtkDataSetAttributes::DUPLICATECELL) != 0) continue;
    data->GetCellBounds(cell, ends.data());
    add(ends.data());
  }
  return box;
}

/// Collective. Readers do not all blank the cells that finer ones cover. The finest blocks come first, so
/// that their values count where points are joined.
void findCovered(Ranks& ranks, std::vector<MeshBlock>& blocks) {
  std::stable_sort(blocks.begin(), blocks.end(), [](const MeshBlock& a, const MeshBlock& b) {
    return spacingOf(a.data) < spacingOf(b.data);
  });
  std::vector<AmrBox> own;
  own.reserve(blocks.size());
  for (const MeshBlock& block : blocks) own.push_back(amrBoxOf(block.data));
  const std::vector<AmrBox> all = joinLists(ranks, own);
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    for (const AmrBox& other : all) {
      bool overlaps = other.spacing < 0.99 * own[b].spacing;
      for (int a = 0; a < 3; ++a)
        overlaps = overlaps && other.bounds.low[a] <= own[b].bounds.high[a] &&
                   other.bounds.high[a] >= own[b].bounds.low[a];
      if (overlaps) blocks[b].covered.push_back(other.bounds);
    }
  }
}

}  // namespace

std::string MeshBlock::subject() const {
  return name.empty() ? "The mesh" : "The block '" + name + "'";
}

std::int64_t countOf(vtkDataSet* data, bool onCells) {
  return onCells ? data->GetNumberOfCells() : data->GetNumberOfPoints();
}

vtkDataArray* listedCellTypesOf(vtkDataSet* data) {
  auto* grid = vtkUnstructuredGrid::SafeDownCast(data);
  if (grid == nullptr) return nullptr;
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
  return grid->GetCellTypes();
#else
  return grid->GetCellTypesArray();
#endif
}

int dimensionOfCellType(int type) {
  static const std::array<int, 256> dimensions = [] {
    std::array<int, 256> table{};
    table.fill(-1);
    const auto set = [&](int dimension, std::initializer_list<int> types) {
      for (const int each : types) table[each] = dimension;
    };
    set(0, {VTK_EMPTY_CELL, VTK_VERTEX, VTK_POLY_VERTEX});
    set(1,
        {VTK_LINE, VTK_POLY_LINE, VTK_QUADRATIC_EDGE, VTK_CUBIC_LINE, VTK_LAGRANGE_CURVE, VTK_BEZIER_CURVE});
    set(2, {VTK_TRIANGLE, VTK_TRIANGLE_STRIP, VTK_POLYGON, VTK_PIXEL, VTK_QUAD, VTK_QUADRATIC_TRIANGLE,
            VTK_QUADRATIC_QUAD, VTK_QUADRATIC_POLYGON, VTK_BIQUADRATIC_QUAD, VTK_QUADRATIC_LINEAR_QUAD,
            VTK_BIQUADRATIC_TRIANGLE, VTK_LAGRANGE_TRIANGLE, VTK_LAGRANGE_QUADRILATERAL, VTK_BEZIER_TRIANGLE,
            VTK_BEZIER_QUADRILATERAL});
    set(3, {VTK_TETRA,
            VTK_VOXEL,
            VTK_HEXAHEDRON,
            VTK_WEDGE,
            VTK_PYRAMID,
            VTK_PENTAGONAL_PRISM,
            VTK_HEXAGONAL_PRISM,
            VTK_QUADRATIC_TETRA,
            VTK_QUADRATIC_HEXAHEDRON,
            VTK_QUADRATIC_WEDGE,
            VTK_QUADRATIC_PYRAMID,
            VTK_TRIQUADRATIC_HEXAHEDRON,
            VTK_TRIQUADRATIC_PYRAMID,
            VTK_QUADRATIC_LINEAR_WEDGE,
            VTK_BIQUADRATIC_QUADRATIC_WEDGE,
            VTK_BIQUADRATIC_QUADRATIC_HEXAHEDRON,
            VTK_CONVEX_POINT_SET,
            VTK_POLYHEDRON,
            VTK_LAGRANGE_TETRAHEDRON,
            VTK_LAGRANGE_HEXAHEDRON,
            VTK_LAGRANGE_WEDGE,
            VTK_BEZIER_TETRAHEDRON,
            VTK_BEZIER_HEXAHEDRON,
            VTK_BEZIER_WEDGE});
    return table;
  }();
  return dimensions[type & 255];
}

bool structuredSizeOf(vtkDataSet* data, int size[3]) {
  const auto read = [&](auto* grid) {
    if (grid != nullptr) grid->GetDimensions(size);
    return grid != nullptr;
  };
  return read(vtkImageData::SafeDownCast(data)) || read(vtkRectilinearGrid::SafeDownCast(data)) ||
         read(vtkStructuredGrid::SafeDownCast(data));
}

MeshBlocks meshBlocksOf(Ranks& ranks, vtkDataObject* piece, bool takesAnyDimension) {
  if (!isEmpty(piece) && blocksOf(piece).empty()) onlyDataSet(piece);  // throws, with advice
  std::vector<Leaf> leaves;
  int order = 0;
  collect(piece, "", order, leaves);
  MeshBlocks blocks;
  for (const Leaf& leaf : leaves) blocks.dimension = std::max(blocks.dimension, leaf.dimension);
  blocks.dimension = int(ranks.largest(blocks.dimension));
  if (blocks.dimension < 2 && !takesAnyDimension) {
    throw Error(
        "The input has only ", blocks.dimension == 0 ? "points" : "lines",
        ", and particles need cells with an area or a volume to move in. Apply Delaunay 2D or Delaunay 3D ",
        "first.");
  }
  blocks.patchNames = namesOfAll(ranks, leaves, blocks.dimension - 1);
  if (const auto count = blocks.patchNames.size();
      count > std::size_t(std::numeric_limits<std::int16_t>::max()))
    throw Error("The input has ", count,
                " patches, and the limit is 32,767. Leave some out with Extract Block.");
  for (Leaf& leaf : leaves) {
    if (leaf.dimension == blocks.dimension) blocks.domain.push_back(leaf.block);
    if (leaf.dimension != blocks.dimension - 1) continue;
    const std::vector<std::string>& names = blocks.patchNames;
    leaf.block.patch =
        int(std::find(names.begin(), names.end(), leaf.block.name) - names.begin()) % int(names.size());
    blocks.patches.push_back(leaf.block);
  }
  if (ranks.any(piece->IsA("vtkOverlappingAMR") != 0)) findCovered(ranks, blocks.domain);
  return blocks;
}

}  // namespace kinema
