#pragma once

#include <optional>

#include "filters/grid/evolved_arrays.h"
#include "filters/mesh/prepared_mesh.h"
#include "volumes/sample_search.h"

namespace kinema {

/// Gives every point, or every cell, of a mesh's blocks a value from the samples. A cell that was split has
/// the mean of its parts, and whatever is no sample of this rank's has the nearest one's value. Everything is
/// collective.
class MeshOutput {
public:
  /// `blocks` are all of this rank's, those of the domain first. `context` is on the CPU.
  MeshOutput(Context& context, const PreparedMesh& mesh, const ControlVolumes& volumes,
             const std::vector<vtkDataSet*>& blocks);

  /// `planes` has each component at the samples, in host memory. An array of the same name and the other
  /// association is removed, since it no longer shows the field.
  template <class Real>
  void write(const EvolvedArray& array, const std::vector<Buffer>& planes,
             const std::vector<vtkDataSet*>& blocks) const;
  /// From a byte for each sample in host memory, which is 1 where it is fluid.
  void writeValidMask(const Buffer& isFluid, const std::vector<vtkDataSet*>& blocks) const;

private:
  /// One linear cell's part in a cell that was split.
  struct Share {
    std::int32_t item;
    std::int32_t slot;
    double volume;
  };

  std::int32_t slotAt(const Vec3d& point, std::vector<Vec3d>& wanted) const;
  void assignMeans(std::int32_t firstSlot);
  void assignSamples(Ranks& ranks, const PreparedMesh& mesh, const ControlVolumes& volumes,
                     std::vector<Vec3d>& wanted);
  void assignTheRest(const std::vector<vtkDataSet*>& blocks, const Vec3d& fallback,
                     std::vector<Vec3d>& wanted);
  /// The values of the slots after the samples'.
  template <class Value>
  std::vector<Value> extrasOf(const Value* atSamples) const;
  /// A buffer of tuples for each block.
  template <class Value>
  std::vector<Buffer> gather(const std::vector<Buffer>& planes, const std::vector<vtkDataSet*>& blocks) const;

  const bool onCells_;
  const std::int32_t sampleCount_;
  /// For each point or cell of the blocks, where its value is: among this rank's own samples, then the
  /// nearest ones, and then the means.
  std::vector<std::int32_t> slots_;
  std::optional<NearestSamples> nearest_;
  std::vector<Share> shares_;  ///< in the order of their items, each of which has one mean
};

}  // namespace kinema
