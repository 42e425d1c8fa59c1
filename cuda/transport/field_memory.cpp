#include "transport/field_memory.h"

#include "balance/mesh/mesh_geometry.h"
#include "diffusion/fused_diffusion_cpu.h"
#include "grid/windows/rims.h"

namespace kinema {
namespace {

/// Thinner slabs would be mostly halo.
constexpr int fewestPlanesPerSlab = 16;
constexpr int fewestOwnedPlanes = 4;

int componentsOn(const Grid& grid) {
  return grid.isFlat() ? 2 : 3;
}

/// The arrays that hold one step's traced paths.
int pathArrays(const Grid& grid, const FieldMethod& method) {
  const int paths = method.scheme == Scheme::MacCormack ? 2 : method.scheme == Scheme::SemiLagrangian ? 1 : 0;
  return paths * componentsOn(grid);
}

}  // namespace

int usualHalo(const FieldMethod& method) {
  return method.scheme ? usualReach(*method.scheme) : host::mostFusedSteps;
}

double slabBytesPerSample(const Grid& grid, const FieldMethod& method, std::size_t valueBytes, int fields,
                          bool isUnsteady) {
  constexpr int diffusing = 7;  // a super-step's four arrays, and a resistivity on three faces
  const int scratch = usesSweeps(method.scheme) ? 4 : 2;
  const int advecting =
      method.scheme ? fields + scratch + componentsOn(grid) * (isUnsteady ? 3 : 1) + pathArrays(grid, method)
                    : 0;
  return double(std::max(diffusing, advecting) * valueBytes + sizeof(Links));
}

MemoryNeed fieldMemoryNeed(const Grid& grid, const FieldMethod& method, const FieldFootprint& footprint,
                           bool onGpu) {
  const int versions = footprint.isUnsteady ? 3 : 1;  // two time steps and their blend

  // In arrays of the grid's size: the input, the state, its successor, and the frame being delivered.
  double arrays = 4.0 * footprint.fields;
  arrays += footprint.diffuses || usesSweeps(method.scheme) ? 4 : 1;
  if (footprint.valueBytes == sizeof(float) && method.scheme != Scheme::Conservative)
    arrays += footprint.fields;  // a copy of each field with its offset removed
  arrays += footprint.diffusivityPlanes * (versions + 1);
  if (method.scheme) arrays += componentsOn(grid) * versions;
  int forPaths = 2 * pathArrays(grid, method);  // of whole and partial steps
  if (forPaths > 0 && method.wantsHardware && onGpu) forPaths += 6;

  constexpr double tablesPerAxis = 9;
  const auto count = double(grid.count());
  const auto valueBytes = double(footprint.valueBytes);
  const double tables = tablesPerAxis * (double(grid.axes[0].size) + grid.axes[1].size + grid.axes[2].size);
  MemoryNeed need;
  need.frame = 2 * count * footprint.fields * valueBytes;
  if (grid.mesh) {
    // A scheme keeps a few numbers for each link, or the weights of two sets of paths.
    const auto links = double(volumesOf(grid).links().entryCount());
    need.working = count * (arrays * valueBytes + solidBytes) +
                   meshGeometryBytes(grid, footprint.valueBytes) +
                   (method.scheme ? links * (10 + versions) * valueBytes : 0) +
                   termBytes(grid, footprint.balance != nullptr ? *footprint.balance : BalanceSetup(),
                             footprint.valueBytes, versions);
    return need;
  }
  need.besideSlabs = count * (arrays * valueBytes + solidBytes) + tables * valueBytes;
  if (footprint.balance != nullptr) {
    need.besideSlabs += termBytes(grid, *footprint.balance, footprint.valueBytes, versions);
  } else if (method.scheme || grid.hasFixedValues()) {
    need.besideSlabs += outerFaceCount(grid) *
                        (bytesPerFace + (grid.hasFixedValues() ? footprint.fields * termBytesPerFace : 0));
  }
  need.working = need.besideSlabs + count * (forPaths * valueBytes + (forPaths > 0 ? 1 : 0));
  if (footprint.balance != nullptr) return need;  // terms do not stream
  const double slabBytes =
      slabBytesPerSample(grid, method, footprint.valueBytes, footprint.fields, footprint.isUnsteady);
  if (onGpu) need.working += Rims::samplesOf(grid) * slabBytes;
  const int reach = method.scheme ? usualReach(*method.scheme) : 1;
  need.thinnestSlab =
      std::max(fewestPlanesPerSlab, 2 * reach + fewestOwnedPlanes) * samplesPerSlabPlane(grid) * slabBytes;
  return need;
}

}  // namespace kinema
