#include "filters/concentration/input_cells.h"

#include <algorithm>

#include "concentration/line_bins.h"
#include "concentration/mesh_bins.h"
#include "core/error.h"
#include "filters/concentration/grid_cells.h"
#include "filters/grid/distributed_grid.h"
#include "filters/grid/plain_grid.h"
#include "filters/mesh/prepared_mesh.h"
#include "vtkDataSetAttributes.h"
#include "vtkIdList.h"
#include "vtkNew.h"
#include "vtkPointSet.h"

namespace kinema {
namespace {

/// Collective.
bool isWholeOnEveryRank(Ranks& ranks, const MeshBlocks& blocks) {
  if (ranks.isAlone()) return false;
  const std::vector<MeshDigest> digests = ranks.gather(digestOf(blocks.domain));
  return std::equal(digests.begin() + 1, digests.end(), digests.begin());
}

InputCells cellsOfMesh(Ranks& ranks, vtkDataObject* piece, bool isLongitudeLatitude,
                       const InputCells& earlier) {
  MeshBlocks blocks = meshBlocksOf(ranks, piece, /*takesAnyDimension=*/true);
  if (blocks.dimension == 0) throw Error(hasOnlyPoints);
  if (blocks.dimension == 1) blocks.patches.clear();
  // A flat grid leaves out what is beyond its edges, also when it comes in blocks.
  const auto isMesh = [](const MeshBlock& block) { return vtkPointSet::SafeDownCast(block.data) != nullptr; };
  const bool takesNearest =
      blocks.dimension == 1 ||
      ranks.any(blocks.dimension == 2 && std::any_of(blocks.domain.begin(), blocks.domain.end(), isMesh));
  InputCells cells;
  cells.isCopy = isWholeOnEveryRank(ranks, blocks) && ranks.rank() > 0;
  if (cells.isCopy) blocks.domain = blocks.patches = {};
  const std::shared_ptr<PreparedMesh> mesh = PreparedMesh::of(ranks, blocks, {isLongitudeLatitude, {}, 1});
  cells.mesh = mesh;
  std::int64_t count = 0;
  for (const MeshBlock& block : blocks.domain) {
    cells.blocks.push_back(block.data);
    count += block.data->GetNumberOfCells();
  }
  const auto [low, high] = mesh->survey().inputBounds;
  cells.bounds = {{{low.x, high.x}, {low.y, high.y}, {low.z, high.z}}};
  if (mesh == earlier.mesh && earlier.bins->takesNearest() == takesNearest &&
      earlier.bins->cellCount() == count) {
    cells.bins = earlier.bins;
    return cells;
  }
  const ListedCells listed{mesh->survey(), mesh->sourceList(), std::int32_t(count), takesNearest,
                           mesh->halo()};
  if (blocks.dimension == 1) {
    cells.bins = std::make_shared<LineBins>(listed, mesh->cells());
  } else {
    cells.bins = std::make_shared<MeshBins>(
        listed, [mesh](Context& context) { return mesh->on<double>(context); },
        [mesh](const Device& device) { return mesh->bytesOn(device, true); });
  }
  return cells;
}

/// The mean of its corners. NaN if the cell is damaged.
Vec3d centreOfCell(vtkDataSet* block, vtkIdList* corners, bool isLongitudeLatitude) {
  Vec3d sum{};
  double firstLongitude = 0;
  for (vtkIdType n = 0; n < corners->GetNumberOfIds(); ++n) {
    if (corners->GetId(n) < 0 || corners->GetId(n) >= block->GetNumberOfPoints())
      return {notANumber<double>, 0, 0};
    std::array<double, 3> point{};
    block->GetPoint(corners->GetId(n), point.data());
    if (n == 0) firstLongitude = point[0];
    if (isLongitudeLatitude) point[0] = firstLongitude + std::remainder(point[0] - firstLongitude, 360);
    sum += Vec3d{point[0], point[1], point[2]};
  }
  return 1 / double(corners->GetNumberOfIds()) * sum;
}

}  // namespace

InputCells inputCellsOf(Ranks& ranks, vtkDataObject* piece, bool isLongitudeLatitude,
                        const InputCells& earlier) {
  const vtkSmartPointer<vtkDataObject> plain = plainGridOf(piece);
  return piecesMakeOneGrid(ranks, plain) ? cellsOfGrid(ranks, piece, plain, isLongitudeLatitude)
                                         : cellsOfMesh(ranks, piece, isLongitudeLatitude, earlier);
}

GhostCells ghostCellsOf(const std::vector<vtkDataSet*>& blocks, bool isLongitudeLatitude) {
  using Ghost = vtkDataSetAttributes;
  GhostCells ghosts;
  const vtkNew<vtkIdList> corners;
  std::int64_t first = 0;
  for (vtkDataSet* block : blocks) {
    const vtkIdType count = block->GetNumberOfCells();
    const unsigned char* flags = ghostFlagsOf(block, true);
    for (vtkIdType cell = 0; cell < count && flags != nullptr; ++cell) {
      if ((flags[cell] & (Ghost::DUPLICATECELL | Ghost::HIDDENCELL)) != Ghost::DUPLICATECELL) continue;
      block->GetCellPoints(cell, corners);
      const Vec3d centre = centreOfCell(block, corners, isLongitudeLatitude);
      if (!std::isfinite(centre.x + centre.y + centre.z)) continue;
      ghosts.cells.push_back(std::int32_t(first + cell));
      ghosts.centres.push_back(centre);
    }
    first += count;
  }
  return ghosts;
}

}  // namespace kinema
