#include "filters/particles/seed_lattice.h"

#include <algorithm>

#include "core/error.h"
#include "filters/particles/grid_input.h"
#include "vtkExtentTranslator.h"
#include "vtkImageData.h"
#include "vtkInformation.h"
#include "vtkMatrix3x3.h"
#include "vtkNew.h"
#include "vtkStreamingDemandDrivenPipeline.h"

namespace kinema {

void refineGrid(vtkDataSet* grid, const GridShape& shape, int refinement, vtkImageData* image) {
  if (refinement < 1) throw Error("Refinement is ", refinement, ". Set it to 1 or more.");
  double count = 1;
  for (const auto& axis : shape.axes) count *= (axis.points - 1.0) * refinement + 1;
  if (count > double(Particle<float>::mostIds)) {
    throw Error("The output would have ", count,
                " points, and the limit is 1,073,741,824. Lower Refinement.");
  }
  auto* source = vtkImageData::SafeDownCast(grid);
  Vec3d origin = toVector(shape.firstPoint);
  double spacing[3];
  int extent[6] = {};
  for (int a = 0; a < 3; ++a) {
    const GridShape::IndexAxis& axis = shape.axes[a];
    const int v = source != nullptr ? a : axis.worldAxis;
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
  // With few cells to divide among the ranks, VTK may cut a piece that is only a face of its neighbour.
  if (vtkStructuredData::GetDataDescriptionFromExtent(own.data()) !=
      vtkStructuredData::GetDataDescriptionFromExtent(whole->GetExtent())) {
    own = none;
  }
  Extent extent = own == none ? none : extentWith(ghostLevels);
  piece->CopyStructure(whole);
  piece->SetExtent(extent.data());
  if (extent != own) piece->GenerateGhostArray(own.data());
  return boxOfExtent(extent.data());
}

SeedLattice latticeOf(vtkImageData* image, const Grid& grid, const Placement& placement) {
  const GridShape shape(image);
  SeedLattice lattice{{}, toVector(shape.firstPoint), {}, {}};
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

void publishGeometry(vtkInformation* output, vtkImageData* image) {
  output->Set(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), image->GetExtent(), 6);
  output->Set(vtkDataObject::ORIGIN(), image->GetOrigin(), 3);
  output->Set(vtkDataObject::SPACING(), image->GetSpacing(), 3);
  output->Set(vtkDataObject::DIRECTION(), image->GetDirectionMatrix()->GetData(), 9);
}

}  // namespace kinema
