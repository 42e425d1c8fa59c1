// Reads a mesh's arrays, from every block. Everything that takes Ranks or a Context is collective.
#pragma once

#include "filters/arrays/array_selection.h"
#include "filters/grid/subsample.h"
#include "filters/mesh/prepared_mesh.h"
#include "particles/mesh/mesh_problem.h"

namespace kinema {

struct MeshArrays;

/// As defaultGridVelocity, from the first block that has one; failing that, a momentum with a density beside
/// it. The name is empty if there is none.
ArraySelection defaultMeshVelocity(Ranks& ranks, const MeshBlocks& blocks);

/// The density that a velocity is divided by, if it is a momentum; else null.
FoundArray densityFor(vtkDataSet* data, const FoundArray& momentum);

/// What a mesh's flow is read from.
struct MeshSelection {
  VectorSelection velocity;
  ArraySelection mask;
  bool isAlongGrid = false;  ///< whether the components are along a structured grid's own axes
  GridOptions options;
  bool hasVelocity = true;
  /// As in MediumSelection.
  ArraySelection diffusivity{};
  std::vector<MapSelection> maps{};
  std::vector<SolidMarker> inherited{};
};

/// The velocity, the solids and the coefficients of one time step.
class MeshMedium {
public:
  /// Throws Error if a block lacks an array, or has it in the wrong form. `blocks` must outlive this object.
  MeshMedium(Ranks& ranks, const MeshBlocks& blocks, MeshSelection selection);

  /// With an automatic velocity replaced by the one that was found.
  const MeshSelection& selection() const { return selection_; }
  bool isOnCells() const { return onCells_; }
  /// As VectorSource::label.
  const std::string& label() const { return label_; }
  /// About a velocity that is a momentum; else empty.
  std::string warning() const;

  ///@{
  /// As in GridMedium, among the arrays of the mesh's prototype.
  std::optional<VectorSource> velocityIn(vtkDataSet* prototype) const;
  std::vector<FoundArray> arraysIn(vtkDataSet* prototype) const;
  std::vector<SolidMarker> markers(vtkDataSet* prototype, const std::vector<FoundArray>& evolved,
                                   const FillValues& fills) const;
  ///@}

  /// Values from all over the mesh, the same on every rank. They are NaN where they mark a solid.
  std::vector<Vec3d> samples(bool asStored = false) const;
  /// The same by component, as they are stored, and then the `evolved` arrays of the prototype. It is empty
  /// on a rank with no cells, which has no array to name.
  std::vector<SubsampledComponent> subsample(const std::vector<FoundArray>& evolved = {}) const;

  /// For fields, `samplesAreCells` says which vtkValidPointMask counts if there are two.
  template <class Real>
  MeshStep upload(Context& context, const PreparedMesh& mesh, std::optional<bool> samplesAreCells = {}) const;
  /// For fields. `context` is on the CPU.
  MeshArrays readAll(Context& context, const PreparedMesh& mesh, bool samplesAreCells) const;

private:
  struct Source {
    VectorSource velocity;
    FoundArray density;
  };

  /// Three components for each of a block's points or cells, in the world's axes unless `asStored`.
  void read(std::size_t block, std::int64_t first, int count, int flatAxis, bool asStored,
            Vec3d* velocities) const;
  /// A byte for each point or cell of all the blocks, which is 1 where it is marked as solid.
  std::vector<std::uint8_t> masked(bool onCells, std::optional<bool> samplesAreCells) const;
  /// Also marks the solids that the velocity shows.
  template <class Real>
  Buffer uploadVelocities(Context& context, const PreparedMesh& mesh,
                          std::vector<std::uint8_t>& isSolid) const;
  std::vector<double> subsampleOf(const FoundArray& evolved) const;

  Ranks& ranks_;
  const MeshBlocks& blocks_;
  MeshSelection selection_;
  std::vector<Source> sources_;
  bool onCells_ = false;
  std::string label_;
};

/// An array of the input that is to be interpolated at particles.
struct NamedArray {
  ArraySelection selection;
  const char* property;  ///< for messages
  int mostComponents = VTK_INT_MAX;
  /// If set, changes the values once fill values have become NaN.
  SampleReader::Prepare convert{};

  FoundArray findIn(vtkDataSet* data) const {
    return findArray(data, selection, property, 1, mostComponents);
  }
  SampleReader::Prepare prepare(const std::vector<double>& fillValues) const;
};

/// How many components an array has in every block. Throws Error if it does not.
int componentsOnMesh(Ranks& ranks, const MeshBlocks& blocks, const NamedArray& array);

/// Each component as it is stored, in host memory, for the points or the cells of the CellList.
std::vector<MeshValues> readMeshArray(Context& context, const MeshBlocks& blocks, const PreparedMesh& mesh,
                                      const NamedArray& array);

template <class Real>
SampledArray uploadMeshArray(Context& context, const MeshBlocks& blocks, PreparedMesh& mesh,
                             const NamedArray& array, const std::vector<double>& fillValues);

}  // namespace kinema
