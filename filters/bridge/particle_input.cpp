#include "bridge/particle_input.h"

#include <algorithm>
#include <limits>

#include "bridge/arrays.h"
#include "bridge/grid_velocity.h"
#include "bridge/points.h"
#include "runtime/error.h"
#include "vtkExtentTranslator.h"
#include "vtkFieldData.h"
#include "vtkImageData.h"

namespace kinema {
namespace {

Vec3d toVector(const std::array<double, 3>& v) {
  return {v[0], v[1], v[2]};
}

}  // namespace

GridLayout particleLayout(vtkDataSet* grid, const GridShape& shape, const VectorSelection& velocity,
                          const GridOptions& options) {
  const auto components = findGridVelocity(grid, shape, velocity).components;
  const bool onCells =
      std::any_of(components.begin(), components.end(), [](const auto& c) { return c.found.onCells; });
  return {shape, onCells, options};
}

Placement placementOf(vtkDataSet* grid, const GridShape& shape, const GridLayout& layout) {
  Placement placement{toVector(firstPointOf(grid)), {}, {}, {}};
  for (int a = 0; a < 3; ++a) {
    const double length = shape.axes[a].spacing * (shape.axes[a].points - 1);
    for (const double reach : {placement.origin[a], length}) {
      if (std::abs(reach) <= largestTraced) continue;
      throw Error("The grid reaches ", reach, ", and particles need coordinates that are finite and at most ",
                  largestTraced, ". Correct or rescale its origin, spacing or coordinates.");
    }
  }
  for (int a = 0; a < 3; ++a) {
    for (int v = 0; v < 3; ++v) {
      const GridShape::IndexAxis& source = shape.axes[v];
      if (source.worldAxis != layout.grid.axes[a].worldAxis) continue;
      placement.basis[a] = source.spacing * toVector(source.direction);
      placement.dual[a] = 1 / source.spacing * toVector(shape.toAxes[v]);
      placement.trueLength[a] =
          std::copysign(layout.grid.axes[a].unitLength, source.spacing) * toVector(source.direction);
    }
  }
  return placement;
}

template <class Real>
Buffer uploadSeeds(Device& device, vtkDataArray* points) {
  const auto fill = [&](std::int64_t first, std::int64_t count, void* const* planes) {
    std::vector<double> values(count);
    for (int w = 0; w < 3; ++w) {
      readComponent(points, w, first, count, values.data());
      for (std::int64_t n = 0; n < count; ++n) {
        if (std::isfinite(values[n]) && std::abs(values[n]) > std::numeric_limits<Real>::max()) {
          throw Error("A seed lies at ", values[n],
                      ", which is too far for Single. Set Precision to Double.");
        }
        static_cast<Real*>(planes[0])[3 * n + w] = Real(values[n]);
      }
    }
  };
  return device.upload(1, points->GetNumberOfTuples(), 3 * sizeof(Real), fill).front();
}

template Buffer uploadSeeds<float>(Device&, vtkDataArray*);
template Buffer uploadSeeds<double>(Device&, vtkDataArray*);

void refineGrid(vtkDataSet* grid, const GridShape& shape, int refinement, vtkImageData* image) {
  if (refinement < 1) throw Error("Refinement is ", refinement, ". Set it to 1 or more.");
  double count = 1;
  for (const auto& axis : shape.axes) count *= (axis.points - 1.0) * refinement + 1;
  if (count > double(Particle<float>::mostIds)) {
    throw Error("The output would have ", count,
                " points, and the limit is 1,073,741,824. Lower Refinement.");
  }
  auto* source = vtkImageData::SafeDownCast(grid);
  Vec3d origin = toVector(firstPointOf(grid));
  double spacing[3];
  int extent[6] = {};
  for (int v = 0; v < 3; ++v) {
    const GridShape::IndexAxis& axis = shape.axes[v];
    extent[2 * v + 1] = (axis.points - 1) * refinement;
    spacing[v] = (source != nullptr ? source->GetSpacing()[v] : std::abs(axis.spacing)) / refinement;
    if (source == nullptr) origin[v] += std::min(0.0, axis.spacing * (axis.points - 1));
  }
  image->SetExtent(extent);
  image->SetSpacing(spacing);
  image->SetOrigin(origin.x, origin.y, origin.z);
  if (source != nullptr) image->SetDirectionMatrix(source->GetDirectionMatrix());
}

IndexBox cutPiece(vtkImageData* whole, const Ranks& ranks, int ghostLevels, vtkImageData* piece) {
  using Extent = std::array<int, 6>;
  constexpr Extent none{0, -1, 0, -1, 0, -1};
  const auto extentWith = [&](int levels) {
    Extent extent{};
    const bool exists = vtkNew<vtkExtentTranslator>()->PieceToExtentThreadSafe(
                            ranks.rank(), ranks.size(), levels, whole->GetExtent(), extent.data(),
                            vtkExtentTranslator::BLOCK_MODE, 0) != 0;
    return exists ? extent : none;
  };
  Extent own = extentWith(0);
  // With few cells to share, VTK may cut a piece that is only a face of its neighbour.
  if (vtkStructuredData::GetDataDescriptionFromExtent(own.data()) !=
      vtkStructuredData::GetDataDescriptionFromExtent(whole->GetExtent())) {
    own = none;
  }
  Extent extent = own == none ? none : extentWith(ghostLevels);
  piece->CopyStructure(whole);
  piece->SetExtent(extent.data());
  if (extent != own) piece->GenerateGhostArray(own.data());
  return {{extent[0], extent[2], extent[4]}, {extent[1] + 1, extent[3] + 1, extent[5] + 1}};
}

SeedLattice latticeOf(vtkImageData* image, const Grid& grid, const Placement& placement) {
  const GridShape shape(image);
  SeedLattice lattice{{}, toVector(firstPointOf(image)), {}, {}};
  for (int v = 0; v < 3; ++v) {
    lattice.size[v] = shape.axes[v].points;
    lattice.step[v] = shape.axes[v].spacing * toVector(shape.axes[v].direction);
    for (int a = 0; a < 3; ++a) {
      if (grid.axes[a].worldAxis != shape.axes[v].worldAxis) continue;
      const double scale = grid.axes[a].unitLength / std::sqrt(dot(placement.basis[a], placement.basis[a]));
      lattice.gradient[v] = 1 / (scale * shape.axes[v].spacing) * toVector(shape.toAxes[v]);
    }
  }
  return lattice;
}

vtkSmartPointer<vtkDataArray> byteArray(const Buffer& bytes, int type, const char* name) {
  auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
  array->SetName(name);
  array->SetNumberOfTuples(vtkIdType(bytes.bytes()));
  if (bytes.bytes() > 0) std::memcpy(array->GetVoidPointer(0), bytes.as<void>(), bytes.bytes());
  return array;
}

bool isTooFineForSingle(vtkDataSet* grid, const Placement& placement) {
  double bounds[3][2];
  grid->GetBounds(&bounds[0][0]);
  return std::any_of(std::begin(placement.dual), std::end(placement.dual), [&](const Vec3d& dual) {
    double cells = 0;
    for (int w = 0; w < 3; ++w)
      cells += std::abs(dual[w]) * std::max(std::abs(bounds[w][0]), std::abs(bounds[w][1]));
    return cells * std::numeric_limits<float>::epsilon() > 1e-3;
  });
}

double bytesInATuple(vtkFieldData* arrays) {
  double bytes = 0;
  for (int index = 0; index < arrays->GetNumberOfArrays(); ++index) {
    vtkAbstractArray* array = arrays->GetAbstractArray(index);
    bytes += double(array->GetNumberOfComponents()) * array->GetDataTypeSize();
    if (array->GetDataType() == VTK_STRING && array->GetNumberOfTuples() > 0)
      bytes += double(array->GetDataSize()) / double(array->GetNumberOfTuples());
  }
  return bytes;
}

}  // namespace kinema
